import random
from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from comparator.catalogue.models import Offer
from comparator.catalogue.recording import Origin, record_readings
from comparator.catalogue.settling import settle
from comparator.catalogue.variants import (
    listed_offer,
    record_items,
    record_pages,
    retire_unlisted_variants,
)
from extraction.values import Availability
from extraction.variants import name_variant
from tests.comparator.catalogue.helpers import history, product_of, reading

PAGE = "https://alpha.example/oil"
IDS = {"500 ml": "1", "1 l": "2", "2 l": "3"}
BOTH = {"500 ml": "18", "1 l": "30"}


def variant(size, price, has_id=True, label="Size"):
    url = f"{PAGE}?variant={IDS[size]}" if has_id else PAGE
    one = reading(
        "Fern Oil", price, url=url, page_url=PAGE, variant_id=(has_id and IDS[size]) or None
    )
    name_variant(one, {label: size})
    return one


def see_page(shop, prices, has_ids=True, **fields):
    variants = [variant(size, price, has_ids) for size, price in prices.items()]
    see_single(shop, next(iter(prices.values())), variants=variants, **fields)


def see_single(shop, price, **fields):
    record_pages(shop, {"/oil": reading("Fern Oil", price, url=PAGE, **fields)}, Origin.PAGE)
    settle()


def see_feed(shop, prices):
    began = timezone.now()
    items = {f"item {size}": variant(size, price, label="Volume") for size, price in prices.items()}
    record_items(shop, items, Origin.FEED)
    retire_unlisted_variants(shop, began)
    settle()


def offered(shop):
    offers = shop.offers.current()
    assert len({offer.variant for offer in offers}) == len(offers)
    return {offer.variant: f"{offer.price:.0f}" for offer in offers}


def ids(shop):
    return {offer.variant: offer.pk for offer in shop.offers.current()}


@pytest.mark.parametrize("has_ids", [True, False])
def test_a_variant_keeps_its_offer_when_the_default_changes(shop, has_ids):
    see_page(shop, BOTH, has_ids)
    before = ids(shop)
    see_page(shop, {"1 l": "28", "500 ml": "18"}, has_ids)
    assert ids(shop) == before
    assert history(Offer.objects.get(pk=before["1 l"])) == [30, 28]
    assert history(Offer.objects.get(pk=before["500 ml"])) == [18]


@pytest.mark.parametrize("see", [see_page, see_feed])
def test_a_variant_that_leaves_is_retired_and_returns_with_its_history(shop, see):
    see(shop, BOTH | {"2 l": "50"})
    before = ids(shop)
    see(shop, BOTH)
    assert offered(shop) == BOTH
    see(shop, BOTH | {"2 l": "50"})
    assert ids(shop) == before


def test_any_order_of_pages_and_feeds_keeps_one_offer_for_each_variant(shop):
    dice, rows = random.Random(3), {}
    for _ in range(25):
        sizes = dice.sample(list(IDS), dice.choice([2, 3]))
        prices = {size: str(int(IDS[size]) * 20 + dice.randrange(3)) for size in sizes}
        source = dice.choice(["feed", "page", "page without ids"])
        if source == "feed":
            see_feed(shop, prices)
        else:
            see_page(shop, prices, has_ids=source == "page")
        assert offered(shop).items() >= prices.items()
        assert all(rows.setdefault(size, pk) == pk for size, pk in ids(shop).items())
    assert shop.offers.count() == 3


def test_a_page_without_options_gives_its_price_to_no_variant_of_the_feed(shop):
    see_feed(shop, {"1 l": "30", "500 ml": "18"})
    see_single(shop, "18")
    assert offered(shop) == BOTH


def test_a_page_that_no_longer_has_variants_is_one_offer_again(shop):
    see_page(shop, BOTH)
    see_single(shop, "20")
    assert offered(shop) == {"": "20"}


def test_the_last_variant_left_is_known_by_its_id(shop):
    see_page(shop, BOTH)
    large = ids(shop)["1 l"]
    see_single(shop, "29", variant_id="2")
    assert (ids(shop), offered(shop)) == ({"1 l": large}, {"1 l": "29"})


def test_a_page_in_stock_without_prices_brings_no_sold_out_variant_back(shop):
    variants = [variant(size, price) for size, price in BOTH.items()]
    variants[0].availability = Availability.OUT_OF_STOCK
    see_single(shop, "18", variants=variants)
    see_single(shop, None, availability=Availability.IN_STOCK)
    assert shop.offers.get(price=18).availability == "out_of_stock"


@pytest.mark.parametrize(("size", "is_from"), [(None, True), ("1 kg", False)])
def test_a_title_with_a_range_of_sizes_has_a_from_price(shop, size, is_from):
    record_pages(shop, {"/coffee": reading("Coffee 250g - 500g", "5", size=size)}, Origin.PAGE)
    assert shop.offers.get().price_is_from == is_from


def test_a_sold_out_page_without_prices_is_true_of_every_variant(shop):
    see_page(shop, BOTH)
    see_single(shop, None, availability=Availability.OUT_OF_STOCK)
    assert [offer.availability for offer in shop.offers.current()] == ["out_of_stock"] * 2


