import gzip
import json
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.feeds import Context, FeedError, Item, Problem, formats, read_feed
from tests.extraction.feeds.samples import rss, rss_item, shopify_product, store_product

CONTEXT = Context(datetime(2031, 5, 10, tzinfo=UTC), "EUR")


def entries(data):
    data = json.dumps(data) if isinstance(data, list | dict) else data
    return list(read_feed(data.encode() if isinstance(data, str) else data, CONTEXT))


def readings(data):
    return [entry.reading for entry in entries(data)]


def shipping(country, price):
    return f"<g:shipping><g:country>{country}</g:country><g:price>{price}</g:price></g:shipping>"


def test_rss_atom_text_and_gzip_agree():
    more = "<g:availability>out of stock</g:availability><g:condition>used</g:condition>"
    more += shipping("DE", "4.00 EUR")
    feed = rss(rss_item(more=more))
    atom = f"""<feed xmlns="http://www.w3.org/2005/Atom" xmlns:g="http://base.google.com/ns/1.0">
      <entry><g:id>k1</g:id><title>Norvik K200 kettle</title><link rel="edit" href="/edit"/>
      <link href="https://norvik.example/k1"/>{more}<g:price>30.00 EUR</g:price></entry></feed>"""
    text = (
        "id\ttitle\tlink\tprice\tavailability\tcondition\tshipping\n"
        "k1\tNorvik K200 kettle\thttps://norvik.example/k1\t30.00 EUR\t"
        "out_of_stock\tused\tDE:::4 EUR"
    )
    [kettle] = readings(feed)

    assert (kettle.price, kettle.currency, kettle.shipping) == (30, "EUR", 4)
    assert (kettle.availability, kettle.condition) == ("out_of_stock", "used")
    for same in (atom, text, gzip.compress(feed), b"\n\n" + feed):
        assert readings(same) == [kettle]


@pytest.mark.parametrize(
    ("period", "prices"),
    [("", (20, 30)), ("2031-05-01/2031-05-10", (20, 30)), ("2030-01-01/2030-01-09", (30, None))],
)
def test_a_sale_price_holds_only_during_its_period(period, prices):
    sale = "<g:sale_price>20.00 EUR</g:sale_price>"
    sale += f"<g:sale_price_effective_date>{period}</g:sale_price_effective_date>"
    [kettle] = readings(rss(rss_item(more=sale)))

    assert (kettle.price, kettle.old_price) == prices


@pytest.mark.parametrize(
    ("rates", "cost"),
    [
        ([], None),
        ([("DE", "9 EUR"), ("DE", "5 EUR")], 5),
        ([("DE", "0 EUR"), ("FR", "5 EUR")], None),
        ([("DE", "5 EUR"), ("GB", "2 GBP")], 5),
    ],
)
def test_shipping_is_the_cheapest_service_unless_it_depends_on_the_place(rates, cost):
    [kettle] = readings(rss(rss_item(more="".join(shipping(*rate) for rate in rates))))

    assert kettle.shipping == cost


@pytest.mark.parametrize("sale", ["0.00", "45.00"])
def test_a_sale_price_that_is_no_reduction_is_ignored(sale):
    [mug] = readings(f"title,price,sale_price\nMug,30 EUR,{sale}")

    assert (mug.price, mug.old_price) == (30, None)


def test_a_shipping_header_may_name_its_parts():
    [mug] = readings(
        "title\tprice\tshipping(country:price:max_transit_time)\nMug\t5\tDE:2,50 EUR:9"
    )

    assert mug.shipping == Decimal("2.5")


def test_a_bad_item_is_reported_by_line_and_the_rest_are_read():
    found = entries(rss(rss_item("a"), rss_item("b", price="1.299 EUR"), rss_item("c")))

    assert [type(entry) for entry in found] == [Item, Problem, Item]
    assert found[1].place == "line 3"
    assert "Write 1299, or 1.2990" in found[1].message


def test_an_item_without_a_title_is_named_by_brand_and_part_number():
    [kettle] = readings(rss(rss_item(title="", more="<g:brand>Norvik</g:brand><g:mpn>K2</g:mpn>")))

    assert kettle.name == "Norvik K2"


def test_a_plain_list_may_name_its_currency_in_the_header():
    [mug] = readings("Product name;Price (CHF);EAN;Stock\n'=Mug;1'204,50;36000291452;0")

    assert (mug.name, mug.price, mug.currency) == ("=Mug", Decimal("1204.5"), "CHF")
    assert (mug.gtin, mug.availability) == ("0036000291452", "out_of_stock")


def test_a_row_with_two_currencies_is_refused():
    [problem] = entries("name,price,currency\nMug,5 GBP,USD")

    assert "in GBP" in problem.message


def test_shopify_variants_are_offers_and_zero_is_no_former_price():
    product = shopify_product(prices=("8.00", "9.125"), compare_at_price="0.00")
    small, large = readings({"products": [product]})

    assert (small.name, small.old_price) == ("Mug - Small", None)
    assert (small.url, small.page_url) == ("/products/mug?variant=mug0", "/products/mug")
    assert (large.price, large.url) == (Decimal("9.125"), "/products/mug?variant=mug1")


