from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from comparator.catalogue import counts, tasks
from comparator.catalogue.models import ExchangeRate, ProductSummary
from comparator.catalogue.summaries import refresh_expired_summaries
from tests.comparator.catalogue.helpers import KETTLE, see, summary_of


def days_ago(days):
    return timezone.now() - timedelta(days=days)


def test_a_winner_that_goes_stale_gives_way(shop, rival, monkeypatch):
    offer = see(shop, now=days_ago(2))
    see(rival, price="35")
    assert summary_of(offer).best_shop == shop

    later = days_ago(-2)
    monkeypatch.setattr(timezone, "now", lambda: later)
    tasks.refresh_summaries()

    assert summary_of(offer).best_shop == rival


@pytest.mark.parametrize(
    ("prices_by_age", "previous"),
    [
        ({40: "40", 3: "30"}, 40),
        ({40: "40", 20: "30"}, None),
        ({9: "30", 5: "50", 3: "30"}, None),
        ({9: "36", 5: "50", 3: "30"}, 36),
        ({90: "20", 60: "40", 3: "30"}, 40),
        ({3: "25"}, None),
        ({40: "30.01", 3: "30"}, None),
    ],
)
def test_a_drop_is_one_that_we_saw_lately(shop, prices_by_age, previous):
    for age, price in prices_by_age.items():
        see(shop, price=price, now=days_ago(age))

    summary = summary_of(see(shop, old_price=Decimal(99)))

    assert summary.previous_price == previous
    assert summary.drop_share == pytest.approx(1 - 30 / previous if previous else 0)


def test_ratings_are_merged_by_their_review_counts(shop, rival):
    see(shop, f"{KETTLE} red", rating=5.0, review_count=30)
    see(shop, f"{KETTLE} blue", rating=5.0, review_count=30)
    summary = summary_of(see(rival, rating=3.0, review_count=10))

    assert (summary.rating, summary.review_count) == (4.5, 40)


def test_the_winner_follows_a_shops_rules_and_its_deletion(shop, rival):
    see(shop)
    offer = see(rival, price="33")

    shop.tax_rate = 20
    shop.save()
    assert summary_of(offer).best_shop == rival

    rival.delete()
    assert ProductSummary.objects.get().price == 36


def test_the_sites_currency_is_the_commonest_unless_it_is_set(shop, rival, settings):
    offer = see(shop, currency="GBP")
    see(rival, "Ostra lamp")
    assert summary_of(offer).currency == "GBP"

    see(rival, "Tarn tent")
    assert summary_of(offer).currency == "EUR"
    assert summary_of(offer).rates_date is not None

    for setting, expected in (("USD", "USD"), ("", "EUR")):
        settings.COMPARATOR_CURRENCY = setting
        refresh_expired_summaries()
        assert summary_of(offer).currency == expected


def test_an_admins_own_rate_lets_an_offer_win(shop, rival):
    offer = see(shop)
    see(rival, price="1000", currency="UAH")
    assert counts.currencies_without_rate() == ["UAH"]

    rate = ExchangeRate.objects.create(currency="UAH", per_euro=50, date=timezone.localdate())
    assert (summary_of(offer).price, counts.currencies_without_rate()) == (20, [])

    rate.delete()
    assert summary_of(offer).price == 30
