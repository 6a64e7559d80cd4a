import bz2
import io
import json
import zipfile
from dataclasses import replace
from datetime import UTC, datetime
from decimal import Decimal

import openpyxl
import pytest

from extraction.feeds import Context, FeedError, Item, open_feed
from tests.extraction.feeds.samples import rss, rss_item

CONTEXT = Context(datetime(2031, 5, 10, tzinfo=UTC), "EUR")


def read(data, **context):
    data = json.dumps(data) if isinstance(data, list | dict) else data
    feed = open_feed(data.encode() if isinstance(data, str) else data, replace(CONTEXT, **context))
    return feed, list(feed.entries)


def offers(data, *fields, **context):
    """The fields of each offer, or a bad row's message."""
    return [
        tuple(getattr(e.reading, name) for name in fields) if isinstance(e, Item) else e.message
        for e in read(data, **context)[1]
    ]


@pytest.mark.parametrize(
    "data",
    [
        "Artikelbezeichnung;Nettopreis;Preis inkl. 19% MwSt.;Lagerbestand\nMug;10,08;12,00;0\n",
        "Désignation;Prix HT;Prix TTC (€);En stock\nMug;10;12;non\n",
        "Pots\nAll prices in EUR\nItem,Price,,Sold out\n,ex VAT,inc VAT,\nMug,10,12,x\n",
        "title|price_cents|stockStatus\nMug|1200|NotInStock\n",
        "offer-id\ttitle\tproduct-url\tprice\tavailability\tdelivery-cost\n1\tMug\t\t12\t6\t\n",
        '<rows><row name="Mug" price="12" qty="0"/></rows>',
        '<c><p><name>Mug</name><price type="net">10</price><price type="gross">12</price>'
        "<stock><quantity>0</quantity></stock><extras><e><name>A</name><price>1</price></e>"
        "<e><name>B</name><price>2</price></e></extras></p></c>",
        '<c><p><name>Mug</name><price currency="USD">14</price><price currency="EUR">12</price>'
        "<available>false</available></p></c>",
        {"data": {"items": [{"title": "Mug", "price": {"amount": 12.0}, "inStock": False}]}},
        {"products": {"p1": {"name": "Mug", "offers": {"price": 12, "availability": "SoldOut"}}}},
        '{"name": "Mug", "price": 12, "stock": 0}\n{"name": "Jug", "price": 1, "status": "draft"}',
    ],
    ids=range(11),
)
def test_any_layout_with_usual_headings_gives_the_same_offer(data):
    assert offers(data, "name", "price", "currency", "availability") == [
        ("Mug", 12, "EUR", "out_of_stock")
    ]


def test_a_network_names_each_advertiser_and_keeps_the_paid_link_apart():
    paid = "https://track.example/c?url=https%3A%2F%2Fpots.example%2Fk1"
    text = f"PROGRAM_NAME,PROGRAM_URL,ID,TITLE,LINK,PRICE\nPots,,1,Kettle,{paid},5\n"
    nested = (
        '<feed><merchant name="Pots"><prod id="1"><text><name>Kettle</name></text><uri>'
        f"<awTrack>{paid}</awTrack></uri><price><buynow>5</buynow></price></prod></merchant></feed>"
    )
    for data in (text, nested):
        [item] = read(data)[1]

        assert (item.shop, item.id, item.reading.price) == ("Pots", "1", 5)
        assert (item.reading.url, item.reading.paid_url) == ("https://pots.example/k1", paid)


def test_nested_variants_are_offers_of_their_own():
    sizes = [{"sku": "a", "title": "1 l", "price": 9}, {"sku": "b", "title": "2 l", "price": 15}]
    product = {"id": 1, "name": "Oil", "gtin": "4006381333931", "variants": sizes}

    assert offers([product], "name", "price", "gtin") == [
        ("Oil - 1 l", 9, None),
        ("Oil - 2 l", 15, None),
    ]


def test_a_field_that_only_a_late_record_has_is_read():
    late = rss_item("late", more="<g:condition>used</g:condition>")

    assert offers(rss(*(rss_item(n) for n in range(1000)), late), "condition")[-1] == ("used",)


@pytest.mark.parametrize(
    "data",
    [
        "bez;geld\nMug;3\n",
        "<l><w><bez>Mug</bez><geld>3</geld></w></l>",
        [{"bez": "Mug", "geld": 3}],
    ],
)
def test_unknown_headings_are_read_once_they_are_mapped(data):
    with pytest.raises(FeedError, match="Choose one of: bez, geld"):
        read(data)

    assert offers(data, "name", "price", mapping={"name": "Bez", "price": "geld"}) == [("Mug", 3)]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("Item,Price + VAT\nMug,5\n", "without tax"),
        ("Prices exclude VAT\nItem,Price\nMug,5\n", "without tax"),
        ("Item,Price\nMug,5\nAll prices are net.\n", "without tax"),
        ("Item,Price per 100g\nHam,5\n", "what anyone pays"),
        ("Item,Price (GBP),Price (USD)\nMug,5,6\n", "Choose one"),
        ("Item,Price,Price\nMug,5,6\n", "Choose one"),
        ("Item,Trade price\nMug,5\n", "No column was recognised as the price"),
    ],
)
def test_a_price_that_may_not_be_what_is_paid_is_never_guessed(data, cause):
    with pytest.raises(FeedError, match=cause):
        read(data)


def test_a_shop_with_a_tax_rate_is_read_by_its_net_prices():
    assert offers("Item,Gross price,Net price\nMug,12,10\n", "price", adds_tax=True) == [(10,)]


