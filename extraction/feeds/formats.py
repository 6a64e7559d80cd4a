"""Telling a feed's format from its content, since names and content types are often wrong."""

import gzip
import io
import json
import re
import zlib
from typing import Any

from w3lib.encoding import read_bom

from extraction.feeds import merchant, shopify, woocommerce
from extraction.feeds.items import BadRow, Context, Entries, FeedError, Problem
from extraction.feeds.merchant_xml import read_merchant_xml
from extraction.tables import MAX_TABLE_BYTES, TableError, open_table

MAX_FEED_BYTES = MAX_TABLE_BYTES
MAX_JSON_BYTES = 30_000_000  # JSON alone is parsed whole

_GZIP = b"\x1f\x8b"
_WEB_PAGE = re.compile(r"<!doctype html|<html", re.IGNORECASE)
_JSON = re.compile(r'\{\s*["}]|\[\s*[{\]]')


def read_feed(data: bytes, context: Context) -> Entries:
    """Raises FeedError, perhaps after some entries, if the file or its rest cannot be read."""
    if data.startswith(_GZIP):
        data = _unpack(data)
    if len(data) > MAX_FEED_BYTES:
        raise FeedError(f"The feed is larger than the limit of {MAX_FEED_BYTES:,} bytes.")
    start = data[:1000].decode(read_bom(data)[0] or "utf-8", "ignore").lstrip("\ufeff").lstrip()
    if _WEB_PAGE.match(start):
        raise FeedError("This is a web page, not a feed.")
    if start.startswith("<"):
        yield from read_merchant_xml(data, context)
    elif _JSON.match(start):
        yield from read_products(parse_products(data), context)
    else:
        yield from _read_table(data, context)


def parse_products(data: bytes) -> list[Any]:
    """The products in one reply of Shopify's or WooCommerce's endpoint."""
    if len(data) > MAX_JSON_BYTES:
        raise FeedError(f"The JSON is larger than the limit of {MAX_JSON_BYTES:,} bytes.")
    try:
        parsed = json.loads(data, parse_float=str)
    except RecursionError as error:
        raise FeedError("The JSON is nested too deeply.") from error
    except ValueError as error:
        raise FeedError(f"The JSON is broken: {error}.") from error
    products = parsed.get("products") if isinstance(parsed, dict) else parsed
    if not isinstance(products, list):
        raise FeedError("The JSON is not a Shopify or WooCommerce list of products.")
    return products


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


def _read_table(data: bytes, context: Context) -> Entries:
    try:
        table = open_table(data, *merchant.HEADERS, *shopify.HEADERS, *woocommerce.HEADERS)
        columns = set(table.columns)
        if any(columns.issuperset(header) for header in shopify.HEADERS):
            yield from shopify.read_export(table, context)
        elif "regular_price" in columns and "price" not in columns:
            yield from woocommerce.read_export(table, context)
        else:
            yield from merchant.read_merchant_table(table, context)
    except TableError as error:
        raise FeedError(str(error)) from error


def _unpack(data: bytes) -> bytes:
    try:
        return gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_FEED_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise FeedError("The gzip file is damaged or cut short.") from error
