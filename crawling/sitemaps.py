"""Sitemaps, as sitemaps.org defines them: XML, RSS, Atom or plain text, gzipped or not."""

import gzip
import io
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from lxml import etree

MAX_SITEMAP_BYTES = 52_428_800
MAX_SITEMAP_ENTRIES = 50_000


@dataclass(frozen=True, slots=True)
class SitemapEntry:
    url: str
    is_sitemap: bool = False


def read_sitemap(body: bytes) -> Iterator[SitemapEntry]:
    """The entries up to the protocol's limits, or up to where the file is damaged."""
    try:
        if body.startswith(b"\x1f\x8b"):
            body = gzip.GzipFile(fileobj=io.BytesIO(body)).read(MAX_SITEMAP_BYTES)
        body = body.removeprefix(b"\xef\xbb\xbf").lstrip()
        entries = _text_entries(body) if body.startswith(b"http") else _xml_entries(body)
        yield from islice(entries, MAX_SITEMAP_ENTRIES)
    except (etree.XMLSyntaxError, OSError, EOFError, zlib.error):
        return


def _text_entries(body: bytes) -> Iterator[SitemapEntry]:
    for line in io.TextIOWrapper(io.BytesIO(body), encoding="utf-8", errors="replace"):
        if line.strip():
            yield SitemapEntry(line.strip())


def _xml_entries(body: bytes) -> Iterator[SitemapEntry]:
    tags = ("{*}url", "{*}sitemap", "{*}item", "{*}entry")
    for _, entry in etree.iterparse(io.BytesIO(body), tag=tags, resolve_entities=False):
        if address := next(
            filter(None, map(_address, entry.iterchildren("{*}loc", "{*}link"))), ""
        ):
            yield SitemapEntry(address, is_sitemap=str(entry.tag).endswith("sitemap"))
        entry.clear()


def _address(element: etree._Element) -> str:
    """Atom has it in an attribute, and other links for pictures and comments."""
    is_page = element.get("rel", "alternate") == "alternate" and element.get("hreflang") is None
    return (element.text or "").strip() or (element.get("href", "").strip() if is_page else "")
