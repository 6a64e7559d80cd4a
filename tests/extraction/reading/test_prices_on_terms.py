"""Prices for members, the trade or one unit, sums to order, and goods that are sold."""

import json
from decimal import Decimal

import pytest

from extraction.page import parse_page
from extraction.reading import read_page
from extraction.values import Availability
from tests.extraction.reading.shop_pages import lines, read_product


def read_lines(text, lang="en", **parts):
    """Each "|" starts a line, and brackets stand for a price's class."""
    text = text.replace("[", '<span class="price">').replace("]", "</span>")
    return read_product(lines(*text.split("|")), lang=lang, **parts)


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", "Member price|[$39]|Retail price|[$49]"),
        ("en", "Retail|[$49]|Member|[$39]"),
        ("en", "Retail price $49|[$39]|Member price"),
        ("en", "Retail: $49|Member: $39"),
        ("en", "$39 Members $49 Retail"),
        ("en", "Wholesale $29|Retail $49"),
        ("en", "Retail $59|Sale $49|Member $39"),
        ("en", "<table><tr><th>Retail<th>Member<tr><td>$49<td>$39</table>"),
        ("sv", "[39 kr]|Medlemspris|[49 kr]|Ordinarie pris"),
        ("fr", "Pro : 39 €|Particulier : 49 €"),
        ("fr", "Pro|[39 €]|Particulier|[49 €]"),
        ("fr", "[39 €]|Pro|[49 €]|Particulier"),
        ("de", "Privatkunden: 49 €|Geschäftskunden: 39 €"),
        ("pl", "Cena detaliczna: 49 zł|Cena hurtowa: 39 zł"),
        ("es", "La cápsula sale a [0,49 €]|49 €"),
        ("es", "[0,49 €]|Precio por cápsula|49 €"),
    ],
)
def test_the_price_is_what_anyone_pays_for_the_item(lang, text):
    reading = read_lines(text, lang)

    assert reading.price == 49
    assert reading.old_price in (None, 59)


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", "[$39]|Member price"),
        ("en", "Member price|[$39]"),
        ("en", "Retail <s>$49</s>|Member $39"),
        ("en", "Dealer price $39"),
        ("en", "Orders $35+ ship free"),
        ("en", "Orders <b>$35+</b> ship free"),
        ("en", "$50 and up ships free"),
        ("en", "Free gift with $75 purchase"),
        ("en", "$10 off orders $50+"),
        ("de", "Ab <b>50 €</b> versandkostenfrei"),
        ("nl", "Vanaf € 50 gratis verzending"),
    ],
)
def test_an_amount_on_terms_is_no_price_even_alone(lang, text):
    assert read_lines(text, lang).price is None


@pytest.mark.parametrize(
    "text",
    [
        "[$19]|Member price|Log in to see it",
        "[$19]|Member price|[$15]",
        "[$19]|Get member pricing",
        "[$19]|Sign in",
        "Retail $25|[$19]",
        "Fair Trade [$19]",
        "Orders $35+ ship free|$19",
        "<span>From $19</span> <span>Free shipping</span>",
        "From $19, free shipping",
        "$19 + free shipping",
        "$19 and up",
    ],
)
def test_terms_beside_the_price_do_not_hide_it(text):
    assert read_lines(text).price == Decimal(19)


@pytest.mark.parametrize(
    "text",
    ["£20|Sold", "SOLD!|£20", "£20 <b>Sold</b>", "£20|Status: sold", "20 €|Vendu", "20 €|Verkauft"],
)
def test_a_bare_sold_means_sold_out(text):
    assert read_lines(text, button=False).availability is Availability.OUT_OF_STOCK


@pytest.mark.parametrize(
    "text",
    ["Sold by Tarn", "120 sold", "120|Sold", "Sold:|120", "Sold as a pair", "Brand: Reserved"],
)
def test_other_uses_of_sold_say_nothing_of_stock(text):
    assert read_lines(f"£20|{text}", button=False).availability is None


@pytest.mark.parametrize("is_marked_up", [True, False])
@pytest.mark.parametrize(
    "cells",
    [
        ("Quantity", "Unit price", "To 4", "To 9", "From 10"),
        ("Anzahl", "Stückpreis", "Bis 4", "Bis 9", "Ab 10"),
        ("Qty", "Price", "1 - 4", "5 - 9", "10+"),
    ],
)
def test_of_a_table_of_tiers_only_the_price_for_one_counts(cells, is_marked_up):
    prices = ["27.90", "25.90", "22.90"]
    rows = "".join(
        f'<tr><th><span class="prices-quantity">{count}</span><td>€{price}'
        for count, price in zip(cells[2:], prices, strict=True)
    )
    offers = [{"@type": "Offer", "price": price, "priceCurrency": "EUR"} for price in prices]
    markup = json.dumps({"@type": "Product", "name": "Birch Beans", "offers": offers})
    html = f"""<script type="application/ld+json">{markup * is_marked_up}</script><main>
        <h1>Birch Beans</h1><table class="prices"><tr><th>{cells[0]}<th>{cells[1]}{rows}</table>
        <p>In stock</p><button>Add to cart</button></main>"""

    reading = read_page(parse_page(html, "https://shop.example/birch-beans"))

    assert (reading.price, reading.price_is_from) == (Decimal("27.90"), False)
