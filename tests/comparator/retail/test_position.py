import csv
from datetime import timedelta
from decimal import Decimal

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from comparator.catalogue.shipping import ShippingRule
from comparator.core.models import SiteSettings
from comparator.reports.building import build_waiting
from comparator.reports.models import Build
from comparator.retail.models import RetailSettings
from comparator.retail.pricing import highest_price_within
from comparator.shops.models import Shop
from tests.comparator.reports.fetching import cells, csv_rows, fetch
from tests.comparator.test_access import answers
from tests.factories import make_offer, make_product

BACKEND = "django.contrib.auth.backends.ModelBackend"
STANDING = ("sku", "price", "rank", "shops", "cheapest_rival", "rival_price", "gap")


def change(row, **fields):
    type(row).objects.filter(pk=row.pk).update(**fields)


def suggestion(client):
    return cells(csv_rows(client, "position"), "suggested_price", "suggestion")[0]


def test_from_two_lists_to_the_command_and_no_cost_in_the_export(db, tmp_path):
    def run(*arguments):
        call_command(*arguments, "-o", str(tmp_path / "out.csv"))
        return (tmp_path / "out.csv").read_text(encoding="utf-8-sig")

    def load(shop, price, cost=None):
        heading, cell = ("", "") if cost is None else (",cost", f",{cost}")
        row = f"K-1,Norvik K200 kettle,4006381333931,{price}{cell}"
        (tmp_path / "list.csv").write_text(f"sku,name,gtin,price{heading}\n{row}\n")
        call_command("import_feed", str(tmp_path / "list.csv"), shop=shop, currency="EUR")

    load("Ours", 100, "50")
    load("Ours", 100, "61.37")
    load("Ours", 101)
    load("Ash", 90)

    report = run("report", "position", "--shop", "ours")
    assert report.startswith("sku,name,price,rank,shops,cheapest_rival,rival_price,gap,")
    rows = list(csv.DictReader(report.splitlines()))
    assert cells(rows, *STANDING) == [("K-1", "101.00", "2", "2", "Ash", "90.00", "11.00")]
    assert cells(rows, "cost", "margin", "suggested_price") == [("61.37", "0.3924", "89.99")]
    assert run("report", "suggestions", "--shop", "Ours").split() == ["sku,price", "K-1,89.99"]
    assert "61.37" not in run("export", "offers") + run("report", "catalogue")
    load("Ours", 101, "")
    assert "cost" not in run("report", "position", "--shop", "Ours")


def test_every_offer_has_a_row_and_only_buyable_rivals_count(admin_client, market):
    change(market.cheap, availability="out_of_stock")
    make_offer(market.kettle, "100", market.ash, condition="used")
    make_offer(market.kettle, "130", market.birch)
    make_offer(market.kettle, "120", market.ours, sku="K-2")
    make_offer(market.kettle, "80", market.ours, sku="K-3", availability="out_of_stock")
    change(make_offer(make_product("Lamp"), "5", market.ours, sku="L-1"), product=None)

    assert cells(csv_rows(admin_client, "position"), *STANDING) == [
        ("K-1", "100.00", "1", "2", "Birch", "120.00", "-20.00"),
        ("K-2", "120.00", "1", "2", "Birch", "120.00", "0.00"),
        ("K-3", "80.00", "", "1", "Birch", "120.00", ""),
        ("L-1", "5.00", "1", "1", "", "", ""),
    ]
    assert all(fetch(admin_client, f"position.{end}") for end in ("pdf", "xlsx", "xml", "json"))


def test_the_price_index_follows_the_recorded_prices(admin_client, market):
    long_ago = timezone.now() - timedelta(days=40)
    for offer, price in ((market.own, 110), (market.cheap, 100)):
        offer.observations.create(observed_at=long_ago, price=price, currency="EUR")
    market.dear.observations.create(observed_at=long_ago, price=1, currency="EUR", status="struck")

    rows = csv_rows(admin_client, "position")

    assert cells(rows, "price_index", "price_index_30d", "price_index_90d") == [
        ("95.2", "110.0", "")
    ]
    chart = admin_client.get("/reports/position/").context["overview"].chart
    assert [index for _, index in chart.bars] == [95.2] + [110.0] * 6


