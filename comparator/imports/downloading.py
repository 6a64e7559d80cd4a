"""Downloading all of a feed that an admin named, whether it is one file or many pages."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import urljoin

from requests.utils import parse_header_links

from comparator.imports.endpoints import (
    Fetch,
    body_of,
    endpoint_pages,
    shopify_currency,
    shopify_root,
)
from crawling.addresses import origin_of
from crawling.downloads import Downloader
from crawling.failures import FetchError
from crawling.fetcher import Reply
from extraction.feeds import MAX_FEED_BYTES, FeedError
from extraction.feeds.formats import SHOPIFY, endpoint_of
from extraction.feeds.json_records import parse_json
from extraction.feeds.vocabulary import squash
from extraction.page import PageRefused

MAX_LINKED_PAGES = 1000

_NEXT_NAMES = ("next", "nexturl", "nextpage", "nextpageurl", "nextlink", "odatanextlink")
# The flags come first, since some APIs give a cursor on their last page too.
_MORE_NAMES = ("hasmore", "hasnext", "hasnextpage", "nextcursor", "nextpagetoken")
_PAGING_NAMES = ("links", "meta", "paging", "pagination", "pageinfo")


def download_feed(url: str, allow_private: bool, delay: float = 0.0) -> bytes:
    """The file, or an endpoint's pages as JSON Lines. Raises FeedError or FetchError."""
    with Downloader(url, allow_private, delay) as downloader:
        fetch = partial(downloader.fetch, max_bytes=MAX_FEED_BYTES)
        reply = fetch(downloader.url)
        body = body_of(reply)
        try:
            document = parse_json(body) if body.lstrip()[:1] in (b"{", b"[") else None
        except FeedError:  # such as JSON Lines; the feed's reader names any real fault
            document = None
        if engine := endpoint_of(document):
            shared = _shopify_facts(reply.url, fetch) if engine == SHOPIFY else {}
            pages = endpoint_pages(engine, reply.url, fetch)
            return _as_lines(_dumped({"products": page} | shared) for page in pages)
        if document and _next_url(reply, document):
            return _as_lines(_linked_pages(reply, document, fetch))
        return body


def _shopify_facts(endpoint: str, fetch: Fetch) -> dict[str, str]:
    root, currency = shopify_root(endpoint), ""
    with suppress(FetchError, PageRefused):
        currency = shopify_currency(fetch(root).page())
    return {"root": root, "currency": currency}


def _linked_pages(reply: Reply, document: Any, fetch: Fetch) -> Iterator[bytes]:
    origin, seen = origin_of(reply.url), {reply.url}
    yield reply.body
    while url := _next_url(reply, document):
        if url in seen or len(seen) >= MAX_LINKED_PAGES or origin_of(url) != origin:
            raise FeedError("The feed's pages do not come to an end on its own site.")
        seen.add(url)
        reply = fetch(url)
        document = parse_json(body_of(reply))
        yield reply.body


def _next_url(reply: Reply, document: Any) -> str | None:
    """From the `Link` header, or from where APIs usually put it."""
    links = parse_header_links(reply.headers.get("Link", ""))
    found: list[Any] = [link["url"] for link in links if link.get("rel") == "next"]
    entries = document.items() if isinstance(document, dict) else ()
    holders = [document, *(value for name, value in entries if squash(name) in _PAGING_NAMES)]
    said = [(squash(n), v) for each in holders if isinstance(each, dict) for n, v in each.items()]
    values = (value for name, value in said if name in _NEXT_NAMES)
    found += (value.get("href") if isinstance(value, dict) else value for value in values)
    following = next(filter(None, found), None)
    has_more = next((value for each in _MORE_NAMES for name, value in said if name == each), False)
    if following is None and not has_more:
        return None
    if not (isinstance(following, str) and following.startswith(("http", "/", "?"))):
        raise FeedError("The feed has more pages, but does not give their addresses.")
    try:
        return urljoin(reply.url, following)
    except ValueError as error:
        raise FeedError("The address of the feed's next page is not a web address.") from error


def _dumped(document: Any) -> bytes:
    return json.dumps(document).encode()


def _as_lines(documents: Iterable[bytes]) -> bytes:
    lines = bytearray()
    for document in documents:
        lines += b" ".join(document.splitlines()) + b"\n"  # no JSON string holds a raw line break
        if len(lines) > MAX_FEED_BYTES:
            raise FeedError(f"The feed is larger than the limit of {MAX_FEED_BYTES:,} bytes.")
    return bytes(lines)
