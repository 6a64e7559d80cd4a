"""What a list says of its offers outside their own columns."""

import io

import openpyxl
import pytest

from extraction.feeds import FeedError
from tests.extraction.feeds.test_mapping import offers, read


def sheet(name, *rows):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.title = name
    for row in rows:
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        "Preisliste 2031\nzzgl. 19 % MwSt.\nArtikel;Preis\nMug;5\n",
        "Preise zuzüglich Mehrwertsteuer\nArtikel;Preis\nMug;5\n",
        "Prices are subject to VAT at 20%\nItem;Price\nMug;5\n",
        "Produit;Prix (H.T.)\nMug;5\n",
        "Nr;Artikel;Preis\n1;Mug;5\nHinweis:;Alle Preise zzgl. MwSt.;\n",
        sheet("Tarif HT", ["Produit", "Prix"], ["Mug", 5]),
    ],
    ids=range(6),
)
def test_prices_said_to_be_without_tax_are_read_only_by_choice_and_with_a_warning(data):
    with pytest.raises(FeedError, match="without tax"):
        read(data)

    column = read(data, adds_tax=True)[0].field_map.column("price")
    feed, entries = read(data, remembered={"price": column})

    assert entries[0].reading.price == 5
    assert len([text for text in feed.field_map.warnings if "without tax" in text]) == 1


@pytest.mark.parametrize(
    "title",
    [
        "Tel. +44 20 7946 0000, VAT GB123",
        "Netto",
        "Fishing net",
        "Prices subject to change. VAT included.",
        "Preise inkl. MwSt. zzgl. Versand",
        "Preise zuzüglich Versand, MwSt. enthalten",
    ],
)
def test_other_titles_do_not_say_that_tax_is_left_out(title):
    assert offers(f"{title}\nItem;Price\nMug;5\n", "price") == [(5,)]


def test_a_column_may_say_for_each_row_whether_it_is_taxed():
    untaxed, taxed = offers("Artikel;Preis;Steuer\nMug;5;zzgl. MwSt.\nJug;6;inkl. MwSt.\n", "price")

    assert "without tax" in untaxed and taxed == (6,)


@pytest.mark.parametrize(
    "header", ["Item;Price GBP;Qty", "Item;Price € per kg;Qty", "Item;Qty;Price"]
)
def test_a_second_header_that_changes_the_prices_meaning_is_refused(header):
    with pytest.raises(FeedError, match="Line 3 is a header with other columns"):
        read(f"Item;Price EUR;Qty\nMug;5;1\n{header}\nJug;6;2\n")


def test_a_sections_own_header_is_only_a_bad_row():
    assert offers("Item;Price EUR\nMug;5\nJugs;Price (€)\nJug;6\n", "price")[::2] == [(5,), (6,)]


def test_a_sections_name_holds_until_the_next():
    data = "Item;Price\nMug;5\nREFURBISHED\nUrn;6\nOut of stock\nJug;7\nPans\nPan;8\n"

    assert offers(data, "condition", "availability")[::2] == [
        (None, None),
        ("refurbished", None),
        (None, "out_of_stock"),
        (None, None),
    ]


@pytest.mark.parametrize(
    ("column", "cell", "stock", "condition"),
    [
        ("Lieferzeit", "derzeit nicht lieferbar", "out_of_stock", None),
        ("Lieferzeit", "1-2 Tage", None, None),
        ("Notes", "Refurbished", None, "refurbished"),
        ("Notes", "Can be used outdoors", None, None),
        ("Notes", "Used", None, "used"),
        ("Notes", "Never used", None, None),
        ("Notes", "Gift wrap not available", None, None),
        ("Availability", "Available from 2 warehouses", "in_stock", None),
        ("Notes;Stock", "Discontinued;4", "in_stock", None),
        ("Availability", "0 Stück verfügbar", "out_of_stock", None),
        ("Availability", "3 Stück verfügbar", "in_stock", None),
        ("Availability", "Available from March", "preorder", None),
        ("Availability", "Disponible le 15/03", "preorder", None),
        ("Availability", "Available from stock", "in_stock", None),
        ("Availability", "In stock, ships from 2 depots", "in_stock", None),
    ],
)
def test_stock_and_condition_in_other_words_and_columns(column, cell, stock, condition):
    data = f"Item;Price;{column}\nMug;5;{cell}\n"

    assert offers(data, "availability", "condition") == [(stock, condition)]


@pytest.mark.parametrize(
    ("data", "looks_like"),
    [
        ("Item;Price;Info\nMug;5;Red\nJug;6;Blue\nUrn;7;Sold out\n", "stock"),
        ("Item;Price;Info\nMug;5;Red\nJug;6;Blue\nUrn;7;Refurbished\n", "a condition"),
        ("Item;Price;Promo price;Info\nMug;5;4;31.01.2020\n", "a sale's date"),
    ],
)
def test_an_ignored_column_that_may_change_the_winner_gets_a_warning(data, looks_like):
    warnings = read(data)[0].field_map.warnings

    assert warnings == [f"Ignored, though it looks like {looks_like}: 'Info'."]


def test_a_note_that_may_be_bad_news_gets_a_warning():
    (warning,) = read("Item;Price;Notes\nMug;5;Sold out until early May\n")[0].field_map.warnings

    assert warning.startswith("'Sold out until early May' in 'Notes' is not read")


def test_a_price_for_ten_is_not_the_price_of_one():
    for_ten, for_one = offers("Artikel;Menge ab;Preis\nMug;10;4\nMug;1;5\n", "price")

    assert "needs an order of 10" in for_ten and for_one == (5,)


def test_an_option_named_condition_is_the_condition():
    data = "Handle,Title,Option1 Name,Option1 Value,Variant Price\nu,Urn,Condition,New,9\n"

    assert offers(f"{data}u,,,Good,5\n", "condition") == [
        ("new",),
        "The condition 'Good' is not known.",
    ]


def test_magentos_further_store_views_are_no_offers():
    data = "sku,store_view_code,name,product_online,price\nA,,Mug,1,5\nA,de,Becher,,4\n"

    assert offers(data, "name") == [("Mug",)]
