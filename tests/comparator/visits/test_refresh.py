from datetime import timedelta
from decimal import Decimal

from django.utils import timezone

from comparator.catalogue import counts
from comparator.catalogue.models import PriceObservation
from comparator.visits.endings import MISSES_TO_RETIRE
from tests.comparator.visits.visiting import crawl, prices, refresh, register
from tests.support.server import Answer


def test_only_the_product_whose_listing_changed_is_opened(site, shop):
    site.items[4].price = Decimal("33.00")
    visit = refresh(shop)

    assert prices(shop) == site.prices
    assert site.asked_for("/item/") == [f"/item/{site.items[4].slug}"]
    assert len(site.asked_for("/shelf/")) == 4
    assert shop.offers.filter(price_checked_at__gte=visit.started_at).count() == 12
    assert PriceObservation.objects.count() == 13


def test_a_product_that_appears_on_a_listing_is_added(site):
    newcomer = site.items.pop()
    shop = register(site)
    crawl(shop)
    site.items.append(newcomer)
    refresh(shop)
    assert prices(shop) == site.prices


def test_unchanged_pages_answer_304_and_keep_offers_fresh(site):
    site.has_etags = True
    shop = register(site)
    crawl(shop)
    for visit, unchanged in ((refresh(shop), 4), (crawl(shop), 12)):
        assert visit.pages_by_kind["unchanged"] == unchanged
        assert visit.offers_found == 12


def test_a_page_that_is_due_is_opened_although_its_listing_is_the_same(site, shop):
    item = site.items[0]
    item.in_stock = False
    shop.pages.filter(offers__name=item.name).update(read_at=timezone.now() - timedelta(days=11))
    refresh(shop)
    assert shop.offers.get(name=item.name).availability == "out_of_stock"


def test_a_page_that_is_gone_retires_its_offer_although_listings_show_it(site, shop):
    site.pages[f"/item/{site.items[0].slug}"] = Answer(status=410)
    crawl(shop)
    refresh(shop)
    assert set(site.prices) - set(prices(shop)) == {site.items[0].name}


def test_an_offer_retires_after_several_complete_visits_without_it(site, shop):
    item = site.items.pop()
    site.pages[f"/item/{item.slug}"] = site.render("/", {})
    for _ in range(MISSES_TO_RETIRE):
        assert item.name in prices(shop)
        refresh(shop)
    assert prices(shop) == site.prices


def test_a_page_that_keeps_failing_never_retires_its_offer(site, shop):
    item = site.items.pop()
    site.pages[f"/item/{item.slug}"] = Answer(status=500)
    for _ in range(MISSES_TO_RETIRE + 1):
        assert refresh(shop).skipped["server error"] == 1
    assert prices(shop)[item.name] == item.price


def test_a_steep_fall_counts_only_if_the_listing_shows_it_too(site, shop):
    real, glitch = site.items[:2]
    real.price = Decimal("4.00")
    site.pages[f"/item/{glitch.slug}"] = site.product(glitch).replace(str(glitch.price), "2.00")
    crawl(shop)
    assert prices(shop) == site.prices
    assert [offer.name for offer in shop.offers.filter(is_held=True)] == [glitch.name]


def test_a_decimal_point_that_slips_on_all_pages_and_listings_is_one_question(site, shop):
    before = site.prices
    for item in site.items:
        item.price = round(item.price / 10, 2)

    for _ in range(2):
        refresh(shop)

    assert (prices(shop), counts.held_prices()) == (before, 1)
