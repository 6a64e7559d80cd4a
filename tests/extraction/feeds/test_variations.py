from datetime import UTC, datetime

from extraction.feeds import Context
from extraction.feeds.formats import read_products
from extraction.feeds.woocommerce import with_variations

PAGE = "https://fern.example/?product=oil"


def product(number, cents, **more):
    prices = {"price": cents, "currency_code": "EUR", "currency_minor_unit": 2}
    return {"id": number, "name": "Fern Oil", "permalink": PAGE, "prices": prices} | more


PARENT = product(1, "1800", brands=[{"name": "Fern"}], variations=[{"id": 2}, {"id": 3}])
PARENT["prices"]["price_range"] = {"min_amount": "1800", "max_amount": "3000"}
VARIATIONS = [
    product(n, cents, parent=1, variation=words, permalink=f"{PAGE}&attribute_size={n}")
    for n, cents, words in [(2, "1800", "Size: 0,5 l, Colour: Gold"), (3, "3000", "Size: 1 l")]
]


def readings(variations):
    context = Context(datetime(2026, 1, 1, tzinfo=UTC))
    return [item.reading for item in read_products(with_variations([PARENT], variations), context)]


def test_variations_replace_their_parent():
    small, large = readings(VARIATIONS)
    assert (small.options, small.colour) == ({"Size": "0,5 l", "Colour": "Gold"}, "Gold")
    assert (large.name, large.price, large.brand) == ("Fern Oil - 1 l", 30, "Fern")
    assert (large.url, large.page_url) == (f"{PAGE}&attribute_size=3", PAGE)


def test_without_all_of_its_variations_the_parent_has_a_from_price():
    (parent,) = readings(VARIATIONS[:1])
    assert (parent.price, parent.price_is_from) == (18, True)
