"""A listing's own category path, from its breadcrumb trail or else its heading."""

import re
from itertools import islice

from lxml import etree
from lxml.html import HtmlElement

from extraction.page import Page
from extraction.reading.breadcrumbs import without_home
from extraction.reading.title import printed_name
from extraction.words import exact_labels, labels
from extraction.wrappers.lists.places import Path, follow, path_to
from extraction.wrappers.tokens import squeeze

_SEARCH_ADDRESS = re.compile(r"[?&](?:q|s|k|query|keywords?|search\w*|term)=|/search\b", re.I)
_PAGE_NUMBER = re.compile(r"(?:page|seite|p[aá]gina|str[ao]na|sida|страница) \d+.*", re.I)
_SEPARATOR = re.compile(r"\s[>/|]\s|[»›]")
_HOME = re.compile(r"(?:\w+://[^/]+)?/?")
_TEXTS = etree.XPath(".//text()[not(ancestor::script or ancestor::style or ancestor::svg)]")
_LONGEST_TRAIL = 300
_MOST_ELEMENTS = 1_500


def trail_place(page: Page) -> Path:
    """Where the trail stands. It is called so, or it leads from home to the heading."""
    heading = _heading(page)
    short = [
        element
        for element in islice(page.root.iter("nav", "ol", "ul", "div", "p"), _MOST_ELEMENTS)
        if 0 < page.flow.length(element) < _LONGEST_TRAIL and element.find(".//a") is not None
    ]
    if named := [each for each in short if "crumb" in " ".join(each.values()).lower()]:
        # A box of that name may also hold the heading or a count; its list does not.
        return path_to(next(named[0].iter("ol", "ul"), named[0]))
    if heading is None:
        return ()
    start, text = page.flow.span(heading)[0], squeeze(heading.text_content())
    leading = [each for each in short if page.flow.span(each)[1] <= start and _leads_to(each, text)]
    return path_to(leading[-1]) if leading else ()


def category_path(page: Page, place: Path) -> tuple[str, ...]:
    """Empty for search results and brand pages, which are no categories."""
    holders = follow(page.root, place) if place else []
    heading = None if holders else _heading(page)
    named = [] if heading is None else [printed_name(page, heading)]
    steps = without_home(_steps(holders[0]) if holders else named)
    if not steps or _SEARCH_ADDRESS.search(page.url) or "brand" in exact_labels(steps[0]):
        return ()
    return () if "listing" in labels(steps[-1]) else steps


def _steps(trail: HtmlElement) -> list[str]:
    parts = (squeeze(part) for text in _TEXTS(trail) for part in _SEPARATOR.split(text))
    return [
        part
        for part in parts
        if any(map(str.isalpha, part)) and part[-1] != ":" and not _PAGE_NUMBER.fullmatch(part)
    ]


def _leads_to(element: HtmlElement, heading: str) -> bool:
    first = next(element.iter("a"))
    text = first.text_content().strip()
    is_home = not text or "home" in exact_labels(text) or _HOME.fullmatch(first.get("href", ""))
    return bool(is_home) and _steps(element)[-1:] == [heading]


def _heading(page: Page) -> HtmlElement | None:
    """The first large heading that is not a link, as a logo is, and that the title repeats."""
    for heading in islice(page.root.iter("h1", "h2"), 8):
        text = printed_name(page, heading).casefold()
        if text and text in page.title.casefold() and heading.find(".//a") is None:
            return heading
    return None
