"""Telling a product's page from a listing, a home page, a "not found" page and the rest."""

import re
from urllib.parse import urlsplit

from extraction.money import Amount
from extraction.reading.buttons import BuyButton
from extraction.reading.claims import Claim, Markup
from extraction.reading.layout import Layout
from extraction.reading.names import likeness
from extraction.reading.title import title_parts
from extraction.values import PageKind, Reading
from extraction.words import exact_labels, labels

_HOME_PATH = re.compile(r"(?:/[a-z]{2}(?:[-_][a-z]{2})?)?/?(?:(?:index|home|default)(?:\.\w+)?)?")
_TRACKING = re.compile(r"(?:^|&)(?:utm_\w+|gclid|fbclid|ref|lang)=[^&]*")
_ARTICLE_TYPES = frozenset(["article", "blogposting", "newsarticle"])
_LISTING_TYPES = frozenset(["collectionpage", "searchresultspage"])
_LEAST_PRODUCT_EVIDENCE = 3.0
_REACH = 600


def is_home_address(address: str | None) -> bool:
    try:
        parts = urlsplit((address or "").lower())
    except ValueError:
        return False
    has_query = bool(_TRACKING.sub("", parts.query))
    return bool(parts.netloc and not has_query and _HOME_PATH.fullmatch(parts.path))


def page_kind(
    layout: Layout,
    markup: Markup,
    claims: list[Claim],
    button: BuyButton | None,
    amounts: list[Amount],
    reading: Reading,
) -> PageKind:
    """`reading` is what the page says if it is a product's."""
    page = layout.page
    teasers = sum("card" in layout.zones_at(amount.start) for amount in amounts[:40])
    is_described = any(
        claim.reading.name
        and likeness(claim.reading.name, layout.name or page.title) > 0.5
        and not (claim.is_aggregate and teasers > 4 and button is None)
        for claim in claims
    )
    is_on_sale = button is not None and reading.price is not None
    if not (is_described and is_on_sale):
        if _says_not_found(layout, is_described or is_on_sale):
            return PageKind.NOT_FOUND
        if is_home_address(page.url) or (is_home_address(page.canonical) and not is_described):
            return PageKind.HOME
    evidence = _product_evidence(layout, claims, button, reading) + 2.5 * is_described
    evidence -= _other_evidence(layout, markup, teasers, button)
    if reading.name and evidence >= _LEAST_PRODUCT_EVIDENCE:
        return PageKind.PRODUCT
    return PageKind.LISTING if _lists_products(layout, amounts) else PageKind.OTHER


def _says_not_found(layout: Layout, seems_product: bool) -> bool:
    headings = [
        layout.flow.text_of(heading, 100) for heading in layout.page.root.findall(".//h1")[:3]
    ]
    for heading in [*title_parts(layout.page), *headings]:
        # "404" is also part of many a model's name.
        is_code = "not_found" in exact_labels(heading)
        if is_code or (not seems_product and "not_found" in labels(heading.replace("404", ""))):
            return True
    return not seems_product and any(
        "not_found" in labels(line) and layout.is_own(position)
        for position, line in layout.lines(layout.title_end, layout.title_end + 100)
    )


def _product_evidence(
    layout: Layout, claims: list[Claim], button: BuyButton | None, reading: Reading
) -> float:
    page = layout.page
    stock = reading.sources.get("availability")
    near_title = layout.lines(layout.title_end, layout.title_end + _REACH)
    signs = [
        (2.0, reading.price is not None),
        (1.0, reading.price is not None and reading.sources["price"].confidence > 0.9),
        (1.5, button is not None),
        (1.0, any(claim.reading.price for claim in claims)),
        (
            1.0,
            any(
                claim.source == "opengraph"
                and page.meta.get("og:type", "").lower()
                in ("product", "og:product", "product.item")
                for claim in claims
            ),
        ),
        (1.5, stock is not None and stock.source != "button"),
        (1.5, reading.price is None and reading.availability == "out_of_stock"),
        (1.0, bool(reading.sku or reading.gtin or reading.mpn)),
        (
            3.0,
            reading.price is None
            and any(
                "on_request" in labels(line) and len(line) < 50 and layout.is_own(position)
                for position, line in near_title
            ),
        ),
    ]
    return sum(weight for weight, holds in signs if holds)


def _other_evidence(
    layout: Layout, markup: Markup, teasers: int, button: BuyButton | None
) -> float:
    near_title = layout.lines(layout.title_start - 1, layout.title_end + _REACH // 2)
    is_article = bool(markup.page_types & _ARTICLE_TYPES)
    signs = [
        (
            2.0,
            any("listing" in labels(line) for _, line in near_title if len(line) < 80)
            and teasers > 0,
        ),
        (1.0, teasers > 4 and button is None),
        (2.0, bool(markup.page_types & _LISTING_TYPES) and button is None),
        (2.0, is_article and button is None),
        (3.0, bool(exact_labels(layout.name) & {"shipping", "basket", "home"})),
        (2.0, layout.title is None),
    ]
    return sum(weight for weight, holds in signs if holds)


def _lists_products(layout: Layout, amounts: list[Amount]) -> bool:
    """Whether the page's main part has teasers, and not just its side bar."""
    for amount in amounts[:200]:
        zones = layout.zones_at(amount.start)
        if "card" in zones and zones.isdisjoint(("frame", "aside", "hidden")):
            return True
    return False
