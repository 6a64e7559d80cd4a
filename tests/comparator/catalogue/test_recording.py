from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from comparator.catalogue.models import (
    Offer,
    ProductSummary,
)
from comparator.catalogue.recording import (
    Origin,
    mark_missing,
    mark_seen,
    record_readings,
    record_reviews,
    retire,
    set_category_path,
)
from comparator.catalogue.settling import settle
from extraction.values import Availability, Condition, Evidence, Reading, Review
from tests.comparator.catalogue.helpers import (
    KETTLE,
    history,
    product_of,
    reading,
    see,
    stock,
    summary_of,
)

LONG_AGO = timezone.now() - timedelta(days=10)


def test_only_a_change_of_price_or_stock_adds_to_the_history(shop):
    for price in ("30", "30.00", "28"):
        offer = see(shop, price=price)
    assert history(offer) == [30, 28]

    see(shop, price="28", availability=Availability.OUT_OF_STOCK)

    assert [row.is_sold_out for row in offer.observations.order_by("pk")] == [False, False, True]
    assert summary_of(offer).price is None


@pytest.mark.parametrize("price", [None, "0", "-5", "NaN", "Infinity", "1e40", "0.00001"])
def test_a_missing_or_absurd_price_neither_replaces_nor_renews_the_old_one(shop, price):
    see(shop, now=LONG_AGO)
    offer = see(shop, price=price)
    mark_seen(shop, [offer.key])

    assert (offer.price, history(offer)) == (30, [30])
    assert summary_of(offer).price is None


def test_an_unchanged_page_keeps_the_offer_fresh(shop):
    offer = see(shop, now=LONG_AGO, availability=Availability.IN_STOCK)
    assert summary_of(offer).price is None

    mark_seen(shop, [offer.key])

    assert (summary_of(offer).price, summary_of(offer).in_stock) == (30, True)


def test_an_unchanged_page_does_not_vouch_for_another_price_than_its_own(shop):
    see(shop, now=LONG_AGO)
    offer = see(shop, price="25", origin=Origin.LISTING, now=LONG_AGO)

    mark_seen(shop, [offer.key])

    assert summary_of(offer).price is None


def test_a_listing_erases_nothing_and_does_not_vouch_for_stock_that_it_does_not_show(shop):
    see(
        shop,
        key="k",
        now=LONG_AGO,
        brand="Norvik",
        shipping=Decimal(4),
        availability=Availability.IN_STOCK,
    )

    offer = see(shop, "Norvik KT20…", "27", key="k", origin=Origin.LISTING)

    assert (offer.name, offer.brand, offer.shipping, offer.price) == (KETTLE, "Norvik", 4, 27)
    assert (summary_of(offer).total, summary_of(offer).in_stock) == (31, False)


def test_a_listings_range_does_not_replace_the_pages_exact_price(shop):
    see(shop)
    assert see(shop, price="22", price_is_from=True, origin=Origin.LISTING).price == 30


def test_a_page_takes_back_only_its_own_word_on_stock(shop):
    see(shop, availability=Availability.OUT_OF_STOCK, old_price=Decimal(40))
    offer = see(shop)
    assert (offer.availability, offer.old_price) == ("", None)

    see(shop, availability=Availability.OUT_OF_STOCK, origin=Origin.LISTING)
    assert see(shop).availability == Availability.OUT_OF_STOCK


def test_a_retired_offer_leaves_the_site_and_returns_as_the_same_product(shop):
    offer = see(shop)

    assert [retire(shop, [offer.key, "unknown"]) for _ in range(2)] == [1, 0]
    assert not ProductSummary.objects.exists()
    assert summary_of(see(shop)).product == offer.product


def test_a_price_without_a_currency_takes_the_shops_usual_one(shop, rival):
    see(shop, "Ostra lamp", currency="GBP")

    assert see(shop, currency=None).currency == "GBP"
    assert summary_of(see(rival, "Tarn tent", currency=None)).price is None
    assert see(shop, "Vela rug", currency="XQZ").price is None


