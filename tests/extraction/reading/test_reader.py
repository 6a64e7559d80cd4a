import json
import re
from dataclasses import replace
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.values import Reading
from tests.extraction.reading.shop_pages import (
    NAME,
    URL,
    html_page,
    json_ld,
    offer,
    product,
    product_html,
    read,
    read_product,
    teasers,
)

CRUMBS = '<nav class="breadcrumbs"><a href="/">Tarn</a> › <a href="/k">Küche</a> › {}</nav>'
PLAIN_PAGE = product_html(
    """<img src="/k2.jpg" alt="Velmora K2">
    <p class="rating">4,5 von 5 (12 Bewertungen)</p>
    <p>Marke: <a href="/velmora">Velmora</a></p>
    <p>Art.-Nr. 70-114</p>
    <p><del>80,00 €</del> <b>64,00 €</b></p>
    <p>Versand: 4,90 €</p>
    <p>Auf Lager</p>
    <div class="description">Ein leiser Wasserkocher aus gebürstetem Stahl.</div>
    <table><tr><th>EAN</th><td>2001234567893</td></tr>
    <tr><th>Herstellernummer</th><td>VK2-17</td></tr></table>
    <dl><dt>Farbe</dt><dd>Grün</dd><dt>Zustand</dt><dd>Neu</dd></dl>""",
    lang="de",
    before=CRUMBS.format(NAME),
    after=teasers("12,00 €", "14,00 €").replace(
        "In stock", "Marke: Other, 1 von 5 (3 Bewertungen)"
    ),
)
PLAIN_READING = Reading(
    url=URL,
    name=NAME,
    price=Decimal(64),
    currency="EUR",
    old_price=Decimal(80),
    shipping=Decimal("4.90"),
    availability="in_stock",
    condition="new",
    brand="Velmora",
    sku="70-114",
    gtin="2001234567893",
    mpn="VK2-17",
    colour="Grün",
    image="https://shop.example/k2.jpg",
    description="Ein leiser Wasserkocher aus gebürstetem Stahl.",
    category=("Küche",),
    specs={"EAN": "2001234567893", "Herstellernummer": "VK2-17", "Farbe": "Grün", "Zustand": "Neu"},
    rating=4.5,
    review_count=12,
)


@pytest.mark.parametrize(
    "saved",
    [
        PLAIN_PAGE,
        PLAIN_PAGE.replace("\n", "\r\n").encode(),
        PLAIN_PAGE.replace("\n", "\r").encode("utf-8-sig"),
        PLAIN_PAGE.encode("utf-16"),
        PLAIN_PAGE.replace("utf-8", "windows-1252").encode("cp1252"),
        re.sub(r"</?\w+| \w+=", lambda tag: tag[0].upper(), PLAIN_PAGE),
    ],
    ids=["as served", "CRLF", "CR and BOM", "UTF-16", "Windows-1252", "upper-case tags"],
)
def test_a_page_without_markup_gives_every_field_however_it_was_saved(saved):
    assert replace(read(saved), sources={}, rivals=[]) == PLAIN_READING


def test_each_value_names_its_source_and_text():
    reading = read_product("<p>Now £20.00</p>", head=json_ld(product(offer(20, "GBP"), sku="K2")))

    price = reading.sources["price"]
    assert (price.source, price.text) == ("json-ld + text", "Now £20.00")
    assert 0.9 < price.confidence <= 1
    assert (reading.sources["sku"].source, reading.sources["sku"].text) == ("json-ld", "K2")


SCRIPTED = {"title": NAME, "price": 3140, "compare_at_price": None, "vendor": "Velmora"}
WITNESSES = {
    "json-ld": json_ld(product(offer("31.40"), brand={"name": "Velmora"})),
    "microdata": f"""<div itemscope itemtype="https://schema.org/Product">
        <meta itemprop=name content="{NAME}"><meta itemprop=brand content=Velmora>
        <p itemprop=offers itemscope><meta itemprop=price content=31.40></p></div>""",
    "rdfa": f"""<div vocab="https://schema.org/" typeof=Product>
        <i property=name content="{NAME}"></i><i property=brand content=Velmora></i>
        <p property=offers typeof=Offer><i property=price content=31.40></i></p></div>""",
    "opengraph": """<meta property=product:price:amount content="31,40">
        <meta property=product:brand content=Velmora>""",
    "script": f"<script>start({json.dumps(SCRIPTED)})</script>",
}


