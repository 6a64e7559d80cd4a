"""Large shops' crowded buy boxes, multi-buy offers, and the languages with shorter word lists."""

import json
from decimal import Decimal

import pytest

from tests.extraction.reading.shop_pages import (
    NAME,
    json_ld,
    lines,
    offer,
    product,
    read_product,
)


def doubled(amount, attributes=""):
    """An amount, and its copy for screen readers."""
    return f"<span {attributes}><span>{amount}</span><span aria-hidden=true>{amount}</span></span>"


PROSE = "<p>Boils quickly and quietly, and keeps the water warm for an hour.</p>" * 6
STRUCK = 'data-a-strike="true"'


@pytest.mark.parametrize(
    "box",
    [
        lines("List Price: " + doubled("$60.00"), PROSE, "Price: " + doubled("$45.00")),
        lines("-25% " + doubled("$45.00"), "Typical: " + doubled("$60.00", STRUCK)),
        lines(doubled("$45.00") + f" ({doubled('$2.25')} / count)", "You save: " + doubled("$5")),
        lines("$45.00 with 25 percent savings <b>-25%</b>", "Was: " + doubled("$60.00")),
        lines(doubled("$45.00"), "Get $10 off instantly: Pay $35.00 upon approval for the card"),
        lines("One-time purchase", doubled("$45.00"), "Subscribe & Save", doubled("$40.50")),
        lines("Regular Price", "$45.00", "$9.00 off for members", "<b>$36.00</b>"),
        lines('<i data-testid="was-price">$60.00</i>', "Top pick", '<i data-test="price">$45</i>'),
        lines("$45.00", "or 4 payments of $11.25", "2-year plan", "$7.00", "3-year plan", "$9.00"),
        lines("$45.00", "Save $15.00", "$4.50 per 100g | Was $60.00 on Mar 2025"),
        lines("Current price is USD$45.00", "<b>Now $45.00</b>", "You save", "$15.00"),
        lines("$36.00 Clubcard Price", "$3.60/100g", "Offer valid until May", "$45.00"),
        lines("$45.00", "As low as $4/mo", "Apply $5 coupon", "New (4) from $41.00"),
        lines(*["Free shipping on orders over $100"] * 40, "<b class=price>$45.00</b>"),
        lines("$45.00 returnable", "plus $3.30 fee (crate $1.50, 12 bottles at $0.15)"),
        lines("<b>$45.00</b> <s>$0.00</s>"),
    ],
)
def test_a_crowded_box_gives_the_price_of_one_new_item(box):
    assert read_product(box).price == 45


@pytest.mark.parametrize(
    ("lang", "cheaper", "usual"),
    [
        ("en", "2 for <b>£8.00</b>", "£9.00"),
        ("en", "<b>£8.00</b> each when you buy 6", "£9.00"),
        ("de", "ab 3 Stück <b>8,00 €</b>", "9,00 €"),
        ("nl", "<b>€ 8,00</b> per stuk bij aankoop van 3 stuks", "€ 9,00"),
        ("es", "Llevando 2: <b>$ 8,00</b> c/u", "$ 9,00"),
        ("sv", "Stammispris <b>8,00 kr</b>", "9,00 kr"),
        ("fi", "Jäsenhinta <b>8,00 €</b>", "9,00 €"),
        ("cs", "<b>8,00 Kč</b> s kódem JARO", "9,00 Kč"),
        ("hu", "Klubár: <b>8 Ft</b>", "9 Ft"),
        ("ro", "<b>8,00 lei</b> cu codul VARA", "9,00 lei"),
        ("tr", "Üyelere özel <b>8,00 TL</b>", "9,00 TL"),
        ("ru", "<b>8 ₽</b> с картой", "9 ₽"),
        ("ja", "会員価格 <b>8円</b>", "9円"),
        ("zh", "會員價 <b>$8</b>", "$9"),
        ("ko", "회원가 <b>8원</b>", "9원"),
        ("he", "מחיר מועדון <b>₪8</b>", "₪9"),
    ],
)
def test_a_price_on_terms_loses_even_when_the_markup_holds_it(lang, cheaper, usual):
    head = json_ld(product({"@type": "Offer", "price": "8"}))
    reading = read_product(lines(cheaper, usual), lang=lang, head=head)

    assert (reading.price, reading.disputed) == (9, False)


@pytest.mark.parametrize("text", ["Pack of 2 for £9.00", "£9.00 Save 10% when you buy 2"])
def test_a_count_beside_the_price_is_not_always_a_condition(text):
    assert read_product(lines(text)).price == 9


def test_markup_without_tax_picks_among_prices_with_it():
    rows = lines(*(f"€{net} excl. VAT €{net * 1.21:.2f} incl. VAT" for net in (10, 30, 20)))

    assert read_product(rows, head=json_ld(product(offer("10")))).price == Decimal("12.10")


def test_a_scripts_price_may_stand_above_the_name():
    data = {"product": {"item": {"about": {"title": NAME}}, "price": {"current_retail": 29.99}}}

    assert read_product(f"<script>load({json.dumps(data)})</script>").price == Decimal("29.99")


@pytest.mark.parametrize(
    "text", ["Ordinarie pris 9 kr", "Běžná cena 9 Kč", "通常価格 9円", "$9 / ea", "Cargo pant $9"]
)
def test_a_regular_price_with_nothing_cheaper_beside_it_is_the_price(text):
    assert read_product(lines(text)).price == 9
