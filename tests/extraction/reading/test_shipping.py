import json
from decimal import Decimal

import pytest

from extraction.page import parse_page
from extraction.reading import read_page


def reading_of(box="", price="30.00", banner="", country="", **offer):
    offer |= {"@type": "Offer", "price": price, "priceCurrency": "USD"}
    product = {"@type": "Product", "name": "Norvik K200 kettle", "offers": offer}
    html = f"""<script type="application/ld+json">{json.dumps(product)}</script>
        <header><p>{banner}</p></header>
        <main><h1>Norvik K200 kettle</h1><p>${price}</p>{box}<button>Add to cart</button></main>"""
    reading = read_page(parse_page(html, "https://shop.example/k200"), country=country)
    assert reading.price == Decimal(price)
    return reading


def rule_of(*args, **offer):
    reading = reading_of(*args, **offer)
    return reading.shipping, reading.free_shipping_from


def to(country, value=None, currency="USD", region=None, **more):
    rate = {"shippingRate": {"value": value, "currency": currency}}
    destination = {"addressCountry": country, "addressRegion": region}
    return {"shippingDestination": destination, **(rate if value is not None else {}), **more}


@pytest.mark.parametrize("price", ["30.00", "50.00", "80.00"])
def test_the_rate_and_the_threshold_do_not_depend_on_the_price(price):
    assert rule_of("<p>Delivery $3.50, free on orders over $50.</p>", price) == (3.5, 50)


@pytest.mark.parametrize(
    ("box", "banner", "rule"),
    [
        ("<p>Shipping: $4.50</p>", "Free shipping over $75", (4.5, 75)),
        ("", "Free delivery for orders over $75", (None, 75)),
        ("<p>Free shipping</p>", "", (0, None)),
        ("<p>Free shipping</p>", "Free shipping over $25", (None, 25)),
        ("<p>Used from $19.12 + free shipping</p>", "", (None, None)),
        ("<p>Shipping $40.00 for orders over $120</p>", "", (None, None)),
        ("<p>Delivery $4.50. Free returns on orders over $25</p>", "", (None, None)),
        ("<p>Delivery $4.50. Free gift on orders over $25</p>", "", (None, None)),
        ("", "Free delivery and returns on orders over $25", (None, 25)),
        ("", "Free delivery on selected items over $25", (None, None)),
        ("<h4>Free delivery</h4><p>On orders over $100</p>", "", (None, None)),
        ("<p>Free delivery</p><p>With Plus membership</p>", "", (None, None)),
        ("<p>Free delivery</p><p>Up to 3 days on all orders</p>", "", (0, None)),
        ("", "Free returns & delivery over $50", (None, 50)),
        ("<p>Free delivery*</p>", "", (None, None)),
        ("<p>Return shipping $2.50</p>", "", (None, None)),
        ("", "Shipping $0.00", (None, None)),
        ("", "Members get free shipping over $25", (None, None)),
        ("", "Free shipping over $25 - Code: SHIP", (None, None)),
        ("", "Free shipping over £25", (None, None)),
        ("<p>Shipping: $4.50</p><p>Express shipping: $9.50</p>", "", (None, None)),
    ],
)
def test_what_the_text_says(box, banner, rule):
    assert rule_of(box, banner=banner) == rule


@pytest.mark.parametrize(
    ("entries", "country", "rate"),
    [
        ([to("JP", 1500, "JPY")], "", None),
        ([to("JP", 1500, "JPY"), to("US", 6)], "", 6),
        ([to("CA", 15), to("US", 9), to("US", 6)], "US", 6),
        ([to("CA", 15), to("US", 6)], "", None),
        ([to(["CA", "US"], 6)], "", 6),
        ([to({"name": "US"}, 6), to("US", 20, region="AK")], "US", 6),
        ([to("US", 6, region="NY"), to("US", 20, region="AK")], "US", None),
        ([to("MX", 0, doesNotShip=True), to("US", 6)], "", 6),
        ([to("US", 0, doesNotShip=True), to(None, 6)], "US", None),
        ([to("CA", 15), to(None, 25)], "US", 25),
    ],
)
def test_markup_counts_in_the_offers_currency_and_to_the_sites_country(entries, country, rate):
    assert rule_of(shippingDetails=entries, country=country) == (rate, None)


@pytest.mark.parametrize(
    ("entries", "country", "is_undeliverable"),
    [
        ([to("US", doesNotShip=True), to(None, 6)], "US", True),
        ([to("US", doesNotShip=True), to("US", 6, region="NY")], "US", False),
        ([to("US", doesNotShip=True, region="AK")], "US", False),
        ([to("MX", doesNotShip=True), to("CA", 6)], "US", False),
        ([to(None, doesNotShip=True)], "", None),
    ],
)
def test_only_a_refusal_of_the_whole_country_is_undeliverable(entries, country, is_undeliverable):
    assert reading_of(shippingDetails=entries, country=country).is_undeliverable is is_undeliverable


def test_a_shop_that_ships_only_elsewhere_has_no_rule_for_us():
    box = "<p>Free shipping over $25</p>"
    assert rule_of(box, shippingDetails=to("US", 6), country="US") == (6, 25)
    assert rule_of(box, shippingDetails=to("US", 6), country="DE") == (None, None)


@pytest.mark.parametrize(
    "offer",
    [
        {"shippingDetails": {"shippingRate": to("US", 6, freeShippingThreshold={"value": 50})}},
        {
            "shippingDetails": {
                "hasShippingService": {
                    "shippingConditions": [
                        to("US", 6, orderValue={"minValue": 0, "maxValue": 49.99}),
                        to("US", 0, orderValue={"minValue": 50, "currency": "USD"}),
                    ]
                }
            }
        },
        {
            "priceSpecification": [
                {"@type": "DeliveryChargeSpecification", "price": 6},
                {
                    "@type": "DeliveryChargeSpecification",
                    "price": 0,
                    "eligibleTransactionVolume": {"minPrice": 50},
                },
            ]
        },
    ],
)
def test_each_way_in_which_markup_states_a_threshold(offer):
    assert rule_of(**offer) == (6, 50)
