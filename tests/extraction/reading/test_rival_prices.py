"""Look-alikes of the price in wordings that no word list holds, and prices without witnesses."""

import html
import json
from decimal import Decimal

import pytest

from extraction.page import parse_page
from extraction.reading import read_page
from extraction.values import Availability, PageKind
from tests.extraction.reading.shop_pages import (
    NAME,
    URL,
    html_page,
    json_ld,
    lines,
    offer,
    product,
    product_html,
    read,
    read_product,
)


@pytest.mark.parametrize(
    ("lang", "box", "price"),
    [
        ("en", lines("Tarn+ price <b>$47.20</b>", "<b>$59.00</b>"), "59"),
        ("es", lines("Precio Premium <b>23,95 €</b>", "Precio general <b>29,95 €</b>"), "29.95"),
        ("de", lines("<b>59,99 €</b>", "Mit Tarnpay nur <b>53,99 €</b>"), "59.99"),
        ("pt", lines("Grau B <b>180,00 €</b>", "Selado <b>250,00 €</b>"), "250"),
        ("nl", lines("Zakelijk <b>€ 80,00</b>", "Particulier <b>€ 96,80</b>"), "96.80"),
        ("es", lines("Fracciona tu pago desde <b>35,00 €</b>", "<b>420,00 €</b>"), "420"),
        ("en", lines('<b class="price">£24.90 per m²</b>', "£53.78 per pack"), "53.78"),
        ("nl", lines('<b class="price">€ 50,00</b>', "€ 60,50 inclusief 21% btw"), "60.50"),
        ("en", lines('<b class="price-ex-tax">£16.50</b>', "<b>£19.80</b>"), "19.80"),
    ],
)
def test_a_cheaper_amount_on_unknown_terms_loses_to_the_dearer(lang, box, price):
    assert read_product(box, lang=lang).price == Decimal(price)


@pytest.mark.parametrize(
    ("lang", "box", "price"),
    [
        ("it", lines("Costava 60,00 €", "48,00 €"), "48"),
        ("en", lines("Regular price $25.00", "Holiday deal $20.00"), "20"),
        ("de", lines("UVP¹ 199,00 €", "149,00 €²"), "149"),
        ("de", lines("zwischen 12,50 € und 48,00 €"), "12.50"),
        ("en", lines("Cotton $35.00", "Linen $55.00", "Silk $95.00"), "35"),
        ("pt", lines("12,76 €/kg", "3,19 €/un"), "3.19"),
        ("es", lines("Te faltan 23,50 € para el envío sin coste", "16,50 €"), "16.50"),
    ],
)
def test_the_dearer_amount_is_not_always_the_price(lang, box, price):
    assert read_product(box, lang=lang).price == Decimal(price)


def test_a_printed_percentage_shows_that_markup_holds_the_former_price():
    box = lines("100,00 zł", "-20%", "80,00 zł")
    reading = read_product(box, lang="pl", head=json_ld(product(offer("100", "PLN"))))

    assert (reading.price, reading.old_price, reading.disputed) == (80, 100, False)


@pytest.mark.parametrize(
    "box",
    [
        '<select><option value="50">50 ml: £24<option value="100">100 ml: £39</select>',
        '<a href="?size=50">Travel £24</a> <a href="?size=100">Salon £39</a>',
        '<table><tr><td>A<td>£24<tr class="is-selected"><td>B<td>£39</table>',
    ],
)
def test_the_chosen_variant_gives_the_price(box):
    assert read_product(box, url=f"{URL}?size=100").price == 39


@pytest.mark.parametrize(
    "after",
    [
        "<p>Why not the Velmora K3 at $79.00?</p>",
        "<div><p>Fitted cover</p><p class=price>$12.00</p></div>",
        "<section><h2>In store</h2><p>Luna</p><p>$31.00</p><button>Add to cart</button></section>",
    ],
)
def test_a_sold_out_page_borrows_no_price(after):
    reading = read_product(f"<p>Sold out</p>{after}", button=False)

    assert (reading.price, reading.availability) == (None, Availability.OUT_OF_STOCK)


def test_a_sold_out_page_keeps_its_own_price():
    assert read_product(lines("Sold out", "Made in Devon", "£55.00"), button=False).price == 55


