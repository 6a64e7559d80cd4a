"""Telling a product's page from a listing, a home page, a "not found" page and the rest."""

import re
from itertools import islice
from urllib.parse import unquote, urlsplit

from extraction.reading.layout import Layout
from extraction.reading.names import likeness
from extraction.reading.title import leads_away, title_parts
from extraction.reading.witnesses import Witnesses
from extraction.values import Availability, PageKind, Reading
from extraction.words import exact_labels, fold, labels, read_availability
from extraction.words.vocabulary import unlisted_words

_HOME_PATH = re.compile(r"(?:/[a-z]{2}(?:[-_][a-z]{2})?)?/?(?:(?:index|home|default)(?:\.\w+)?)?")
_TRACKING = re.compile(r"(?:^|&)(?:utm_\w+|gclid|fbclid|ref|lang)=[^&]*")
_NAME_WORD = re.compile(r"\b\w{3,5}")  # the start is enough, as addresses shorten and inflect
_SLUG = re.compile(r"[^\W_]+(?:[-_][^\W_]+)+(?:\.html?)?")
_COUNT = re.compile(r"\(?\d{2,6}\s([^\d()]{4,25})\)?")
_ARTICLE_TYPES = frozenset(["article", "blogposting", "newsarticle"])
_LISTING_TYPES = frozenset(["collectionpage", "searchresultspage"])
_LEAST_PRODUCT_EVIDENCE = 3.0
_REACH = 600
_LONGEST_LABEL = 50
_FAR = 3_000
_MOST_AMOUNTS = 60


def page_kind(seen: Witnesses, reading: Reading, price_position: int | None) -> PageKind:
    """`reading` is what the page says if it is a product's."""
    layout, page = seen.layout, seen.layout.page
    is_described = any(
        claim.reading.name
        and likeness(claim.reading.name, layout.name or page.title) > 0.5
        # Category pages pose as one product with many offers, to get stars in search results.
        and not (claim.is_aggregate and seen.button is None and _opens_with_teasers(seen))
        for claim in seen.claims
    )
    is_on_sale = seen.button is not None and reading.price is not None
    if _says_not_found(layout, reading, is_described, is_on_sale):
        return PageKind.NOT_FOUND
    # Some shops give every page the home page's canonical address.
    is_titled = (is_described or reading.sku) and likeness(reading.name or "", page.title) > 0.6
    if not (is_titled and is_on_sale) and _says_home(layout, bool(is_titled)):
        return PageKind.HOME
    if _is_titled_by_teaser(seen, is_described):
        return PageKind.LISTING
    evidence = 2.5 * is_described + _product_evidence(seen, reading, price_position)
    if reading.name and evidence >= _LEAST_PRODUCT_EVIDENCE:
        evidence -= _other_evidence(seen, reading, price_position)
        if evidence >= _LEAST_PRODUCT_EVIDENCE:
            is_featured = _is_only_featured(seen, reading.name, price_position)
            return PageKind.HOME if is_featured else PageKind.PRODUCT
    has_own_offer = is_described or reading.price is not None or seen.button is not None
    return PageKind.LISTING if _has_teasers(seen, has_own_offer) else PageKind.OTHER


def _is_titled_by_teaser(seen: Witnesses, is_described: bool) -> bool:
    """Whether the best heading is only that of one of a list's products, as the list has none."""
    layout, title = seen.layout, seen.layout.title
    if title is None:
        return False
    if not leads_away(layout.page, title):
        return title.tag != "h1" and not is_described and layout.teasers_in_row(title) > 2
    if layout.teasers_in_row(title) > 1:
        return True
    lines = layout.lines(layout.title_start - _REACH, layout.title_start)
    is_list = seen.markup.page_types & _LISTING_TYPES or any(
        "listing" in labels(line) and layout.is_own(position) for position, line in lines
    )
    return bool(is_list) and not is_described


def _says_home(layout: Layout, is_titled: bool) -> bool:
    page = layout.page
    if _is_home(page.url):
        return True
    return not (is_titled or _has_list_controls(layout)) and (
        _is_home(page.canonical or page.meta.get("og:url"))
        or (
            "welcome" in labels(" ".join(_headlines(layout)))
            and "welcome" not in labels(page.title)
        )
    )