@pytest.mark.parametrize(
    ("which", "fields", "expected"),
    [
        ("own", {}, ("89.99", "follows_rival")),
        ("own", {"cost": 85}, ("94.45", "lowest_margin")),
        ("own", {"is_held": True}, ("", "held_price")),
        ("own", {"match_confidence": 0.7}, ("", "unsure_match")),
        ("own", {"price_is_from": True}, ("", "not_compared")),
        ("cheap", {"match_confidence": 0.7}, ("", "unsure_match")),
        ("cheap", {"match_confidence": 0.7, "is_pinned": True}, ("89.99", "follows_rival")),
        ("cheap", {"is_held": True}, ("", "held_price")),
        ("cheap", {"price": 2}, ("", "held_price")),
        ("dear", {"is_held": True}, ("89.99", "follows_rival")),
        ("cheap", {"availability": "out_of_stock"}, ("119.99", "follows_rival")),
        ("cheap", {"availability": "preorder"}, ("119.99", "follows_rival")),
        ("cheap", {"availability": ""}, ("89.99", "follows_rival")),
        ("ash", {"is_own": True}, ("119.99", "follows_rival")),
        ("ours", {"tax_rate": 19}, ("75.62", "follows_rival")),
    ],
)
def test_what_is_suggested(admin_client, market, which, fields, expected):
    change(getattr(market, which), **fields)

    rows = csv_rows(admin_client, "position", shop=market.ours.pk)

    assert cells(rows, "suggested_price", "suggestion") == [expected]
    importable = csv_rows(admin_client, "suggestions", shop=market.ours.pk)
    assert cells(importable, "price") == ([expected[:1]] if expected[0] else [])


def test_the_admin_sets_the_rule(admin_client, market):
    change(market.cheap, availability="")
    form = {"undercut_by": "1", "min_margin": "20", "included_tax": "19"}
    page = "/admin/retail/retailsettings/1/change/"

    admin_client.post(page, form)
    assert suggestion(admin_client) == ("91.29", "lowest_margin")
    admin_client.post(page, form | {"needs_confirmed_stock": "on"})
    assert suggestion(admin_client) == ("119.00", "follows_rival")
    assert RetailSettings.objects.count() == 1


@pytest.mark.parametrize(
    ("shop", "currency"),
    [({"shipping_flat": 7}, "EUR"), ({"shipping_flat": 0, "tax_rate": 20}, "GBP")],
)
def test_the_suggested_price_just_wins_with_shipping_tax_and_currency(
    admin_client, market, shop, currency
):
    Shop.objects.update(shipping_flat=3)
    change(market.ours, **shop)
    change(market.own, currency=currency, cost=10)

    change(market.own, price=Decimal(suggestion(admin_client)[0]))

    (row,) = csv_rows(admin_client, "position")
    assert row["rank"] == "1" and Decimal("-0.04") <= Decimal(row["total_gap"]) < 0
    assert csv_rows(admin_client, "suggestions") == []


@given(st.integers(1, 60), st.integers(0, 10), st.none() | st.integers(1, 60))
def test_no_higher_price_fits_within_a_total(total, rate, free_from):
    rule = ShippingRule(rate, free_from)
    fitting = [price for price in range(-10, 61) if price + rule.charge(price) <= total]

    assert highest_price_within(total, rule) == max(fitting)


def test_a_sku_that_two_offers_share_is_not_in_the_import_file(admin_client, market):
    make_offer(make_product("Lamp"), "5", market.ours, sku="K-1")

    assert csv_rows(admin_client, "suggestions") == []


@pytest.mark.django_db(transaction=True, reset_sequences=True)
def test_no_route_shows_a_cost_to_an_account_that_is_not_staff(client, market, admin_user):
    SiteSettings.objects.create(pk=1, is_private=True)
    colleague = User.objects.create_user("colleague")
    build = Build.objects.create(name="position", format="csv", user=admin_user, rows_total=1)
    build_waiting()

    for path, _, answer in answers(colleague):
        assert b"61.37" not in answer.getvalue(), path
    client.force_login(colleague, BACKEND)
    for path in ("position/", "position.csv", "position.json", "position.xml", "catalogue.xml"):
        content = fetch(client, path)
        assert b"Ash" in content and not any(s in content for s in (b"61.37", b"89.99", b"margin"))
    assert client.get("/reports/suggestions.csv").status_code == 403
    assert client.get(f"/reports/builds/{build.pk}/file/").status_code == 404
    client.force_login(admin_user, BACKEND)
    assert b"61.37" in fetch(client, f"builds/{build.pk}/file/")


def test_on_a_public_site_only_staff_see_the_position(client, market):
    assert "login" in client.get("/reports/position.csv")["Location"]
    client.force_login(User.objects.create_user("shopper"), BACKEND)

    assert client.get("/reports/position/").status_code == 403