@pytest.mark.parametrize(
    "header",
    [
        "Handle,Title,Status,Option1 Name,Option1 Value,Variant Price,Variant Inventory Qty",
        "URL handle,Title,Status,Option1 name,Option1 value,Price,Inventory quantity",
    ],
)
def test_a_shopify_export_leaves_out_pictures_and_drafts(header):
    rows = "jug,Jug,active,Color,Red,12,3\njug,,,,Teal,13,0\njug,,,,,,\nurn,Urn,draft,,,40,1"

    assert [(r.name, r.colour, r.price, r.availability) for r in readings(f"{header}\n{rows}")] == [
        ("Jug - Red", "Red", 12, "in_stock"),
        ("Jug - Teal", "Teal", 13, "out_of_stock"),
    ]


def test_store_api_prices_are_minor_units():
    spread = {"min_amount": "1250", "max_amount": "1900"}
    euros, yen, ranged = readings(
        [
            store_product(),
            store_product(currency_code="JPY", currency_minor_unit=0),
            store_product(price_range=spread),
        ]
    )

    assert (euros.name, euros.price, euros.old_price) == ("Salt & pepper set 7", 12.5, 15)
    assert (yen.price, yen.currency) == (1250, "JPY")
    assert (euros.price_is_from, ranged.price_is_from) == (False, True)


def test_a_woocommerce_export_gives_variations_their_parents_category():
    export = (
        "ID,Type,SKU,Name,Published,Date sale price ends,Sale price,Regular price,"
        "Categories,Parent\n"
        '1,variable,pan,Pan,1,,,,"Kitchen > Pans, Gifts",\n'
        "2,variation,,Pan - 24 cm,1,2030-01-01 23:59:59,15,20,,pan\n"
        "3,variation,,Pan - 28 cm,1,,22,25,,id:1\n"
        "4,simple,,Lid,-1,,,5,,\n"
    )

    assert [(r.price, r.old_price, r.category) for r in readings(export)] == [
        (20, None, ("Kitchen", "Pans")),
        (22, 25, ("Kitchen", "Pans")),
    ]


@given(
    st.sampled_from([shopify_product(), store_product()]),
    st.data(),
    st.sampled_from([None, 3, "", "x", [], [1], {}, {"a": None}, True]),
)
def test_a_damaged_product_never_stops_the_others(product, data, junk):
    damaged = product | {data.draw(st.sampled_from(sorted(product))): junk}

    assert entries([damaged, store_product(id=9)])[-1].id == "9"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (rss(rss_item(title="&x;"), prologue='<!DOCTYPE rss [<!ENTITY x "mug">]>'), "entities"),
        (rss(rss_item(), rss_item(title="Salt & pepper")), "broken at line 3"),
        ("<!DOCTYPE html><title>Log in</title>", "web page"),
        ('{"products": [', "JSON is broken"),
        ('{"a":' * 100_000, "nested too deeply"),
        ('{"error": 1}', "No column was recognised"),
        (gzip.compress(rss(rss_item()))[:-20], "damaged"),
        ("colour,weight\nred,1", "Choose one of: colour, weight"),
    ],
    ids=range(8),
)
def test_an_unreadable_feed_names_the_cause(data, message):
    with pytest.raises(FeedError, match=message):
        entries(data)


def test_a_feed_is_unpacked_no_further_than_the_limit(monkeypatch):
    monkeypatch.setattr(formats, "MAX_FEED_BYTES", 1000)

    with pytest.raises(FeedError, match="larger than the limit"):
        entries(gzip.compress(b" " * 100_000))


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ("<g:subscription_cost><g:amount>35 EUR</g:amount></g:subscription_cost>", "subscription"),
        ("<g:expiration_date>2031-05-09</g:expiration_date>", "expiration"),
        ("<g:condition>Good</g:condition>", "condition 'Good'"),
    ],
)
def test_a_price_that_does_not_buy_a_new_article_today_is_left_out(more, cause):
    lasting = "<g:expiration_date>2031-05-10</g:expiration_date><g:subscription_cost/>"

    left_out, kept = entries(rss(rss_item(more=more), rss_item(more=lasting)))

    assert cause in left_out.message
    assert kept.reading.price == 30


@pytest.mark.parametrize("note", ["excl. VAT", "Net", "EUR per kg", "members"])
def test_a_heading_that_says_the_price_is_not_what_is_paid_is_refused(note):
    with pytest.raises(FeedError, match=note):
        entries(f"name,Price ({note})\nMug,5")

    assert readings("name,Price (incl. VAT)\nMug,5")[0].price == 5


def test_a_free_variant_does_not_hide_those_after_it():
    free, paid = entries({"products": [shopify_product(prices=("0.00", "7.00"))]})

    assert (free.message, paid.reading.price) == ("The price is zero.", 7)
