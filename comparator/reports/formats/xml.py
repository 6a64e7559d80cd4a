"""XML: any report as rows of cells, and the catalogue as catalogue.xsd describes it."""

import re
from collections.abc import Iterable, Iterator
from importlib.resources import files
from itertools import groupby

from lxml import etree

from comparator.core.batches import batched
from comparator.reports.table import Cell, Report, Row, as_text

CATALOGUE_VERSION = "1"
ELEMENTS_PER_CHUNK = 200
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
PRODUCT_PARTS = ("name", "brand", "gtin", "category")
OFFER_PARTS = (
    "shop", "title", "url", "price", "price_is_from", "shipping", "currency", "condition",
    "availability", "cheapest", "not_ranked", "checked_at",
)  # fmt: skip
# Version 1 has a closed list of reasons for not ranking an offer.
NEAREST_REASONS = {"missing": "stale", "from_price": "no_price"}


def catalogue_schema() -> bytes:
    return files("comparator.reports.formats").joinpath("catalogue.xsd").read_bytes()


def write_xml(report: Report) -> Iterator[bytes]:
    if report.name == "catalogue":
        root, about = "catalogue", f'version="{CATALOGUE_VERSION}"'
        groups = groupby(report.table.rows, key=lambda row: row["product"])
        elements = (_product(list(offers)) for _, offers in groups)
    else:
        root, about = "report", f'name="{report.name}"'
        keys = [column.key for column in report.table.columns]
        elements = (_row(row, keys) for row in report.table.rows)
    yield b'<?xml version="1.0" encoding="UTF-8"?>\n'
    yield f'<{root} {about} made_at="{as_text(report.made_at)}">\n'.encode()
    for chunk in batched(elements, ELEMENTS_PER_CHUNK):
        yield b"".join(etree.tostring(e, encoding="utf-8", pretty_print=True) for e in chunk)
    yield f"</{root}>\n".encode()


def _row(row: Row, keys: list[str]) -> etree._Element:
    element = etree.Element("row")
    for key in keys:
        etree.SubElement(element, "cell", name=_text(key)).text = _text(row.get(key))
    return element


def _product(offers: list[Row]) -> etree._Element:
    product = etree.Element("product", id=_text(offers[0]["product"]))
    _add_parts(product, offers[0], PRODUCT_PARTS)
    for offer in offers:
        reason = NEAREST_REASONS.get(str(offer["not_ranked"]), offer["not_ranked"])
        _add_parts(etree.SubElement(product, "offer"), {**offer, "not_ranked": reason}, OFFER_PARTS)
    return product


def _add_parts(parent: etree._Element, row: Row, keys: Iterable[str]) -> None:
    for key in keys:
        if text := _text(row[key]):
            etree.SubElement(parent, key).text = text


def _text(cell: Cell) -> str:
    return NOT_XML.sub(" ", as_text(cell))