@pytest.mark.parametrize("source", WITNESSES)
def test_each_witness_can_give_the_price_alone(source):
    reading = read_product(WITNESSES[source])

    assert (reading.price, reading.brand) == (Decimal("31.40"), "Velmora")
    assert reading.sources["price"].source == source


@pytest.mark.parametrize("source", ["json-ld", "microdata", "rdfa", "opengraph"])
def test_markup_can_be_ignored(source):
    reading = read(product_html(WITNESSES[source]), use_markup=False)

    assert (reading.price, reading.brand) == (None, None)


def test_markup_with_a_wrong_check_digit_gives_no_gtin():
    assert read_product("", head=json_ld(product(offer(5), gtin13="2001234567890"))).gtin is None


def test_markup_cannot_smuggle_in_characters_that_a_database_refuses():
    assert (
        read_product("", head=json_ld(product(offer(5), brand="Vel\0\ud800mora"))).brand
        == "Vel mora"
    )


def test_two_equal_candidates_give_no_price_but_are_kept_as_rivals():
    markup = json_ld(product(offer(20))) + WITNESSES["microdata"]
    reading = read_product(markup)

    assert reading.price is None
    assert {rival.amount for rival in reading.rivals} == {20, Decimal("31.40")}


def test_a_name_that_says_refurbished_outranks_the_themes_markup():
    page = product_html("<p>20,00 €</p>", head=json_ld(product(offer(20, itemCondition="New"))))

    assert read(page.replace(NAME, f"{NAME} (Refurbished)")).condition == "refurbished"


def test_a_page_that_says_it_has_no_reviews_counts_none():
    assert read_product("<p>£20.00</p><p>No reviews yet</p>").review_count == 0


def test_the_listing_number_in_the_address_stands_in_for_a_missing_sku():
    assert read_product("<p>£20.00</p>", url=f"{URL}-5501234.html").sku == "5501234"


def test_a_listing_gives_its_category_with_its_own_name():
    page = html_page(
        CRUMBS.format("Töpfe") + "<h1>Töpfe</h1>" + teasers("9 €", "12 €"), title="Töpfe"
    )

    assert read(page).category == ("Küche", "Töpfe")


@pytest.mark.parametrize(
    "trail",
    [
        '<p><a href="/">Home</a> &gt; Kitchen &gt; <a href="/k">Kettles</a></p>',
        "<ol class=crumbs><li><a href=/>Tarn</a><li><a href=/k>Kitchen</a><li>Kettles</ol>",
        f"<div id=breadcrumb><a href=/k>Kitchen</a><a href=/kk>Kettles</a><b>{NAME}</b></div>",
    ],
)
def test_breadcrumbs_give_the_category_without_home_and_the_product(trail):
    assert read_product("<p>£20.00</p>", before=trail).category == ("Kitchen", "Kettles")


KEYS = st.sampled_from(
    [
        *("@type", "@id", "@graph", "name", "offers", "price", "lowPrice", "priceSpecification"),
        *("hasVariant", "url", "sku", "image", "aggregateRating", "ratingValue", "reviewCount"),
        *("itemListElement", "item", "brand", "gtin", "availability", "priceCurrency"),
    ]
)
LEAVES = st.sampled_from(["Product", "BreadcrumbList", NAME, "#a", "-5", "1e999", "http://[", ""])
JSON = st.recursive(
    LEAVES | st.none() | st.booleans() | st.floats() | st.integers(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=12,
)
FRAGMENTS = st.sampled_from(
    [
        *("<h1>", "</h1>", NAME, "<p class=price>", "</p>", "<a href=/x>", "</a>", "<li>", "<del>"),
        *(
            "£",
            "€",
            "20",
            ",50",
            " ",
            "-",
            "<sup>",
            "<option>",
            "<label for=a>",
            "<tr><td>",
            "<dt>",
        ),
        *(
            "<button>Buy",
            "</button>",
            "Brand:",
            "</html>",
            "<b itemprop=price>",
            "<!---->",
            "<img>",
        ),
        *("<i itemscope itemtype=Product>", "<h2>Related</h2>", "<style>p{display:none}</style>"),
    ]
)


@given(st.dictionaries(KEYS, JSON, max_size=5), st.lists(FRAGMENTS, max_size=30))
def test_any_page_gives_a_positive_price_with_evidence_or_none(fields, fragments):
    reading = read("".join(fragments) + json_ld(product(offer(20)) | fields))

    assert reading.price is None or (reading.price > 0 and reading.sources["price"].text)
