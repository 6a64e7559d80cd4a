import gzip

import pytest

from crawling.sitemaps import MAX_SITEMAP_ENTRIES, SitemapEntry, read_sitemap

XML = """<?xml version="1.0"?><urlset xmlns="urn:any" xmlns:i="urn:pictures">
<url><loc> http://s.example/a?x=1&amp;y=2 </loc><i:image><i:loc>p.png</i:loc></i:image></url>
<url><loc>http://s.example/b</loc></url></urlset>"""
TEXT = "http://s.example/a?x=1&y=2\r\n\r\nhttp://s.example/b"


@pytest.mark.parametrize(
    "body",
    [
        XML.encode(),
        f"\n{XML}".encode("utf-8-sig"),
        XML.encode("utf-16"),
        gzip.compress(XML.encode()),
        TEXT.encode("utf-8-sig"),
    ],
)
def test_every_spelling_gives_the_same_addresses(body):
    assert [entry.url for entry in read_sitemap(body)] == TEXT.split()


def test_an_index_lists_sitemaps():
    body = b"<sitemapindex><sitemap><loc>http://s.example/1.xml</loc></sitemap></sitemapindex>"
    assert list(read_sitemap(body)) == [SitemapEntry("http://s.example/1.xml", is_sitemap=True)]


@pytest.mark.parametrize("body", [b"", b"<html><p>Not here", b"\x1f\x8bbroken"])
def test_what_is_no_sitemap_lists_nothing(body):
    assert list(read_sitemap(body)) == []


def test_entries_past_the_limit_are_left_out():
    body = b"http://s.example/\n" * (MAX_SITEMAP_ENTRIES + 5)
    assert sum(1 for _ in read_sitemap(body)) == MAX_SITEMAP_ENTRIES


def test_rss_and_atom_are_sitemaps_too():
    rss = b"""<rss><channel><link>http://a.example/</link><image><url>http://a.example/l.png</url>
    </image><item><title>Tea</title><link>http://a.example/tea</link></item></channel></rss>"""
    atom = b"""<feed xmlns="http://www.w3.org/2005/Atom"><entry>
    <link rel="enclosure" href="http://a.example/t.jpg"/><link href="http://a.example/tea"/>
    </entry></feed>"""

    for body in (rss, atom):
        assert [entry.url for entry in read_sitemap(body)] == ["http://a.example/tea"]
