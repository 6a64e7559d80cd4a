import pytest
from django.db import OperationalError

from comparator.visits.batches import run_batch
from comparator.visits.endings import MISSES_TO_RETIRE
from comparator.visits.models import QueueEntry, ShopState, Visit
from comparator.visits.scheduling import request_visit, stop_visit
from extraction.shop_reader import ShopReader
from tests.comparator.visits.visiting import crawl, prices, refresh, register
from tests.support.server import Answer, Site, redirect

WALL = "<title>Access denied</title><p>Please verify that you are human to continue."


@pytest.mark.parametrize(("status", "spares_home"), [(200, False), (403, True), (503, True)])
def test_a_block_stops_the_visit_early_and_changes_no_offer(site, shop, status, spares_home):
    before = list(shop.offers.values())
    site.pages = {"/robots.txt": ""} | ({"/": site.render("/", {})} if spares_home else {})
    site.fallback = Answer(WALL, status)
    visit = crawl(shop)

    assert visit.status == Visit.Status.BLOCKED
    assert "block page" in visit.cause
    assert len(site.requests) <= 5
    assert list(shop.offers.values()) == before


def test_a_passing_error_is_tried_again(site):
    item = site.items[2]
    answers = iter([Answer(status=502), site.product(item)])
    site.pages[f"/item/{item.slug}"] = lambda asked: next(answers)
    shop = register(site)
    assert crawl(shop).status == Visit.Status.DONE
    assert prices(shop) == site.prices


def test_an_outage_pauses_the_visit_which_then_resumes(site):
    site.pages = {f"/item/{item.slug}": Answer(status=503) for item in site.items}
    site.pages["/shelf/everything?page=2"] = Answer(status=503)
    shop = register(site)
    paused = crawl(shop)
    assert (paused.status, "503" in paused.cause) == (Visit.Status.PAUSED, True)
    site.pages = {}
    assert crawl(shop) == paused
    assert prices(shop) == site.prices


def test_retry_after_is_kept_even_by_a_new_batch(site):
    site.pages["/shelf/everything"] = Answer(status=429, headers={"Retry-After": "600"})
    shop = register(site)
    assert crawl(shop).status == crawl(shop).status == Visit.Status.PAUSED
    assert site.targets == ["/robots.txt", "/", "/shelf/everything"]


@pytest.mark.parametrize(
    ("pages", "cause"),
    [
        ({}, "HTTP 404"),
        ({"/": Answer(status=500)}, "HTTP 500"),
        ({"/": ""}, "is empty"),
        ({"/": Answer("{}", content_type="application/json")}, "not a web page"),
        ({"/": "<h1>Opening soon</h1>"}, "No offer was found"),
        ({"/": '<div id="app"></div><script src="/a.js"></script>'}, "'render JavaScript'"),
        ({"/": redirect("http://elsewhere.example/")}, "Register that address"),
        ({"/robots.txt": "User-agent: *\nDisallow: /"}, "robots.txt forbids"),
        ({"/robots.txt": Answer(status=500)}, "nothing may be fetched"),
    ],
)
def test_a_shop_that_gives_nothing_is_told_why(db, pages, cause):
    with Site(pages) as site:
        visit = crawl(register(site))
    assert visit.status == Visit.Status.FAILED
    assert cause in visit.cause


def test_a_private_shop_is_refused_unless_allowed(site):
    assert "'allow a private address'" in crawl(register(site, allow_private=False)).cause
    assert site.requests == []


def crash_on(monkeypatch, slug, error):
    read = ShopReader.read

    def read_or_crash(reader, page, expected):
        if page.url.endswith(slug):
            raise error
        return read(reader, page, expected)

    monkeypatch.setattr(ShopReader, "read", read_or_crash)


def test_a_page_that_crashes_the_extractor_is_set_aside_and_reported(site, monkeypatch):
    crash_on(monkeypatch, site.items[1].slug, ZeroDivisionError("odd page"))
    shop = register(site)
    visit = crawl(shop)
    assert (visit.status, len(prices(shop))) == (Visit.Status.DONE, 11)
    assert "set aside" in visit.cause
    assert visit.queue.get(state=QueueEntry.State.SET_ASIDE).page.url.endswith(site.items[1].slug)


def test_a_database_error_blames_no_page_and_loses_nothing(site, monkeypatch):
    shop = register(site)
    with monkeypatch.context() as patch, pytest.raises(OperationalError):
        crash_on(patch, site.items[5].slug, OperationalError("database or disk is full"))
        crawl(shop)
    crawl(shop)
    assert prices(shop) == site.prices
    assert shop.visits.count() == 1


def test_a_running_visit_stops_on_request_and_keeps_what_it_read(site, monkeypatch):
    monkeypatch.setattr("comparator.visits.batches._SAVE_EVERY_SECONDS", 0)
    shop = register(site)
    request_visit(shop)

    def stop_after_four_pages(visit):
        if visit.pages_read == 4:
            stop_visit(Visit.objects.get(pk=visit.pk))

    visit = run_batch(shop, stop_after_four_pages)
    assert (visit.status, visit.pages_read, visit.offers_found) == (Visit.Status.STOPPED, 5, 3)


def test_a_visit_in_many_short_batches_equals_one_long_one(site, monkeypatch):
    monkeypatch.setattr("comparator.visits.batches.BATCH_SECONDS", 0.02)
    shop = register(site)
    crawl(shop)
    assert prices(shop) == site.prices
    assert len(site.targets) == len(set(site.targets))
    assert ShopState.objects.get().lease_holder == ""


def test_a_notice_on_every_page_fails_the_visit_and_retires_nothing(site, shop):
    site.fallback = "<h1>Stocktaking</h1><p>We are counting kettles."
    for _ in range(MISSES_TO_RETIRE):
        assert "closed for a while" in refresh(shop).cause
    assert prices(shop) == site.prices
