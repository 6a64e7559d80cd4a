"""Each format, read back by a reader that did not write it."""

import codecs
import io
import json
from datetime import datetime
from decimal import Decimal
from xml.etree import ElementTree

import openpyxl
import pypdf
import pytest
from lxml import etree

from comparator.catalogue.models import Offer, ProductSummary
from comparator.reports.contents import KINDS
from comparator.reports.formats import FORMATS
from tests.comparator.reports.fetching import csv_rows, fetch
from tests.factories import make_offer, make_product, make_shop


def stored_totals():
    return dict(ProductSummary.objects.exclude(total=None).values_list("pk", "total"))


def sheet_of(content):
    return openpyxl.load_workbook(io.BytesIO(content)).worksheets[0]


def pdf_pages(content):
    return [page.extract_text() for page in pypdf.PdfReader(io.BytesIO(content)).pages]


@pytest.mark.parametrize("name", KINDS)
def test_every_report_previews_and_has_the_same_rows_in_every_format(client, market, name):
    wanted = {"history": {"product": market.kettle.pk}, "basket": {"items": market.kettle.pk}}
    filters = wanted.get(name, {})
    files = {ending: fetch(client, f"{name}.{ending}", **filters) for ending in FORMATS}
    count = len(csv_rows(client, name, **filters))
    xml = ElementTree.fromstring(files["xml"])

    assert count > 0
    assert len(json.loads(files["json"])["rows"]) == count
    assert len(xml.findall("row") + xml.findall("product/offer")) == count
    assert sheet_of(files["xlsx"]).max_row == count + 1
    assert str(KINDS[name].title) in pdf_pages(files["pdf"])[0]
    page = fetch(client, f"{name}/", **filters).decode()
    assert page.count("<tr>") == count + 1 and "<b>é" not in page


@pytest.mark.parametrize("name", [name for name in KINDS if name not in ("history", "basket")])
def test_an_empty_catalogue_gives_empty_reports(client, db, name):
    assert all(fetch(client, f"{name}.{ending}") for ending in FORMATS)
    assert b"Nothing to report" in fetch(client, f"{name}/")


def test_csv_opens_in_excel_and_runs_no_formula(client, market):
    rows = csv_rows(client, "cheapest")

    assert fetch(client, "cheapest.csv").startswith(codecs.BOM_UTF8)
    assert rows[0]["name"] == f"'{market.kettle.name}"
    assert {int(row["product"]): Decimal(row["total"]) for row in rows} == stored_totals()


def test_json_and_xml_hold_exact_amounts(client, market):
    rows = json.loads(fetch(client, "cheapest.json"))["rows"]
    elements = ElementTree.fromstring(fetch(client, "cheapest.xml"))

    assert {row["product"]: Decimal(row["total"]) for row in rows} == stored_totals()
    assert rows[0]["name"] == market.kettle.name
    assert {
        int(row.findtext("cell[@name='product']")): Decimal(row.findtext("cell[@name='total']"))
        for row in elements
    } == stored_totals()


def test_xlsx_has_real_numbers_dates_and_links_and_no_formula(client, market):
    make_offer(make_product("Z"), shop=make_shop("<r><t>broken</r>"))
    sheet = sheet_of(fetch(client, "cheapest.xlsx"))
    headings = [cell.value for cell in sheet[1]]
    rows = [dict(zip(headings, row, strict=True)) for row in sheet.iter_rows(min_row=2)]

    assert {r["Product number"].value: r["Total"].value for r in rows} == stored_totals()
    assert (rows[0]["Product"].value, rows[0]["Product"].data_type) == (market.kettle.name, "s")
    assert rows[0]["Url"].hyperlink.target == Offer.objects.get(price=20).url
    assert isinstance(rows[0]["Checked"].value, datetime)
    assert rows[2]["Cheapest shop"].value.strip() == "<r><t>broken</r>"
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", "A1:V4")


def test_the_matrix_marks_the_cheapest_in_xlsx(client, market):
    sheet = sheet_of(fetch(client, "matrix.xlsx"))

    assert [cell.value for cell in sheet[2] if cell.font.bold] == [21]


def test_pdf_prints_three_alphabets_and_repeats_its_header(client, market):
    for number in range(60):
        make_offer(make_product(f"Widget {number}"), shop=market.near)

    pages = pdf_pages(fetch(client, "cheapest.pdf"))

    assert market.kettle.name in pages[0] and "€1,305.00" in pages[0]
    assert "How often each shop is cheaper than all others" in pages[0]
    assert len(pages) > 1
    assert all("Runner-up" in page and f"Page {n}" in page for n, page in enumerate(pages, 1))


def test_the_catalogue_validates_against_its_schema(client, market):
    make_offer(make_product("Bell \x07 & <co>"), "10.00", currency="UAH")
    schema = etree.XMLSchema(etree.fromstring(fetch(client, "catalogue.xsd")))
    catalogue = etree.fromstring(fetch(client, "catalogue.xml"))

    schema.assertValid(catalogue)
    assert len(catalogue.findall("product/offer")) == Offer.objects.count()
    assert catalogue.xpath("product/offer[cheapest='true']/price/text()") == ["20.00", "1299.00"]
