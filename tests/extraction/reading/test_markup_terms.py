"""Prices in markup that hold only on some condition."""

import datetime

import pytest

from extraction.page import parse_page
from extraction.reading import read_page
from tests.extraction.reading.shop_pages import (
    NAME,
    URL,
    json_ld,
    offer,
    product,
    product_html,
    read_product,
)

TERMS = [
    {"eligibleQuantity": {"minValue": 6}},
    {"validForMemberTier": {"@id": "#gold"}},
    {"eligibleCustomerType": "http://purl.org/goodrelations/v1#Reseller"},
    {"priceComponentType": "https://schema.org/Subscription"},
]


@pytest.mark.parametrize("terms", TERMS)
@pytest.mark.parametrize("box", ["", "<p class=price>€12</p><p>€15</p>"])
def test_an_offer_on_terms_is_not_the_price_nor_the_low_end_of_a_range(terms, box):
    reading = read_product(box, head=json_ld(product([offer("12", **terms), offer("15")])))

    assert (reading.price, reading.price_is_from, reading.disputed) == (15, False, False)


@pytest.mark.parametrize("terms", TERMS)
def test_a_specification_shows_that_the_offers_own_price_is_on_terms(terms):
    marked = offer("12", priceSpecification=[{"price": 12, **terms}, {"price": 15}])

    assert read_product("", head=json_ld(product(marked))).price == 15


def test_a_least_quantity_of_one_is_no_condition():
    marked = offer("12", eligibleQuantity={"minValue": 1, "maxValue": 5})

    assert read_product("", head=json_ld(product(marked))).price == 12


def test_a_sale_price_outranks_the_regular_one():
    prices = [{"price": 12, "priceType": "SalePrice"}, {"price": 15, "priceType": "RegularPrice"}]
    reading = read_product("", head=json_ld(product({"priceSpecification": prices})))

    assert (reading.price, reading.old_price) == (12, 15)


@pytest.mark.parametrize(
    ("last_day", "box", "price"),
    [("2024-05-31", "", None), ("2024-06-01", "", 12), ("2024-05-31", "<p>€12</p>", 12)],
)
def test_an_expired_price_counts_only_if_the_page_still_shows_it(last_day, box, price):
    html = product_html(box, head=json_ld(product(offer("12", priceValidUntil=last_day))))

    assert read_page(parse_page(html, URL, fetched_on=datetime.date(2024, 6, 1))).price == price


def test_the_shown_price_tells_which_member_of_a_group_is_on_display():
    group = {"@type": "ProductGroup", "@id": "#k2", "name": NAME}
    members = [
        product(offer(price), f"{NAME} {sku}", sku=sku, isVariantOf={"@id": "#k2"})
        for sku, price in (("L-2", "15"), ("S-1", "12"))
    ]

    assert read_product("<p>€12</p>", head=json_ld([group, *members])).sku == "S-1"
