from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.db import OperationalError
from django.utils import timezone

from comparator.income import counting
from comparator.income.models import ClickCount, EmptySearchCount
from comparator.shops.models import Shop
from tests.comparator.reports.fetching import cells, csv_rows, fetch


def test_clicks_add_up_by_day_shop_and_product_and_set_no_cookie(person, admin_client, market):
    Shop.objects.filter(name="Birch").update(link_pattern="{url}?tag=ours")
    today = timezone.localdate()
    for days_ago in (1, 40):
        day = today - timedelta(days=days_ago)
        ClickCount.objects.create(day=day, offer=market.dear, is_paid=False, count=5)

    for offer in (market.cheap, market.cheap, market.dear):
        assert not person.get(f"/out/{offer.pk}/").cookies

    assert cells(csv_rows(admin_client, "clicks"), "day", "shop", "clicks", "paid_clicks") == [
        (str(today), "Ash", "2", "0"),
        (str(today), "Birch", "1", "1"),
        (str(today - timedelta(days=1)), "Birch", "5", "0"),
    ]
    charts = admin_client.get("/reports/clicks/").context["overview"].charts
    assert [[value for _, value in chart.bars] for chart in charts] == [[3, 5], [6, 2], [8]]
    assert len(csv_rows(admin_client, "clicks", shop=market.birch.pk, since="2000-01-01")) == 3
    assert all(fetch(admin_client, f"clicks.{ending}") for ending in ("pdf", "xlsx", "xml", "json"))


@pytest.mark.parametrize(
    ("method", "headers"),
    [
        ("head", {}),
        ("get", {"Sec-Purpose": "prefetch"}),
        ("get", {"User-Agent": ""}),
        ("get", {"User-Agent": "curl/8.5.0"}),
        ("get", {"User-Agent": "Mozilla/5.0 (compatible; Googlebot/2.1)"}),
    ],
)
def test_a_robot_is_sent_on_but_not_counted(person, market, method, headers):
    assert getattr(person, method)(f"/out/{market.cheap.pk}/", headers=headers).status_code == 302
    getattr(person, method)("/search/?q=xylophone", headers=headers)

    assert not ClickCount.objects.exists() and not EmptySearchCount.objects.exists()


def test_a_busy_database_does_not_keep_a_shopper_from_the_shop(person, market, monkeypatch):
    def locked(**key):
        raise OperationalError("database is locked")

    monkeypatch.setattr(ClickCount.objects, "get_or_create", locked)

    assert person.get(f"/out/{market.dear.pk}/")["Location"] == market.dear.url


def test_searches_that_find_nothing_are_counted_also_from_the_cache(person, admin_client, market):
    for query in ("Xylophone", "Xylophone", " xylophone ", "kettle", "ketle", "", "jo@a.example"):
        person.get("/search/", {"q": query})
    person.get("/search/", {"q": "kettle", "min_price": 900})
    person.get("/search/", {"q": "=<b>zither"})

    rows = csv_rows(admin_client, "searches")

    assert cells(rows, "query", "searches") == [("xylophone", "3"), ("'=<b>zither", "1")]
    assert b"<b>zither" not in fetch(admin_client, "searches/")
    assert fetch(admin_client, "searches.pdf")


def test_searches_are_bounded_in_number_and_age(person, market, monkeypatch):
    monkeypatch.setattr(counting, "MAX_QUERIES_PER_DAY", 1)
    EmptySearchCount.objects.create(day=timezone.localdate() - timedelta(days=91), query="old")

    for query in ("xylophone", "zither", "xylophone"):
        person.get("/search/", {"q": query})
    counting.forget_old_searches()

    assert list(EmptySearchCount.objects.values_list("query", "count")) == [("xylophone", 2)]


@pytest.mark.parametrize("name", ["clicks", "searches"])
def test_only_staff_see_the_counts(client, market, name):
    assert "login" in client.get(f"/reports/{name}.csv")["Location"]
    client.force_login(User.objects.create_user("jo"), "django.contrib.auth.backends.ModelBackend")

    assert client.get(f"/reports/{name}/").status_code == 403
    assert client.get(f"/api/v1/reports/{name}.csv").status_code == 403
    assert f"/reports/{name}/" not in client.get("/reports/").text
