"""Finding Shopify's or WooCommerce's open endpoint, and reading all its pages."""

import re
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit

from crawling.addresses import origin_of
from crawling.failures import FetchError
from crawling.fetcher import Reply
from crawling.passwords import hide_passwords
from extraction.feeds import FeedError
from extraction.feeds.formats import SHOPIFY, WOOCOMMERCE, parse_products
from extraction.feeds.woocommerce import with_variations
from extraction.page import Page

# Shopify answers 400 past product 25,000.
MAX_PAGES = {SHOPIFY: 100, WOOCOMMERCE: 1000}

_PAGE_SIZES = {SHOPIFY: {"limit": "250"}, WOOCOMMERCE: {"per_page": "100"}}
_SHOPIFY_HINT = re.compile(r"cdn\.shopify\.com|/cdn/shop/|Shopify\.shop\b")
_SHOPIFY_CURRENCY = re.compile(r"""Shopify\.currency\s*=\s*\{\s*"active"\s*:\s*"([A-Z]{3})""")
_SHOPIFY_ROOT = re.compile(r"""Shopify\.routes\.root\s*=\s*["'](\\?/[\w-]+\\?/)["']""")

Fetch = Callable[[str], Reply]


def hinted_endpoint(home: Page) -> tuple[str, str] | None:
    """The engine that a start page shows, and its endpoint's URL."""
    if _SHOPIFY_HINT.search(home.html):
        # A market's prices, in the page's currency, are under that market's folder.
        root = _SHOPIFY_ROOT.search(home.scripts)
        folder = root[1].replace("\\", "") if root else "/"
        return SHOPIFY, f"{origin_of(home.url)}{folder}products.json"
    roots = home.root.xpath("//link[@rel='https://api.w.org/']/@href")
    if roots and "woocommerce" in home.html.lower() and (api := home.absolute(roots[0])):
        return WOOCOMMERCE, f"{api.rstrip('/')}/wc/store/v1/products"
    return None


def shopify_currency(home: Page) -> str:
    stated = _SHOPIFY_CURRENCY.search(home.scripts)
    return stated[1] if stated else ""


def shopify_root(endpoint: str) -> str:
    """The start page of the market that this endpoint belongs to."""
    return urljoin(endpoint, re.sub(r"(collections/[^/]+/)?[^/]*$", "", urlsplit(endpoint).path))


def endpoint_pages(engine: str, url: str, fetch: Fetch) -> Iterator[list[Any]]:
    """Lists of products, from the first page to the last. Raises FeedError or FetchError."""
    variable: list[Any] = []
    for products in _pages(engine, url, fetch):
        variable += filter(_has_variations, products)
        if plain := [product for product in products if not _has_variations(product)]:
            yield plain
    if variable:
        listed = with_variations(variable, _variations(url, fetch))
        yield from (listed[start : start + 100] for start in range(0, len(listed), 100))


def _has_variations(product: Any) -> bool:
    return isinstance(product, dict) and product.get("type") == "variable"


def _variations(url: str, fetch: Fetch) -> list[Any]:
    """Older shops refuse this request. Their products stay, at their "from" prices."""
    pages = _pages(WOOCOMMERCE, _with_parameters(url, type="variation"), fetch)
    try:
        first = next(pages, [])
    except (FeedError, FetchError) as error:
        if isinstance(error, ServerBusy) or (isinstance(error, FetchError) and error.may_pass):
            raise
        return []
    return first + [variation for page in pages for variation in page]


def _pages(engine: str, url: str, fetch: Fetch) -> Iterator[list[Any]]:
    previous = None
    for number in range(1, MAX_PAGES[engine] + 1):
        reply = fetch(_with_parameters(url, **_PAGE_SIZES[engine], page=str(number)))
        products = parse_products(body_of(reply))
        last = reply.headers.get("X-WP-TotalPages", "")
        if products == previous and last.isdecimal():
            raise FeedError(f"The endpoint gave page {number - 1} again as page {number}.")
        if not products or products == previous:  # a saved copy ignores the page number
            return
        yield products
        if last == str(number):
            return
        previous = products
    raise FeedError(f"The endpoint has more than {MAX_PAGES[engine]:,} pages.")


def _with_parameters(url: str, **added: str) -> str:
    parts = urlsplit(url)
    kept = [pair for pair in parse_qsl(parts.query, keep_blank_values=True) if pair[0] not in added]
    return parts._replace(query=urlencode([*kept, *added.items()], safe="/,")).geturl()


class ServerBusy(FeedError):
    """The same request may succeed later."""


def body_of(reply: Reply) -> bytes:
    if reply.ok:
        return reply.body
    message = f"{hide_passwords(reply.url)} answered {reply.status_text}."
    if reply.status == 401:
        message += " Give its login in the address, as https://user:password@host/feed."
    raise (ServerBusy if reply.is_overloaded else FeedError)(message)
