from datetime import timedelta
from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from comparator.catalogue.corrections import confirm_price, correct_price, strike_price
from comparator.catalogue.models import Offer, PriceObservation
from comparator.catalogue.recording import Origin
from extraction.values import Availability, Evidence, PriceCandidate
from tests.comparator.catalogue.helpers import history, see, summary_of

TOMORROW = timezone.now() + timedelta(days=1)


def held_row():
    return PriceObservation.objects.held().get()


@pytest.mark.parametrize(
    "doubtful",
    [{"price": "3"}, {"price": "300"}, {"currency": "USD"}, {"price": "29", "disputed": True}],
)
def test_a_doubtful_price_is_held_however_often_the_same_page_is_read(shop, rival, doubtful):
    see(shop)
    see(rival, price="35")

    for _ in range(3):
        offer = see(shop, **doubtful)

    assert summary_of(offer).best_shop == rival
    assert (offer.price, history(offer), held_row().offer) == (30, [30], offer)


def test_a_fall_needs_another_witness_and_not_just_another_day(shop):
    see(shop)
    see(shop, price="5")
    assert see(shop, price="5", now=TOMORROW).is_held

    offer = see(shop, price="5", origin=Origin.LISTING, now=TOMORROW)

    assert (summary_of(offer).price, history(offer)) == (5, [30, 5])
    assert not PriceObservation.objects.held().exists()


@pytest.mark.parametrize("origin", [Origin.PAGE, Origin.FEED])
@pytest.mark.parametrize("price", ["15", "1500"])
def test_the_same_source_is_no_witness_by_another_method_or_on_another_day(shop, origin, price):
    def read(price, method, **fields):
        sources = {"price": Evidence(method, f"€{price}")}
        return see(shop, price=price, origin=origin, sources=sources, **fields)

    read("150", "text")
    read(price, "text")
    offer = read(price, "trinity", now=TOMORROW)

    assert (offer.price, offer.is_held, summary_of(offer).price) == (150, True, None)


def test_a_sale_from_the_price_that_we_saw_is_believed(shop):
    see(shop)
    assert see(shop, price="9", old_price=Decimal(30)).price == 9


def test_a_glitch_that_passes_leaves_no_trace(shop):
    for price in ("30", "3", "30"):
        offer = see(shop, price=price)

    assert (summary_of(offer).price, offer.observations.count()) == (30, 1)


def test_a_confirmed_price_is_not_held_again(shop):
    see(shop, disputed=True)
    held = held_row()

    confirm_price(held)

    assert summary_of(see(shop, disputed=True)).price == 30
    with pytest.raises(ValidationError, match="already"):
        confirm_price(held)


def test_a_correction_outlasts_the_misreading_until_the_page_changes(shop):
    def misread(true_price, **fields):
        rivals = [PriceCandidate(Decimal(true_price), "EUR", Evidence("text", true_price))]
        return see(shop, price="3", rivals=rivals, **fields)

    see(shop)
    misread("32")
    correct_price(held_row(), Decimal(32))
    offer = misread("32")

    assert (summary_of(offer).price, history(offer), offer.is_held) == (32, [30, 32], False)
    assert misread("45", now=TOMORROW).price_checked_at == offer.price_checked_at
    assert see(shop, price="31").price == 31


@pytest.mark.parametrize(
    ("amount", "currency"), [("0", ""), ("NaN", ""), ("1e30", ""), ("5", "XQZ")]
)
def test_an_impossible_correction_is_refused(shop, amount, currency):
    see(shop, disputed=True)
    with pytest.raises(ValidationError):
        correct_price(held_row(), Decimal(amount), currency)
    assert Offer.objects.get().is_held


def test_a_struck_price_does_not_come_back_or_count_as_a_drop(shop):
    see(shop)
    offer = see(shop, price="19")

    strike_price(offer.observations.get(price=19))
    see(shop, price="19")

    assert (summary_of(offer).price, summary_of(offer).drop_share, history(offer)) == (30, 0, [30])
    see(shop, price="28")
    see(shop, price="19")
    assert see(shop, price="19", origin=Origin.LISTING).is_held


def test_the_price_that_returns_after_a_strike_is_not_called_fresh(shop):
    see(shop, now=timezone.now() - timedelta(days=9))
    see(shop, price="40")
    offer = see(shop, price="40", availability=Availability.OUT_OF_STOCK)
    see(shop, price="40")

    strike_price(offer.observations.latest("pk"))

    assert (history(offer), summary_of(offer).price) == ([30], None)


def test_striking_an_old_price_leaves_the_present_one(shop):
    see(shop, price="50")
    offer = see(shop)

    strike_price(offer.observations.get(price=50))

    assert (summary_of(offer).price, summary_of(offer).previous_price) == (30, None)
