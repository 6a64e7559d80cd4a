import pytest
from rest_framework.settings import api_settings

from comparator.api import paging
from comparator.catalogue.curating import merge_products
from comparator.catalogue.models import Offer, PriceObservation
from comparator.catalogue.summaries import refresh_summaries
from tests.factories import make_offer, make_product


def get(client, path, **parameters):
    answer = client.get(f"/api/v1/{path}", parameters)
    assert answer.status_code == 200, answer.text
    return answer.json()


def test_a_product_lists_its_offers_cheapest_first_with_money_as_strings(visitor, market):
    [found] = get(visitor, "products/", q="kettle")["results"]
    product = get(visitor, f"products/{found['id']}/")

    assert (found["price"], found["total"], found["best_shop"]["name"]) == (
        "20.00",
        "21.00",
        "Near",
    )
    assert [offer["total"] for offer in product["offers"]] == ["21.00", "24.50"]
    assert product["best_offer"] == product["recommendation"]["offer"] == market.offers[0].pk


def test_a_product_that_no_shop_lists_has_no_best_offer(visitor):
    product = get(visitor, f"products/{make_product().pk}/")

    assert (product["offers"], product["best_offer"]) == ([], None)


def test_a_merged_products_id_keeps_working(visitor, market):
    merge_products(market.kettle, [market.radio])

    assert get(visitor, f"products/{market.radio.pk}/")["id"] == market.kettle.pk


def test_paging_skips_nothing_when_an_earlier_row_goes(visitor):
    products = [make_offer(make_product()).product_id for _ in range(5)]
    page = get(visitor, "products/", page_size=2)
    seen = [row["id"] for row in page["results"]]
    Offer.objects.filter(product=products[0]).delete()
    refresh_summaries(products[:1])
    while page["next"]:
        page = visitor.get(page["next"]).json()
        seen += [row["id"] for row in page["results"]]

    assert seen == products


@pytest.mark.parametrize("place", [{"page": 2}, {"offset": 2}])
@pytest.mark.parametrize("sort", ["", "price"])
def test_a_client_that_counts_pages_or_rows_gets_on(visitor, place, sort):
    products = [make_offer(make_product(), f"{price}.00").product_id for price in range(1, 6)]

    second = get(visitor, "products/", page_size=2, sort=sort, **place)
    third = visitor.get(second["next"]).json()

    assert [row["id"] for row in second["results"] + third["results"]] == products[2:]
    assert visitor.get("/api/v1/products/?page=500").status_code == 400


def test_a_sorted_list_pages_in_its_order(visitor, market):
    first = get(visitor, "products/", sort="-price", page_size=1)
    second = visitor.get(first["next"]).json()

    assert [p["results"][0]["id"] for p in (first, second)] == [market.radio.pk, market.kettle.pk]
    assert second["next"] is None


def test_history_reviews_and_analyses_agree_with_the_catalogue(visitor, market):
    PriceObservation.objects.filter(offer=market.offers[1]).update(status="struck")
    kettle = f"products/{market.kettle.pk}"

    assert [row["price"] for row in get(visitor, f"{kettle}/history/")["results"]] == ["20.00"]
    assert get(visitor, f"{kettle}/reviews/")["count"] == 1
    assert get(visitor, f"{kettle}/review-analysis/")["praised"][0]["name"] == "lid"
    assert get(visitor, f"{kettle}/price-analysis/")["verdict"] == "little_history"
    assert get(visitor, f"shops/{market.near.pk}/analysis/")["overall"]["wins"] == 1
    assert get(visitor, f"categories/{market.kettle.category_id}/analysis/")["compared"] == 1
    assert get(visitor, "offers/", shop=market.far.pk)["count"] == 2
    assert len(get(visitor, "reports/")) == 10


def test_a_basket_is_planned_without_an_account(visitor, market):
    items = [{"product": market.kettle.pk, "quantity": 2}, {"product": market.radio.pk}]
    plan = visitor.post("/api/v1/basket/", {"items": items}, format="json").json()

    assert (plan["split"]["total"], plan["is_optimal"]) == ("1342.00", True)


def test_an_etag_holds_until_a_price_changes(visitor, market):
    unchanged = {"If-None-Match": visitor.get("/api/v1/products/")["ETag"]}
    assert visitor.get("/api/v1/products/", headers=unchanged).status_code == 304

    make_offer(market.kettle, "3.00")
    assert visitor.get("/api/v1/products/", headers=unchanged).status_code == 200


@pytest.mark.parametrize(
    ("path", "status", "code", "fields"),
    [
        ("products/999/", 404, "not_found", []),
        ("nothing", 404, "not_found", []),
        ("products/?min_price=x", 400, "invalid", ["min_price"]),
        ("products/?page_size=9999", 400, "invalid", ["page_size"]),
        ("reports/history.csv", 400, "invalid", []),
        ("watches/", 401, "not_authenticated", []),
    ],
)
def test_every_error_has_one_format(visitor, path, status, code, fields):
    answer = visitor.get(f"/api/v1/{path}")
    error = answer.json()["error"]

    assert (answer.status_code, error["code"], list(error["fields"])) == (status, code, fields)
    assert error["message"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("[" * 100_000, "nested too deeply"),
        (" " * 1_000_001, "larger than"),
        ('{"items": [{"product": 1, "quantity": 0}]}', "items.0.quantity"),
    ],
    ids=["deep", "large", "invalid"],
)
def test_a_bad_body_is_refused_with_its_cause(visitor, body, cause):
    answer = visitor.post("/api/v1/basket/", body, content_type="application/json")

    assert answer.status_code == 400 and cause in answer.json()["error"]["message"]


def test_a_visitor_is_throttled_whatever_address_they_claim(visitor, shopper, monkeypatch):
    monkeypatch.setitem(api_settings.DEFAULT_THROTTLE_RATES, "visitor", "2/min")
    claims = ({"X-Forwarded-For": f"127.0.0.{n}"} for n in range(3))
    *_, last = (visitor.get("/api/v1/shops/", headers=claim) for claim in claims)

    assert (last.status_code, last.json()["error"]["code"]) == (429, "throttled")
    assert int(last["Retry-After"]) > 0
    assert shopper.get("/api/v1/shops/").status_code == 200


@pytest.mark.parametrize("path", ["products/", "offers/", "shops/", "categories/"])
def test_a_list_costs_a_bounded_number_of_queries(visitor, path, django_assert_max_num_queries):
    for _ in range(15):
        make_offer(make_product())

    with django_assert_max_num_queries(12):
        get(visitor, path)


def test_a_long_list_is_not_counted(visitor, market, monkeypatch):
    monkeypatch.setattr(paging, "MOST_COUNTED", 2)

    assert get(visitor, "offers/", page_size=1)["count"] is None
    assert get(visitor, "offers/", page_size=1, shop=market.far.pk)["count"] == 2
