from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from comparator.alerts.watching import watch_product
from comparator.catalogue.models import Offer, ProductSummary
from comparator.reports import selection
from comparator.reports.contents import reviews
from tests.comparator.reports.fetching import cells, csv_rows
from tests.factories import make_offer, make_product, make_shop


def test_cheapest_names_the_winner_after_shipping_and_what_it_saves(client, market):
    rows = csv_rows(client, "cheapest")

    assert cells(rows, "shop", "price", "total", "shops", "runner_up_total", "saving") == [
        ("Près", "20.00", "21.00", "2", "24.50", "3.50"),
        ("'=Far", "1299.00", "1305.00", "1", "", ""),
    ]


def test_a_winner_that_went_stale_since_the_last_write_is_not_reported(client, market):
    Offer.objects.filter(shop=market.near).update(price_checked_at=timezone.now() - timedelta(9))
    ProductSummary.objects.update(valid_until=timezone.now())

    assert cells(csv_rows(client, "cheapest"), "price") == [("18.50",), ("1299.00",)]


def test_a_foreign_winner_keeps_its_own_price_beside_the_converted_total(client, market):
    make_offer(market.radio, "150000", make_shop(), currency="JPY")

    [row] = csv_rows(client, "cheapest", q="radio")

    assert (row["price"], row["currency"], row["total_currency"]) == ("150000", "JPY", "EUR")
    assert row["basis"] == "before shipping" and row["rates_date"]


def test_batches_lose_and_repeat_nothing_among_equal_names(client, db, monkeypatch):
    monkeypatch.setattr(selection, "FIRST_BATCH_SIZE", 1)
    monkeypatch.setattr(selection, "BATCH_SIZE", 2)
    products = [make_offer(make_product(name)).product_id for name in "BABABBA"]

    assert sorted(int(row["product"]) for row in csv_rows(client, "cheapest")) == products


def test_filters_narrow_a_report(admin_client, admin_user, market):
    def products(**filters):
        return [int(row["product"]) for row in csv_rows(admin_client, "cheapest", **filters)]

    watch_product(admin_user, market.radio)

    assert (
        products(category=market.kitchen.pk) == products(shop=market.near.pk) == [market.kettle.pk]
    )
    assert products(watch_list="on") == products(q="radio") == [market.radio.pk]
    assert products(until="2020-01-01") == []


@pytest.mark.parametrize(
    ("filters", "cause"),
    [
        ({"since": "01/02/2026"}, "2026-01-31"),
        ({"since": "2026-02-01", "until": "2026-01-01"}, "ends before it starts"),
        ({"watch_list": "on"}, "Sign in"),
        ({"category": "999"}, "category"),
    ],
)
def test_a_bad_filter_is_refused_and_not_ignored(client, market, filters, cause):
    answer = client.get("/reports/cheapest.csv", filters)

    assert answer.status_code == 400 and cause in answer.text


def test_the_matrix_leaves_out_what_cannot_be_bought(client, market):
    assert cells(csv_rows(client, "matrix"), "Près", "'=Far", "cheapest") == [
        ("21.00", "24.50", "Près"),
        ("", "1305.00", "'=Far"),
    ]


def test_changes_and_history_skip_struck_prices(client, market):
    changes = csv_rows(client, "changes")
    history = csv_rows(client, "history", product=market.kettle.pk, shop=market.near.pk)

    assert sorted(cells(changes, "previous_price", "price", "change")) == [
        ("25.00", "20.00", "-5.00"),
        ("30.00", "25.00", "-5.00"),
    ]
    assert sorted(row["price"] for row in history) == ["20.00", "25.00", "30.00"]


def test_the_suggested_shop_wins_on_like_for_like_products(client, market):
    rows = csv_rows(client, "shops")

    assert cells([r for r in rows if r["suggested"] == "true"], "category", "shop", "wins") == [
        ("All categories", "Près", "1"),
        ("Kitchen", "Près", "1"),
    ]


def test_the_basket_report_totals_both_plans(client, market):
    rows = csv_rows(client, "basket", items=f"{market.kettle.pk}:2,{market.radio.pk}")

    assert cells([r for r in rows if r["name"] == "Total"], "plan", "amount") == [
        ("Cheapest split", "1342.00"),
        ("Best single shop", "1342.00"),
    ]


def test_the_summaries_count_what_is_there(client, market):
    assert cells(csv_rows(client, "categories"), "category", "products", "median") == [
        ("All categories", "2", "663.00"),
        ("Kitchen", "1", "21.00"),
    ]
    assert cells(csv_rows(client, "evaluator"), "shop", "links", "keywords") == [
        ("Près", "42", "2")
    ]


@pytest.mark.parametrize("many", [0, 100])
def test_the_review_summary_lists_only_reviewed_products(client, market, monkeypatch, many):
    monkeypatch.setattr(reviews, "MANY_REVIEWS", many)

    assert cells(csv_rows(client, "reviews"), "reviews", "praised") == [("1", "lid")]


def test_the_command_takes_names_and_picks_the_format_from_the_file(market, tmp_path):
    call_command("report", "cheapest", "--category", "kitchen", "-o", tmp_path / "out.json")

    assert (tmp_path / "out.json").read_text().count('"product"') == 1
    with pytest.raises(CommandError, match="No single shop"):
        call_command("report", "cheapest", "--shop", "nowhere")