def _is_only_featured(seen: Witnesses, name: str, price_position: int | None) -> bool:
    """Whether a product's address has led to a page that merely features some product."""
    layout, page = seen.layout, seen.layout.page
    steps = unquote(page.url[:500]).partition("?")[0].split("/")[3:]
    slug = max(filter(_SLUG.fullmatch, steps), key=len, default="")
    if set(_NAME_WORD.findall(fold(name))) & set(_NAME_WORD.findall(fold(slug).replace("_", " "))):
        return False
    headings = islice(page.root.iter("h2", "h3"), _MOST_AMOUNTS)
    starts = (layout.flow.span(heading)[0] for heading in headings)
    home_links = page.root.xpath("(//a[@href='/'])[position() < 4]")
    is_misaddressed = bool(slug) and fold(name).isascii()  # addresses transliterate other scripts
    is_mistitled = likeness(name, page.title) < 0.3
    signs = [
        is_misaddressed,
        is_mistitled,
        is_misaddressed and is_mistitled and not any(seen.markup.products.values()),
        any(
            layout.title_end <= start < (price_position or layout.title_end + 50) - 9
            for start in starts
        ),
        any(likeness(name, layout.flow.text_of(link, 100)) > 0.6 for link in home_links),
        layout.title is not None and layout.title.tag != "h1" and bool(_headlines(layout)),
        any("front_page" in exact_labels(part) for part in title_parts(page)),
        any(claim.is_elsewhere for claim in seen.claims)
        or any(likeness(name, address) > 0.7 for address in _addresses_after(layout)),
    ]
    return sum(signs) >= 3


def _addresses_after(layout: Layout) -> list[str]:
    """The last steps of the addresses that the first links after the title lead to."""
    query = "(descendant::a | following::a[position() < 3])/@href"
    addresses = [] if layout.title is None else layout.title.xpath(query)
    return [each.rstrip("/").rpartition("/")[2] for each in addresses[:3]]


def _is_home(address: str | None) -> bool:
    try:
        parts = urlsplit((address or "").lower())
    except ValueError:
        return False
    has_query = bool(_TRACKING.sub("", parts.query))
    return bool(parts.netloc and not has_query and _HOME_PATH.fullmatch(parts.path))


def _says_not_found(layout: Layout, reading: Reading, is_described: bool, is_on_sale: bool) -> bool:
    if is_described and is_on_sale:
        return False
    has_offer = is_described or (reading.price is not None and reading.availability is not None)
    # "404" is also part of many a model's name.
    notices = [
        heading
        for heading in (*title_parts(layout.page), *_headlines(layout))
        if "not_found" in exact_labels(heading) | labels(heading.replace("404", ""))
        or (not (has_offer or is_on_sale) and _says_withdrawn(heading))
    ]
    if has_offer or is_on_sale:
        notices = [each for each in notices if not _is_name(each, layout.page.url)]
    return bool(notices) or (
        not is_described and layout.says_after_title("not_found", 2 if is_on_sale else 100)
    )


def _says_withdrawn(heading: str) -> bool:
    """As "Discontinued product" does, which names no goods."""
    is_out = read_availability(heading) is Availability.OUT_OF_STOCK
    return is_out and "missing_thing" in _word_labels(heading) and len(unlisted_words(heading)) < 4


def _is_name(heading: str, url: str) -> bool:
    """Whether a heading with a notice's words names goods, as "Wrong Turn DVD" does."""
    words = set(_NAME_WORD.findall(fold(heading)))
    if len(words & set(_NAME_WORD.findall(fold(unquote(url[:500]))))) > len(words) / 2:
        return bool(unlisted_words(heading)) or "missing_thing" not in _word_labels(heading)
    return bool(unlisted_words(heading)) and "missing_thing" not in _word_labels(heading)


def _word_labels(text: str) -> frozenset[str]:
    return frozenset().union(*map(exact_labels, text.split()))


def _headlines(layout: Layout) -> list[str]:
    return [layout.flow.text_of(each, 100) for each in islice(layout.page.root.iter("h1"), 3)]


