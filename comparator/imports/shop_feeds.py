"""Reading a shop from its feed address, or from its open endpoint if it has one."""

import re
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

from django.utils import timezone

from comparator.imports.importing import FeedOutcome, import_entries, import_file
from comparator.imports.sellers import Sellers, site_name
from comparator.shops.models import Shop
from crawling.client import PoliteClient
from crawling.failures import FetchError
from crawling.fetcher import Reply
from crawling.roaming import Roamer
from extraction.feeds import MAX_FEED_BYTES, Context, Entries, FeedError
from extraction.feeds.formats import MAX_JSON_BYTES, parse_products, read_products
from extraction.page import Page

DOWNLOAD_SECONDS = 240.0
MAX_ENDPOINT_PAGES = 100  # Shopify answers 400 past product 25,000

_SHOPIFY_HINT = re.compile(r"cdn\.shopify\.com|/cdn/shop/|Shopify\.shop\b")
_SHOPIFY_CURRENCY = re.compile(r"""Shopify\.currency\s*=\s*\{\s*"active"\s*:\s*"([A-Z]{3})""")


def read_shop_feed(shop: Shop, client: PoliteClient, home: Page | None) -> FeedOutcome | None:
    """Record the offers, or give None if the shop has no feed. Call `settle` afterwards."""
    if shop.feed_url:
        own = client if client.scope.same_site(shop.feed_url) else None
        return import_address(shop.feed_url, shop, allow_private=shop.allow_private, client=own)
    endpoint = _hinted_endpoint(client, home) if home else None
    if home is None or endpoint is None:
        return None
    pages = _endpoint_pages(client, endpoint)
    try:
        first = next(pages)
    except (FeedError, FetchError, StopIteration):
        return None
    stated = _SHOPIFY_CURRENCY.search(home.scripts)
    context = Context(timezone.now(), stated[1] if stated else shop.currency or None)
    return import_entries(_entries(chain([first], pages), context), Sellers(shop, shop.name))


def import_address(
    url: str,
    shop: Shop | str | None = None,
    currency: str = "",
    allow_private: bool = False,
    client: PoliteClient | None = None,
    on_batch: Callable[[], object] = lambda: None,
) -> FeedOutcome:
    """Download a feed, through the shop's own client if given, and record its offers."""
    try:
        if client:
            reply = client.fetch(url, max_bytes=MAX_FEED_BYTES, whole_site=True)
        else:
            with Roamer(0, url if allow_private else None, DOWNLOAD_SECONDS) as roamer:
                reply = roamer.fetch(url, max_bytes=MAX_FEED_BYTES)
        body = _body(reply)
    except (FeedError, FetchError) as error:
        return FeedOutcome(failure=str(error))
    return import_file(body, site_name(url), shop, currency, on_batch)


def _hinted_endpoint(client: PoliteClient, home: Page) -> str | None:
    """The endpoint's address, up to its page number."""
    if _SHOPIFY_HINT.search(home.html):
        return f"{client.scope.origin}/products.json?limit=250&page="
    roots = home.root.xpath("//link[@rel='https://api.w.org/']/@href")
    if roots and "woocommerce" in home.html.lower() and (root := home.absolute(roots[0])):
        mark = "&" if "?" in root else "?"
        return f"{root.rstrip('/')}/wc/store/v1/products{mark}per_page=100&page="
    return None


def _endpoint_pages(client: PoliteClient, endpoint: str) -> Iterator[list[Any]]:
    previous = None
    for number in range(1, MAX_ENDPOINT_PAGES + 1):
        reply = client.fetch(f"{endpoint}{number}", max_bytes=MAX_JSON_BYTES)
        products = parse_products(_body(reply))
        if not products or products == previous:  # a cache may ignore the page number
            return
        yield products
        if reply.headers.get("X-WP-TotalPages") == str(number):
            return
        previous = products
    raise FeedError(f"Only the endpoint's first {MAX_ENDPOINT_PAGES} pages were read.")


def _entries(pages: Iterator[list[Any]], context: Context) -> Entries:
    number = 1
    for products in pages:
        yield from read_products(products, context, number)
        number += len(products)


def _body(reply: Reply) -> bytes:
    if not reply.ok:
        raise FeedError(f"{reply.url} answered {reply.status_text}.")
    return reply.body