def test_a_zero_in_the_markup_casts_doubt_on_a_fee():
    head = json_ld(product(offer("0", "GBP")))

    assert read_product(lines("Site survey £75"), head=head, button=False).price is None


DATA = json.dumps({"name": NAME, "price": {"amount": "23.50", "currencyCode": "GBP"}})
MARKUP = json.dumps(product(offer("23.50", "GBP")))


@pytest.mark.parametrize(
    "source",
    [
        f"<script>push({json.dumps(DATA.replace(': ', ':'))})</script>",
        f"<script>load({json.dumps(DATA)})</script>",
        f'<div data-item="{html.escape(DATA)}"></div>',
        f"<div data-item='{DATA}'></div>",
        json_ld(html.escape(MARKUP)),
        json_ld(MARKUP.replace('"', "'")),
        json_ld(MARKUP.replace(', "offers"', ' "sku": , /* one */ "offers"')),
    ],
)
def test_a_price_is_found_in_escaped_or_broken_json(source):
    reading = read_product(source)

    assert (reading.price, reading.currency) == (Decimal("23.50"), "GBP")


@pytest.mark.parametrize(
    ("lang", "box", "price"),
    [("en-GB", lines("85p", "17p per 100g"), "0.85"), ("es", lines("24<sup>'95</sup> €"), "24.95")],
)
def test_pence_and_cents_after_an_apostrophe(lang, box, price):
    assert read_product(box, lang=lang).price == Decimal(price)


def test_a_frame_rate_is_no_price():
    assert read_product(lines("Films at 24p and more")).price is None


@pytest.mark.parametrize("url", [URL, "https://shop.co.uk/p/velmora-k2", ""])
def test_pounds_survive_an_undeclared_western_encoding(url):
    body = product_html(lines("£20.00")).replace('<meta charset="utf-8">', "").encode("cp1252")
    reading = read_page(parse_page(body, url))

    assert (reading.price, reading.currency) == (20, "GBP")


def test_a_product_featured_where_another_was_asked_for_is_no_offer():
    body = "<h1>Ready for spring</h1><h2>Luna Parasol</h2><p>£89.00</p><button>Buy now</button>"
    head = json_ld(product(offer("89", "GBP"), name="Luna Parasol"))

    assert read(html_page(body, head=head, title="Tarn Stores")).kind is PageKind.HOME


def test_a_name_without_a_heading_is_found_above_the_price():
    body = f"<div>Tarn</div><div>{NAME} kettle</div><p>£20.00</p><button>Buy now</button>"
    reading = read(html_page(body, title=f"Order the Kettle {NAME} today"))

    assert (reading.name, reading.price) == (f"{NAME} kettle", 20)


def test_a_printed_sku_beats_one_that_only_the_markup_knows():
    head = json_ld(product(offer("20", "GBP"), sku="99-1"))

    assert read_product(lines("£20.00", "SKU: VK2-77"), head=head).sku == "VK2-77"


def test_of_two_printed_codes_the_one_in_the_address_is_the_sku():
    box = lines("£20.00", "Item no.: 4411-B", "Product code: K77120")

    assert read_product(box, url=f"{URL}/K77120").sku == "K77120"


def test_a_disabled_button_and_a_delay_outvote_stale_markup():
    box = lines("£20.00", "More on the way", "<button disabled>Add to cart</button>")
    head = json_ld(product(offer("20", availability="InStock"))) + '<script src="/a.js"></script>'

    assert read_product(box, head=head, button=False).availability is Availability.OUT_OF_STOCK


@pytest.mark.parametrize(
    ("shown", "rating"),
    [
        (f'<p class="star-rating Four">{"<i class=star></i>" * 5} 3 reviews</p>', 4),
        ('<p class="rating stars_45">3 reviews</p>', 4.5),
        ("<p>Current rating: 3.7</p><p>Reviews: 3</p>", 3.7),
    ],
)
def test_a_rating_in_a_class_name_or_after_a_label(shown, rating):
    reading = read_product(lines("£20.00") + shown)

    assert (reading.rating, reading.review_count) == (rating, 3)


def test_breadcrumbs_may_be_separated_by_colons():
    trail = f'<div><a href="/">Home</a> :: <a href="/k">Kettles</a> :: {NAME}</div>'

    assert read_product(lines("£20.00"), before=trail).category == ("Kettles",)