def _has_list_controls(layout: Layout) -> bool:
    """Whether "Sort by" or "120 products" follows the title."""
    lines = layout.lines(layout.title_end, layout.title_end + _LONGEST_LABEL)
    counts = filter(None, (_COUNT.fullmatch(line) for _, line in lines))
    is_counted = any("goods" in exact_labels(count[1]) for count in counts)
    return is_counted or layout.says_after_title("listing", _REACH // 2)


def _product_evidence(seen: Witnesses, reading: Reading, price_position: int | None) -> float:
    layout, stock = seen.layout, reading.sources.get("availability")
    signs = [
        (1.5, seen.button is not None),
        (1.0, any(claim.reading.price for claim in seen.claims)),
        (1.0, "og:product" in seen.markup.page_types),
        (1.5, stock is not None and stock.source != "button" and len(stock.text) < _LONGEST_LABEL),
        (1.0, bool(reading.sku or reading.gtin or reading.mpn)),
    ]
    if reading.price is None:
        signs += [
            (2.0, reading.availability is Availability.OUT_OF_STOCK),
            (1.0, layout.title is not None and layout.title.tag == "h1" and stock is not None),
            (3.0, layout.says_after_title("on_request", _REACH)),
            (1.5, seen.button is not None and layout.distance(seen.button.position) < _REACH),
        ]
    else:
        is_near = price_position is not None and layout.distance(price_position) < _REACH / 2
        printed = reading.sources["price"]
        is_price_tag = is_near and printed.confidence > 0.8 and len(printed.text) < _LONGEST_LABEL
        signs += [(2.0, True), (1.0, is_price_tag)]
    return sum(weight for weight, holds in signs if holds)


def _other_evidence(seen: Witnesses, reading: Reading, price_position: int | None) -> float:
    layout, kinds = seen.layout, seen.markup.page_types
    is_sold_out = reading.availability is Availability.OUT_OF_STOCK
    is_price_first = not reading.price_is_from and _precedes_teasers(seen, price_position)
    signs = [
        (2.0, len(seen.amounts) > 1 and _has_list_controls(layout)),
        (2.5, not (seen.button or is_sold_out or is_price_first) and _opens_with_teasers(seen)),
        (2.0, seen.button is None and bool(kinds & _LISTING_TYPES)),
        (2.0, seen.button is None and not is_sold_out and bool(kinds & _ARTICLE_TYPES)),
        (2.0, price_position is not None and layout.distance(price_position) > _FAR),
        (3.0, bool(exact_labels(layout.name) & {"shipping", "basket", "home"})),
        (2.0, layout.title is None),
    ]
    return sum(weight for weight, holds in signs if holds)


def _opens_with_teasers(seen: Witnesses) -> bool:
    """Whether teasers follow the title closely, and are not announced as suggestions."""
    layout = seen.layout
    following = [each.start for each in seen.amounts if 0 <= each.start - layout.title_end < _REACH]
    zones = map(layout.zones_at, following[:_MOST_AMOUNTS])
    return sum("card" in each and "related" not in each for each in zones) > 1


def _precedes_teasers(seen: Witnesses, price_position: int | None) -> bool:
    """Whether the page's own price is the first amount after the title."""
    following = (each.start for each in seen.amounts if each.start >= seen.layout.title_end)
    return price_position is not None and next(following, None) == price_position


def _has_teasers(seen: Witnesses, has_own_offer: bool) -> bool:
    """Whether the page's main part has teasers, and not just its side bar or its suggestions."""
    if _has_list_controls(seen.layout) or seen.markup.page_types & _LISTING_TYPES:
        # A class such as "sidebar-left" may also name the column beside the bar.
        beside = {"frame", "hidden"}
    else:
        beside = {"frame", "hidden", "aside"} | ({"related"} if has_own_offer else set())
    sample = seen.amounts[:: len(seen.amounts) // _MOST_AMOUNTS + 1]
    zones = (seen.layout.zones_at(amount.start) for amount in sample)
    return any("card" in each and each.isdisjoint(beside) for each in zones)