def test_condition_and_colour_come_from_the_title_unless_stated(shop):
    titled = see(shop, f"{KETTLE} red, refurbished")
    stated = see(shop, f"{KETTLE} red", colour="Cherry", condition=Condition.USED)

    assert (titled.colour, titled.condition) == ("red", "refurbished")
    assert (stated.colour, stated.condition) == ("Cherry", "used")


@pytest.mark.parametrize(
    "address", ["javascript:alert(1)", "file:///x", "http://[", "/a", "http://a/" + "é" * 1500]
)
def test_only_web_addresses_are_kept(shop, address):
    offer = see(shop, url=address, image=address)
    assert (offer.url, offer.image_url) == ("", "")


@settings(max_examples=12, suppress_health_check=list(HealthCheck))
@given(st.text(st.characters(exclude_categories=())), st.decimals(), st.floats(), st.integers())
def test_any_text_and_any_number_can_be_recorded(shop, text, amount, rating, count):
    text = f"x\0\ud800{text * 300}"
    said = Reading(
        name=text,
        brand=text,
        gtin=text,
        description=text,
        category=(text,) * 9,
        specs={text: text},
        price=amount,
        shipping=amount,
        currency="EUR",
        rating=rating,
        review_count=count,
        sources={"price": Evidence(text, text, rating)},
    )

    for _ in range(2):
        recorded = record_readings(shop, {text: said}, Origin.PAGE)
    settle()

    assert recorded.created == []
    assert product_of(recorded.offers[text]).name.lower().startswith("x")


def test_a_new_offer_without_a_name_is_skipped(shop):
    assert record_readings(shop, {"k": reading(" ")}, Origin.FEED).skipped == ["k"]
    assert not Offer.objects.exists()


def test_a_batch_takes_few_queries(shop, django_assert_max_num_queries):
    names = [f"Ostra L{number}00 lamp" for number in range(20)]
    stock(shop, names)

    with django_assert_max_num_queries(20):
        recorded = record_readings(shop, {name: reading(name, "29") for name in names}, Origin.FEED)

    assert recorded.changed == names


def test_a_review_is_stored_once_and_rated_out_of_five(shop):
    offer = see(shop)
    reviews = [Review("Boils\0 fast", 8, best_rating=10), Review("boils  fast"), Review(" ")]

    for _ in range(2):
        record_reviews(shop, {offer.key: reviews, "unknown": reviews})

    assert list(offer.reviews.values_list("text", "rating")) == [("Boils fast", 4)]


def test_a_listings_category_fills_or_deepens_the_offers_own(shop):
    offer = see(shop)

    for path in (["Kitchen"], ["Kitchen", "Kettles"], ["Gifts"]):
        set_category_path(shop, [offer.key], path)
    settle()

    assert product_of(offer).category.name == "Kettles"


def test_a_forgotten_lesson_leaves_no_values(shop):
    see(shop, brand="Norvik", sku="K1", sources={"brand": Evidence("lesson", "Norvik")})

    offer = see(shop)

    assert (offer.brand, offer.sku) == ("", "K1")


def test_the_shops_currency_setting_replaces_a_guess_and_is_no_change_of_price(shop):
    see(shop, currency="USD")
    shop.currency = "CAD"
    shop.save()

    offer = see(shop, currency=None)

    assert (offer.currency, offer.is_held, history(offer)) == ("CAD", False, [30])


def test_a_listing_does_not_bring_back_what_the_page_calls_sold_out(shop):
    see(shop, availability=Availability.OUT_OF_STOCK)

    for shown in (None, Availability.IN_STOCK):
        assert summary_of(see(shop, availability=shown, origin=Origin.LISTING)).price is None


def test_an_offer_that_its_page_no_longer_shows_stops_ranking_until_it_does_again(shop):
    offer = see(shop)

    mark_missing(shop, [offer.key])
    assert summary_of(offer).price is None
    mark_seen(shop, [offer.key])
    assert summary_of(see(shop, origin=Origin.LISTING)).price is None

    assert summary_of(see(shop)).price == 30