@pytest.mark.parametrize("see", [see_page, see_feed])
def test_an_offer_that_stood_for_its_page_becomes_the_variant_with_its_price(shop, see):
    for days, price in [(9, "32"), (5, "30")]:
        old = {"/oil": reading("Fern Oil", price, url=PAGE)}
        record_readings(shop, old, Origin.PAGE, timezone.now() - timedelta(days=days))
    settle()
    offer = shop.offers.get()

    see(shop, BOTH)

    assert (ids(shop)["1 l"], history(offer)) == (offer.pk, [32, 30])
    assert product_of(offer) == offer.product
    assert offered(shop) == BOTH


def test_the_feed_offers_of_an_earlier_release_become_their_variants(shop):
    old = {
        "/oil": reading("Fern Oil - 500 ml", "17", url=PAGE),
        "/oil?variant=2": reading("Fern Oil - 1 l", "18", url=f"{PAGE}?variant=2"),
    }
    before = record_readings(shop, old, Origin.FEED).offers
    see_feed(shop, {"500 ml": "18", "1 l": "20"})
    assert ids(shop) == {"500 ml": before["/oil"].pk, "1 l": before["/oil?variant=2"].pk}


def test_option_values_are_in_the_order_of_the_name():
    options = {"Size": "1kg", "Grind": "Filter", "Roasting": "Filter"}
    offer = Offer(name="Fern Coffee - Filter / 1kg / Filter", options=options)
    assert offer.variant == "Filter / 1kg / Filter"


def test_an_offer_that_was_none_of_the_variants_is_retired(shop):
    see_single(shop, "5")
    see_page(shop, BOTH)
    assert offered(shop) == BOTH


def test_the_same_values_under_other_labels_are_other_variants(shop):
    variants = [reading("Fern Box", price, url=PAGE, page_url=PAGE) for price in ("10", "12")]
    name_variant(variants[0], {"Wings": "Mild", "Ribs": "Hot"})
    name_variant(variants[1], {"Wings": "Hot", "Ribs": "Mild"})
    for listed in (variants, variants[::-1]):
        see_single(shop, "10", variants=listed)
    assert offered(shop) == {"Mild / Hot": "10", "Hot / Mild": "12"}
    assert shop.offers.count() == 2


def test_a_listing_confirms_only_the_lowest_variant(shop):
    see_page(shop, BOTH)
    offers = list(shop.offers.all())
    assert listed_offer(reading(price="18", price_is_from=True), offers).variant == "500 ml"
    assert listed_offer(reading(price="30", price_is_from=True), offers) is None


def see_butter(shop, size, price):
    record_items(shop, {"310": reading(f"Fenwold Butter {size}", price)}, Origin.FEED)
    settle()
    return shop.offers.current().get()


def test_a_pack_that_shrinks_is_a_new_offer_and_its_page_says_so(shop, rival, client):
    see_butter(rival, "500g", "4.40")
    large = see_butter(shop, "500g", "4.50")
    small = see_butter(shop, "400g", "3.95")

    assert (history(large), history(small)) == ([Decimal("4.50")], [Decimal("3.95")])
    assert small.product != large.product
    page = client.get(f"/products/{small.product_id}/", follow=True).text
    assert "Pack shrank" in page
    assert "It was 500 g until" in page
    assert ", at €4.50." in page


def test_a_pack_that_comes_back_has_its_history_and_a_new_spelling_is_no_change(shop):
    first = see_butter(shop, "500g", "4.50")
    see_butter(shop, "400g", "3.95")
    assert see_butter(shop, "500g", "4.60") == see_butter(shop, "0.5 kg", "4.60") == first
    assert history(first) == [Decimal("4.50"), Decimal("4.60")]
    assert shop.offers.current().get().former_pack is None


def test_a_variant_that_shrinks_under_its_id(shop):
    see_page(shop, BOTH)
    smaller = variant("1 l", "27")
    smaller.name = "Fern Oil"
    name_variant(smaller, {"Size": "900 ml"})
    see_single(shop, "18", variants=[variant("500 ml", "18"), smaller])
    offer = shop.offers.current().get(variant_id="2")
    assert (history(offer), offer.former_pack["size"], offer.page_key) == ([27], "1 l", "/oil")
    assert offered(shop) == {"500 ml": "18", "900 ml": "27"}


@pytest.mark.parametrize(("intervals", "stock"), [(2, "out_of_stock"), (4, "in_stock")])
def test_a_feed_restocks_a_sold_out_page_only_once_that_is_stale(shop, intervals, stock):
    gone = reading("Fern Oil", "18", url=PAGE, availability=Availability.OUT_OF_STOCK)
    record_pages(shop, {"/oil": gone}, Origin.PAGE)

    fed = reading("Fern Oil", "18", url=PAGE, availability=Availability.IN_STOCK)
    record_items(shop, {"/oil": fed}, Origin.FEED, timezone.now() + intervals * shop.visit_interval)

    assert shop.offers.get().availability == stock


@pytest.mark.parametrize("sold_out_in", ["feed", "page"])
def test_sold_out_wins_between_a_feed_and_its_page(shop, sold_out_in):
    def said_in(source, price):
        stock = Availability.OUT_OF_STOCK if source == sold_out_in else Availability.IN_STOCK
        return {"/oil": reading("Fern Oil", price, url=PAGE, availability=stock)}

    began = timezone.now()
    record_items(shop, said_in("feed", "18"), Origin.FEED)
    record_pages(shop, said_in("page", "19"), Origin.PAGE, feed_since=began)

    assert shop.offers.values_list("price", "availability").get() == (18, "out_of_stock")
