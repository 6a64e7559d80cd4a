"""Telling a feed's format from its content, since names and content types are often wrong."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from w3lib.encoding import read_bom

from extraction.currencies import read_currency
from extraction.feeds import shopify, woocommerce
from extraction.feeds.archives import unpacked
from extraction.feeds.items import BadRow, Context, Entries, FeedError, Item, Problem
from extraction.feeds.json_records import documents, json_records, parse_json
from extraction.feeds.mapping import FieldMap
from extraction.feeds.offers import OfferReader
from extraction.feeds.table_records import table_records
from extraction.feeds.xml_records import xml_records
from extraction.tables import MAX_TABLE_BYTES, TableError

MAX_FEED_BYTES = MAX_TABLE_BYTES
SHOPIFY, WOOCOMMERCE = "Shopify's endpoint", "WooCommerce's Store API"

_SAVED = ("root", "currency")
_WEB_PAGE = re.compile(r"<!doctype html|<html", re.IGNORECASE)
_JSON = re.compile(r'\{\s*["}]|\[\s*[{\]]')


@dataclass
class Feed:
    """An opened feed. `unknown_words` and the mapping's warnings grow as `entries` is read."""

    format: str
    entries: Entries
    field_map: FieldMap | None = None  # an endpoint's fields are fixed
    unknown_words: Counter[tuple[str, str]] = field(default_factory=Counter)  # rows by field, word
    skipped: Counter[str] = field(default_factory=Counter)  # rows that are no offers, by reason


def read_feed(data: bytes, context: Context) -> Entries:
    """Raises FeedError, perhaps after some entries, if the file or its rest cannot be read."""
    yield from open_feed(data, context).entries


def open_feed(data: bytes, context: Context) -> Feed:
    """Raises FeedError, as its entries may. A fault in the mapping is raised only by those."""
    data = unpacked(data, MAX_FEED_BYTES)
    start = data[:1000].decode(read_bom(data)[0] or "utf-8", "ignore").lstrip("\ufeff").lstrip()
    if _WEB_PAGE.match(start):
        raise FeedError("This is a web page, not a feed.")
    if start.startswith("<"):
        source = xml_records(data, context)
    elif not _JSON.match(start):
        with _as_feed_error():
            source = table_records(data, context)
    elif engine := endpoint_of(next(documents(data))):
        return Feed(engine, _endpoint_entries(data, context))
    else:
        source = json_records(data, context)
    reader = OfferReader(source, context)
    name = ": ".join(filter(None, [source.field_map.format.name, source.kind]))
    return Feed(name, _entries(reader), source.field_map, reader.states.unknown, reader.skipped)


def _entries(reader: OfferReader) -> Entries:
    with _as_feed_error():
        yield from reader.entries()


@contextmanager
def _as_feed_error() -> Iterator[None]:
    try:
        yield
    except TableError as error:
        raise FeedError(str(error)) from error


def endpoint_of(document: Any) -> str:
    """Which shop software's endpoint gave this JSON, if any did."""
    products = document.get("products") if isinstance(document, dict) else document
    for product in products[:20] if isinstance(products, list) else ():
        if isinstance(product, dict) and product.keys() >= {"variants", "handle"}:
            return SHOPIFY
        prices = product.get("prices") if isinstance(product, dict) else None
        if isinstance(prices, dict) and "currency_minor_unit" in prices:
            return WOOCOMMERCE
    return ""


def parse_products(data: bytes) -> list[Any]:
    """The products in one reply of Shopify's or WooCommerce's endpoint."""
    return _products_in(parse_json(data))


def _products_in(document: Any) -> list[Any]:
    products = document.get("products") if isinstance(document, dict) else document
    if not isinstance(products, list):
        raise FeedError("The JSON is not a Shopify or WooCommerce list of products.")
    return products


def _endpoint_entries(data: bytes, context: Context) -> Entries:
    """Beside its products, a saved page may have the shop's `root` URL and its `currency`."""
    first = next(documents(data))
    root, currency = (str(first.get(n) or "") if isinstance(first, dict) else "" for n in _SAVED)
    context = replace(context, currency=read_currency(currency) or context.currency)
    return read_pages(map(_products_in, documents(data)), context, root)


def read_pages(pages: Iterator[list[Any]], context: Context, root: str = "") -> Entries:
    """Shopify's URLs are relative. `root` is the start page of the shop, or of its market."""
    number = 1
    for products in pages:
        for entry in read_products(products, context, number):
            if isinstance(entry, Item) and root and (entry.reading.url or "").startswith("/"):
                reading, start = entry.reading, root.rstrip("/")
                reading.url = f"{start}{reading.url}"
                reading.page_url = reading.page_url and f"{start}{reading.page_url}"
            yield entry
        number += len(products)


def read_products(products: list[Any], context: Context, first_number: int = 1) -> Entries:
    for number, product in enumerate(products, start=first_number):
        place = f"product {number}"
        try:
            read = shopify.read_product if "variants" in product else woocommerce.read_product
            yield from read(product, place, context)
        except BadRow as error:
            yield Problem(place, str(error))
        except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError):
            yield Problem(place, "It lacks the fields of a Shopify or WooCommerce product.")
