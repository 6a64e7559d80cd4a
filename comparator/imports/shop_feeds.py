"""Reading a shop from its feed address, or from its open endpoint if it has one."""

import re
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

from django.utils import timezone

from comparator.catalogue.recording import Origin, retire
from comparator.imports.importing import FeedOutcome, import_entries, import_file
from comparator.imports.sellers import Sellers, site_name
from comparator.shops.models import Shop
from crawling.client import PoliteClient
from crawling.failures import Cause, FetchError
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
        outcome: FeedOutcome | None = import_address(
            shop.feed_url, shop, "", shop.allow_private, client
        )
    else:
        outcome = _read_endpoint(shop, client, home) if home else None
    if outcome and outcome.complete:
        _retire_vanished(shop)
    return outcome


def _retire_vanished(shop: Shop) -> None:
    """Offers that the feed has not listed for several visits, and no page has shown either."""
    unseen = shop.offers.current().filter(last_seen_at__lt=timezone.now() - shop.fresh_for)
    from_feed = unseen.filter(sources__price__origin=Origin.FEED.value)
    retire(shop, list(from_feed.values_list("key", flat=True)))


def _read_endpoint(shop: Shop, client: PoliteClient, home: Page) -> FeedOutcome | None:
    endpoint = _hinted_endpoint(client, home)
    if endpoint is None:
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
        body = _body(_download(url, allow_private, client))
    except (FeedError, FetchError) as error:
        return FeedOutcome(failure=str(error))
    return import_file(body, site_name(url), shop, currency, on_batch)


def _download(url: str, allow_private: bool, client: PoliteClient | None) -> Reply:
    """Feeds are often kept on another host, or redirect to one."""
    if client:
        try:
            return client.fetch(url, max_bytes=MAX_FEED_BYTES, whole_site=True)
        except FetchError as error:
            if error.cause != Cause.OUTSIDE:
                raise
    delay = client.pace.delay if client else 0
    with Roamer(delay, url if allow_private else None, DOWNLOAD_SECONDS) as roamer:
        return roamer.fetch(url, max_bytes=MAX_FEED_BYTES)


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
