"""Merchant feeds, shop endpoints and exports: bytes in, items and problems out."""

from extraction.feeds.formats import MAX_FEED_BYTES, open_feed, read_feed
from extraction.feeds.items import Context, Entries, FeedError, Item, Problem

__all__ = [
    "MAX_FEED_BYTES",
    "Context",
    "Entries",
    "FeedError",
    "Item",
    "Problem",
    "open_feed",
    "read_feed",
]
