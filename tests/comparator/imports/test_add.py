from datetime import timedelta
from decimal import Decimal

import pytest
from django.core.management import CommandError, call_command

from comparator.catalogue.models import Product
from comparator.shops.models import Shop
from tests.extraction.test_tables import workbook

pytestmark = pytest.mark.django_db


@pytest.fixture
def add(tmp_path, capsys):
    def run(kind, text):
        (tmp_path / "list.csv").write_text(text)
        call_command("add", kind, tmp_path / "list.csv")
        return capsys.readouterr().err

    return run


def test_shops_are_registered_with_their_options(add):
    add(
        "shops",
        "URL;Name;Max pages;Visit interval;Currency;Shipping flat;Tax rate\n"
        "Pots.example;Pots;2.000;12 Hours;eur;4,90;19 %\n",
    )

    shop = Shop.objects.get()
    assert (shop.url, shop.name, shop.max_pages) == ("https://pots.example/", "Pots", 2000)
    assert shop.visit_interval == timedelta(hours=12)
    assert (shop.currency, shop.shipping_flat, shop.tax_rate) == ("EUR", Decimal("4.9"), 19)


def test_bad_and_known_shops_are_reported_and_the_rest_registered(add):
    report = add(
        "shops",
        "url,depth,visit_interval\na.example\nno address\nb.example,900\nc.example,,2\na.example",
    )

    assert [line[:14] for line in report.splitlines()[:3]] == [
        "Line 3: 'no ad",
        "Line 4: depth:",
        "Line 5: Write ",
    ]
    assert "New shops: 1. Known already: 1." in report


def test_products_are_defined_once(add):
    report = add("products", "Name,EAN\nNorvik K200,\n,4006381333931\nnorvik k200,\nJug,124")

    assert Product.objects.filter(is_tracked=True).count() == 2
    assert "Line 5: '124' is not a GTIN" in report


def test_a_file_without_a_header_says_which_is_needed(add):
    with pytest.raises(CommandError, match="header row with the columns url"):
        add("shops", "a.example\nb.example")


def test_a_tax_rate_that_a_spreadsheet_kept_as_a_fraction_is_refused(add):
    report = add("shops", "url,tax_rate\na.example,0.19\nb.example,0.5%")

    assert "Line 2: Write the tax rate '0.19' in percent" in report
    assert Shop.objects.get().tax_rate == Decimal("0.5")


def test_a_gtin_whose_zeros_a_spreadsheet_dropped_is_read(add):
    add("products", "name,gtin\nJug,12345678905")

    assert Product.objects.get().gtin == "0012345678905"


@pytest.mark.parametrize(
    ("command", "rows"),
    [
        (["add", "shops"], [["url"], ["a.example"]]),
        (["add", "products"], [["name"], ["Norvik K200"]]),
        (["import_feed"], [["name", "price"], ["Mug", "£5"]]),
        (["attributes"], [["id", "name"], ["1", "Norvik K200"]]),
    ],
)
def test_the_sheets_that_are_not_read_are_named(command, rows, tmp_path, capsys):
    (tmp_path / "list.xlsx").write_bytes(workbook([["Notes"]], rows, rows[1:]))

    call_command(*command, tmp_path / "list.xlsx")

    assert "Only the sheet 'Sheet2' is read, and not 'Sheet1', 'Sheet3'." in capsys.readouterr().err
