import gzip
import itertools
import socket
import threading
import time
from contextlib import suppress

import pytest

from crawling.failures import Cause, FetchError
from crawling.fetcher import Fetcher, conditional_headers
from tests.support.server import Answer, Site, redirect


def fetch(site, path="/", timeout=5, **options):
    with Fetcher(allow_private=site.url, timeout=timeout) as fetcher:
        return fetcher.fetch(site.origin + path, **options)


def cause_of(site, **options):
    with pytest.raises(FetchError) as failure:
        fetch(site, **options)
    return failure.value.cause


def drip():
    while True:
        time.sleep(0.02)
        yield b"x"


def test_names_itself_and_returns_the_page():
    with Site({"/": "<title>Zażółć</title>"}) as site:
        assert fetch(site).page().title == "Zażółć"
    assert site.requests[0].headers["User-Agent"].startswith("TrinityComparator/")


def test_a_private_address_is_refused_unless_allowed():
    with Site({"/": "hello"}) as site, Fetcher() as fetcher:
        with pytest.raises(FetchError, match="private address"):
            fetcher.fetch(site.url)
        assert site.requests == []


def test_allowing_one_private_origin_allows_no_other():
    with Site({"/": "inner"}) as other, Site({"/": redirect(other.url)}) as site:
        assert cause_of(site) == Cause.PRIVATE
    assert other.requests == []


def test_a_redirect_loop_ends():
    with Site({"/": redirect("/again"), "/again": redirect("/")}) as site:
        assert cause_of(site) == Cause.REDIRECTS
    assert len(site.requests) == 6


def test_a_redirect_to_no_web_address_is_refused():
    with Site({"/": redirect("mailto:sales")}) as site:
        assert cause_of(site) == Cause.BAD_ADDRESS


def test_the_endless_body_of_a_redirect_is_not_read():
    endless = Answer(drip(), 302, {"Location": "/end"})
    with Site({"/": endless, "/end": "done"}) as site:
        assert fetch(site).body == b"done"


@pytest.mark.parametrize(
    "answer",
    [
        Answer(itertools.repeat(b"x" * 10_000)),
        Answer(gzip.compress(b"0" * 5_000_000), headers={"Content-Encoding": "gzip"}),
    ],
    ids=["endless", "compressed"],
)
def test_a_huge_reply_is_refused(answer):
    with Site({"/": answer}) as site:
        assert cause_of(site, max_bytes=100_000) == Cause.TOO_LARGE


def test_a_dripping_body_meets_the_deadline():
    with Site({"/": Answer(drip())}) as site:
        assert cause_of(site, timeout=0.2) == Cause.TIMEOUT


def test_dripping_headers_meet_the_deadline():
    def serve(listener):
        connection, _ = listener.accept()
        with connection, suppress(OSError):
            for chunk in itertools.chain([b"HTTP/1.1 200 OK\r\nSlow: "], drip()):
                connection.sendall(chunk)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, args=(listener,), daemon=True).start()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        with Fetcher(url, timeout=0.2) as fetcher, pytest.raises(FetchError, match="in full"):
            fetcher.fetch(url)


def test_https_to_a_plain_server_names_the_cause():
    with Site() as site:
        url = site.url.replace("http:", "https:")
        with Fetcher(url, timeout=2) as fetcher, pytest.raises(FetchError, match="https"):
            fetcher.fetch(url)


def test_a_posted_form_is_followed_by_a_get():
    with Site({"/": redirect("/hit", 303), "/hit": "found"}) as site:
        assert fetch(site, form={"q": "tea pot"}).url.endswith("/hit")
    assert [(r.method, r.body) for r in site.requests] == [("POST", b"q=tea+pot"), ("GET", b"")]


def test_validators_are_sent_back_unchanged():
    with Site({"/": Answer(status=304)}) as site:
        assert fetch(site, headers=conditional_headers('W/"7"', "")).status == 304
    assert site.requests[0].headers["If-None-Match"] == 'W/"7"'
    assert "If-Modified-Since" not in site.requests[0].headers


def test_a_currency_in_one_address_is_not_remembered_for_the_next():
    remembering = Answer(body="tea", headers={"Set-Cookie": "currency=USD"})
    with Site({"/tea?currency=USD": remembering, "/cups": "cups"}) as site:
        with Fetcher(allow_private=site.url) as fetcher:
            assert fetcher.fetch(site.origin + "/tea?currency=USD").ok
            fetcher.fetch(site.origin + "/cups")
        assert "Cookie" not in site.requests[1].headers
