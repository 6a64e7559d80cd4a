from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from comparator.analysis.prices import Verdict, analyse_prices
from tests.factories import make_offer, make_product, make_shop

pytestmark = pytest.mark.django_db


@pytest.fixture
def product():
    return make_product()


def ago(days):
    return timezone.now() - timedelta(days=days)


def observe(offer, days, price, **fields):
    offer.observations.create(observed_at=ago(days), price=price, currency=offer.currency, **fields)


def with_history(product, prices_by_days_ago, **fields):
    offer = make_offer(product, prices_by_days_ago[min(prices_by_days_ago)], **fields)
    offer.observations.all().delete()
    for days, price in prices_by_days_ago.items():
        observe(offer, days, price)
    return offer


def figures(product, **options):
    return {w.days: (w.low, w.mean, w.high) for w in analyse_prices(product, **options).windows}


def test_the_mean_is_weighted_by_time_and_starts_from_the_price_then_in_force(product):
    with_history(product, {500: 900, 400: 100, 3: 50})

    assert figures(product) == {
        30: (50, 95, 100),
        90: (50, Decimal("98.33"), 100),
        365: (50, Decimal("99.59"), 100),
    }


def test_the_figures_follow_whichever_shop_was_cheapest(product):
    with_history(product, {30: 100})
    with_history(product, {30: 150, 15: 80})

    assert figures(product)[30] == (80, 90, 100)


def test_held_struck_sold_out_and_used_prices_set_no_low(product):
    offer = with_history(product, {60: 100, 5: 100})
    observe(offer, 20, 1, status="held")
    observe(offer, 15, 2, status="struck")
    observe(offer, 10, 3, is_sold_out=True)
    with_history(product, {60: 4}, condition="used")

    assert figures(product)[30] == (100, 100, 100)
    assert len(analyse_prices(product).histories[0].spans) == 2


def test_a_price_stops_counting_once_it_is_retired_or_stale(product):
    with_history(product, {80: 100})
    with_history(product, {80: 10}, retired_at=ago(40))
    with_history(product, {80: 20}, price_checked_at=ago(40))

    assert (figures(product)[30][0], figures(product)[90][0]) == (100, 10)
    assert analyse_prices(product).today == 100


def test_history_includes_tax_and_narrows_to_a_colour(product):
    with_history(product, {10: 100}, shop=make_shop(tax_rate=20), colour="red")
    with_history(product, {10: 50}, colour="blue")

    assert figures(product, colour="Red")[30] == (120, 120, 120)


@pytest.mark.parametrize(
    ("history", "verdict"),
    [
        ({3: 100, 1: 50}, Verdict.LITTLE_HISTORY),
        ({60: 100}, Verdict.STEADY),
        ({60: 100, 1: 90}, Verdict.LOWEST),
        ({60: "60.00", 1: "59.99"}, Verdict.USUAL),
        ({60: 100, 1: 96}, Verdict.GOOD),
        ({60: 100, 9: 80, 8: 90}, Verdict.GOOD),
        ({60: 100, 9: 95, 8: 100}, Verdict.USUAL),
        ({60: 100, 1: 110}, Verdict.HIGH),
    ],
)
def test_todays_verdict(product, history, verdict):
    with_history(product, history)

    assert analyse_prices(product).verdict == verdict


@pytest.mark.parametrize(("days", "verdict"), [(2, Verdict.LITTLE_HISTORY), (20, Verdict.STEADY)])
def test_a_cheaper_shop_that_we_add_is_no_fall(client, product, days, verdict):
    with_history(product, {80: 100})
    with_history(product, {days: 80}, shop=make_shop("Birch"))

    page = client.get(product.get_absolute_url()).text

    assert analyse_prices(product).verdict == verdict
    assert "first saw a cheaper offer, at Birch" in page and "Good time to buy" not in page


@pytest.mark.parametrize(("days", "period"), [(8, "the 8 days that"), (200, "the last 90 days")])
def test_a_verdict_names_the_days_that_it_rests_on(client, product, days, period):
    with_history(product, {days: 100})

    assert f"not moved from €100.00 in {period}" in client.get(product.get_absolute_url()).text


@pytest.mark.parametrize(("shipping", "is_good_time"), [(5, True), (15, False)])
def test_a_fall_that_shipping_keeps_from_winning_is_no_good_time(
    client, product, shipping, is_good_time
):
    with_history(product, {20: 50}, shipping=Decimal(0))
    with_history(product, {20: 52, 1: 40}, shipping=Decimal(shipping))

    assert ("Good time to buy" in client.get(product.get_absolute_url()).text) == is_good_time


def test_only_a_was_price_that_we_never_saw_is_flagged(product):
    with_history(product, {40: "149.99", 2: 90}, old_price=Decimal(150))
    inflated = with_history(product, {40: 100, 2: 90}, old_price=Decimal(150))
    observe(inflated, 20, 150, status="struck")
    new = with_history(product, {1: 95}, old_price=Decimal(150))

    flagged = analyse_prices(product).unseen_was_prices

    assert [(f.offer, f.highest_seen, f.is_watched_long) for f in flagged] == [
        (inflated, 100, True),
        (new, 95, False),
    ]


def test_a_product_without_offers_has_no_history(product):
    analysis = analyse_prices(product)

    assert (analysis.histories, analysis.windows, analysis.verdict) == ([], [], Verdict.NO_PRICE)
