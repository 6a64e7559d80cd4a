"""Reading a shop at a visit: from its feed address, or from its open endpoint if it has one."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial
from typing import Any

from django.utils import timezone

from comparator.catalogue.recording import Origin, retire
from comparator.catalogue.variants import retire_unlisted_variants
from comparator.imports.downloading import download_feed
from comparator.imports.endpoints import (
    endpoint_pages,
    hinted_endpoint,
    shopify_currency,
    shopify_root,
)
from comparator.imports.importing import Order, import_entries, import_file
from comparator.imports.outcomes import FeedOutcome
from comparator.imports.sellers import Sellers
from comparator.shops.models import Shop
from crawling.client import PoliteClient
from crawling.downloads import MAX_WAITS
from crawling.failures import FetchError
from crawling.fetcher import Reply
from extraction.feeds import Context, FeedError
from extraction.feeds.formats import read_pages
from extraction.feeds.json_records import MAX_JSON_BYTES
from extraction.page import Page


def read_shop_feed(shop: Shop, client: PoliteClient, home: Page | None) -> FeedOutcome | None:
    """Record the offers, or give None if the shop has no feed. Call `settle` afterwards."""
    started_at = timezone.now()
    if shop.feed_url:
        outcome: FeedOutcome | None = _read_feed_url(shop)
    else:
        outcome = _read_endpoint(shop, client, home) if home else None
    if outcome and outcome.complete:
        for listed in outcome.shops:
            _retire_vanished(listed, started_at, has_bad_rows=outcome.problems.count > 0)
    return outcome


def _retire_vanished(shop: Shop, started_at: datetime, has_bad_rows: bool) -> None:
    """Offers that the feed has not listed for several visits, and no page has shown either."""
    if not has_bad_rows:
        retire_unlisted_variants(shop, started_at)
    unseen = shop.offers.current().filter(last_seen_at__lt=timezone.now() - shop.fresh_for)
    from_feed = unseen.filter(sources__price__origin=Origin.FEED.value)
    retire(shop, list(from_feed.values_list("key", flat=True)))


def _read_feed_url(shop: Shop) -> FeedOutcome:
    try:
        data = download_feed(shop.feed_url, shop.allow_private, shop.delay)
    except (FeedError, FetchError) as error:
        return FeedOutcome(failure=str(error))
    return import_file(data, shop.name, Order(shop, url=shop.feed_url, is_complete=None))


def _read_endpoint(shop: Shop, client: PoliteClient, home: Page) -> FeedOutcome | None:
    """This is part of a crawl, so its pages count one by one, as any other pages do."""
    if not (hinted := hinted_endpoint(home)):
        return None
    engine, url = hinted
    failures = []

    def pages() -> Iterator[list[Any]]:
        try:
            yield from endpoint_pages(engine, url, partial(_fetch_patiently, client))
        except (FeedError, FetchError) as error:
            failures.append(str(error))

    context = Context(timezone.now(), shopify_currency(home) or shop.currency or None)
    entries = read_pages(pages(), context, shopify_root(url))
    outcome = import_entries(entries, Sellers(shop, shop.name))
    if not (outcome.offers or outcome.problems.count):
        return None
    outcome.failure = "".join(failures) or outcome.failure
    return outcome


def _fetch_patiently(client: PoliteClient, url: str) -> Reply:
    """The client waits as long as a 429 asks, or raises FetchError if that is too long."""
    for _ in range(MAX_WAITS + 1):
        if (reply := client.fetch(url, max_bytes=MAX_JSON_BYTES)).status != 429:
            break
    return reply
