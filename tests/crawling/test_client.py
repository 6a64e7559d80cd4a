import time
from email.utils import formatdate

import pytest

from crawling.addresses import Scope
from crawling.client import PoliteClient
from crawling.failures import Cause, FetchError
from crawling.fetcher import Fetcher
from crawling.pacing import LONGEST_PAUSE, Pace, requested_pause
from tests.support.server import Answer, Site, redirect


def client_of(site, path="/", delay=0, sleep=time.sleep):
    return PoliteClient(Scope.of(site.origin + path), Fetcher(site.url), Pace(delay), sleep)


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("/shop/secret", Cause.ROBOTS),
        ("/shop/cart/add/3", Cause.ACTION),
        ("/blog/", Cause.OUTSIDE),
        ("/shop/%2e%2e/blog/", Cause.OUTSIDE),
    ],
)
def test_every_hop_of_a_redirect_is_checked(target, cause):
    robots = "\ufeffUser-agent: *\nDisallow: /*/secret"
    with (
        Site({"/robots.txt": robots, "/shop/": redirect(target)}) as site,
        pytest.raises(FetchError) as failure,
    ):
        client_of(site, "/shop/").fetch(f"{site.origin}/shop/")
    assert failure.value.cause == cause
    assert site.targets == ["/robots.txt", "/shop/"]


@pytest.mark.parametrize("status", [429, 503])
def test_nothing_is_fetched_while_robots_txt_is_unreachable(status):
    with (
        Site({"/robots.txt": Answer(status=status), "/": "home"}) as site,
        pytest.raises(FetchError, match=str(status)),
    ):
        client_of(site).fetch(site.url)
    assert site.targets == ["/robots.txt"]


def test_a_group_that_names_us_replaces_the_general_one():
    robots = "User-agent: *\nDisallow: /\n\nUser-agent: trinitycomparator\nDisallow: /x"
    with Site({"/robots.txt": robots, "/": "home"}) as site:
        assert client_of(site).fetch(site.url).ok


def test_the_longer_of_our_delay_and_the_crawl_delay_is_kept():
    waits = []
    with Site({"/robots.txt": "User-agent: *\nCrawl-delay: 20", "/": "home"}) as site:
        client = client_of(site, delay=5, sleep=waits.append)
        client.fetch(site.url)
        client.fetch(site.url)
    assert waits[0] == 0
    assert all(5 < wait <= 20 for wait in waits[1:])


def test_the_delay_counts_from_when_a_held_up_request_left():
    class HeldUp(Fetcher):
        def _request(self, url, *arguments):
            time.sleep(0.3 if url.endswith("/old") else 0)
            return super()._request(url, *arguments)

    asked_at = []

    def noting(answer):
        return lambda asked: asked_at.append(time.monotonic()) or answer

    with Site({"/old": noting(redirect("/new")), "/new": noting(Answer("moved"))}) as site:
        client = PoliteClient(Scope.of(site.url), HeldUp(site.url), Pace(0.4))
        client.fetch(f"{site.url}old")
    assert asked_at[1] - asked_at[0] > 0.3


def test_a_long_retry_after_pauses_the_whole_shop():
    with Site({"/": Answer(status=429, headers={"Retry-After": "900"})}) as site:
        client = client_of(site)
        client.fetch(site.url)
        with pytest.raises(FetchError, match="pause"):
            client.fetch(f"{site.url}other")
    assert site.targets == ["/robots.txt", "/"]


@pytest.mark.parametrize(
    ("header", "seconds"),
    [("120", 120), (formatdate(1090, usegmt=True), 90), ("9" * 400, LONGEST_PAUSE), ("soon", 0)],
)
def test_retry_after_is_seconds_or_a_date(header, seconds):
    assert requested_pause(header, now=1000) == seconds


def test_trouble_slows_the_pace_and_success_restores_it():
    pace = Pace(delay=1)
    pace.note_trouble(now=0)
    pace.note_trouble(now=0)
    assert pace.next_request_at == 4
    for _ in range(5):
        pace.note_success()
    pace.note_request(now=10)
    assert pace.next_request_at == 11
