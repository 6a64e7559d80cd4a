"""Prices for members, the trade or one unit, sums to order, and goods that are sold."""

from decimal import Decimal

import pytest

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