def test_what_is_ignored_or_unknown_gets_a_warning_until_it_is_explained():
    data = "name,price,Club price,Lead,Grade,stock\nMug,5,4,sold out,B,K\n"

    feed, [item] = read(data)

    assert [warning.partition(": ")[2] for warning in feed.field_map.warnings] == [
        "'Club price'.",
        "'Lead'.",
        "'Grade'.",
    ]
    assert (item.reading.availability, feed.unknown_words) == (None, {("stock", "K"): 1})
    assert offers(data, "availability", words={"k": "out_of_stock"}) == [("out_of_stock",)]


def test_pence_and_thousands_are_read_beside_other_prices():
    data = 'name,price\nRoll,49p\nLoaf,£1.35\nTV,"£1,299"\n'

    assert offers(data, "price", "currency") == [
        (Decimal(price), "GBP") for price in ("0.49", "1.35", "1299")
    ]


@pytest.mark.parametrize("row", ["TV,1,299.00,Orla", "TV,4,50,Orla"])
def test_an_unquoted_comma_in_a_price_is_a_bad_row(row):
    assert "split at its comma" in offers(f"name,price,brand,gtin\n{row}\n")[0]


@pytest.mark.parametrize(
    ("encoding", "name", "price", "currency"),
    [
        ("cp1252", "Mug", "£4.50", "GBP"),
        ("cp1252", "Théière à fleurs", "4,50 €", "EUR"),
        ("cp1250", "Rychlovarná konvice bílá", "4,50 Kč", "CZK"),
        ("cp1251", "Чайник электрический", "4,50 руб", "RUB"),
    ],
)
def test_a_spreadsheets_own_code_page_is_read(encoding, name, price, currency):
    data = f"name;price\r\n{name};{price}\r\n".encode(encoding)

    assert offers(data, "name", "price", "currency", currency=currency) == [(name, 4.5, currency)]


@pytest.mark.parametrize(
    ("value", "number_format", "expected"),
    [
        (1.299, "General", (Decimal("1.299"), "EUR")),
        (11.988, '"£"#,##0.00', (Decimal("11.99"), "GBP")),
        (10, "[$$-1009]#,##0.00", (10, "CAD")),
        (10, '_-* #,##0.00\\ "zł"_-;\\-* #,##0.00', (10, "PLN")),
        (10, "#,##0.00\\ _€", (10, "EUR")),
        (980.455, "[$¥-411]#,##0", (980, "JPY")),
        (10, '0.00 "€/kg"', "'€/kg' is not a currency."),
    ],
)
def test_a_workbooks_numbers_are_numbers_in_their_formats_currency(value, number_format, expected):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Name", "Price"])
    book.active.append(["Mug", value])
    book.active["B2"].number_format = number_format
    book.save(saved)

    assert offers(saved.getvalue(), "price", "currency") == [expected]


def zipped(**files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def test_zip_and_bzip2_open_but_a_zip_of_two_feeds_is_refused():
    feed = b"name,price\nMug,5\n"

    assert offers(zipped(feed=feed, README="Hello"), "price") == [(5,)]
    assert offers(bz2.compress(feed), "price") == [(5,)]
    with pytest.raises(FeedError, match="holds 2 files"):
        read(zipped(one=feed, two=feed))


def test_a_workbook_with_a_very_wide_row_is_refused_before_it_is_loaded():
    sheet = f"<worksheet><sheetData><row>{'<c/>' * 100_000}</row></sheetData></worksheet>"

    with pytest.raises(FeedError, match="more than 1,000 columns"):
        read(zipped(**{"[Content_Types].xml": "", "xl/worksheets/sheet1.xml": sheet}))


def test_a_sellers_pack_or_bundle_loses_the_single_items_code():
    code = "<g:gtin>4006381333931</g:gtin>"
    pack = rss_item("a", more=f"{code}<g:multipack>3</g:multipack>", title="Soap 100 g")
    bundle = rss_item("b", more=f"{code}<g:is_bundle>yes</g:is_bundle>", title="Camera")

    assert offers(rss(pack, bundle), "name", "gtin") == [
        ("Soap 100 g - pack of 3", None),
        ("Camera (bundle)", None),
    ]


@pytest.mark.parametrize(("price", "full"), [(49, (769,)), (699, (699,)), (400, "down payment")])
def test_a_down_payment_is_not_the_price(price, full):
    [found] = offers(f"title\tprice\tinstallment\nPhone\t{price} EUR\t24:30.00 EUR\n", "price")

    assert found == full or full in found


def test_shipping_is_that_to_the_whole_of_the_sites_country():
    data = (
        "title\tprice\tshipping\tfree_shipping_threshold(country:price_threshold)\n"
        "Mug\t5\tDE:::4 EUR,DE:BY::0 EUR,DE::Pickup:0 EUR,FR:::9 EUR\tDE:50 EUR,FR:90 EUR\n"
    )

    def rule(country):
        return offers(data, "shipping", "free_shipping_from", country=country)

    assert rule("DE") == [(4, 50)]
    assert rule("") == rule("IT") == [(None, None)]


@pytest.mark.parametrize("ended", ["2031-03-01", "1.3.2031", "25/03/2031", "1 Mar 2031"])
def test_a_sale_that_has_ended_is_not_the_price_though_the_export_still_shows_it(ended):
    data = f"Name;Regular Price;Sale Price;Sale Price Dates To;Price\nTray;6;4;{ended};4\n"

    assert offers(data, "price") == [(6,)]
