"""A listing's own category path, from its breadcrumb trail or else its heading."""

import re
from itertools import islice
from urllib.parse import urlsplit

from lxml.html import HtmlElement

from extraction.page import Page
from extraction.reading.breadcrumbs import without_home
from extraction.words import exact_labels, labels
from extraction.wrappers.lists.places import Path, follow, path_to
from extraction.wrappers.tokens import squeeze

_SEARCH_ADDRESS = re.compile(r"[?&](?:q|s|k|query|keywords?|search\w*|term)=|/search\b", re.I)
_PAGE_NUMBER = re.compile(r"(?:page|seite|p[aá]gina|str[ao]na|sida|страница) \d+.*", re.I)
_SEPARATOR = re.compile(r"\s[>/|]\s|[»›]")
_LONGEST_TRAIL = 300
_MOST_ELEMENTS = 1_500


def trail_place(page: Page) -> Path:
    """Where the trail stands. It is called so, or leads from the home page to the heading."""
    heading = _heading(page)
    found: list[HtmlElement] = []
    for element in islice(page.root.iter("nav", "ol", "ul", "div", "p"), _MOST_ELEMENTS):
        if 0 < page.flow.length(element) < _LONGEST_TRAIL and element.find(".//a") is not None:
            if "crumb" in " ".join(element.values()).lower() or _leads_to(element, heading):
                if found and found[-1] not in element.iterancestors():
                    break
                found.append(element)
    return path_to(found[-1]) if found else ()


def category_path(page: Page, place: Path) -> tuple[str, ...]:
    """Empty for search results and brand pages, which are no categories."""
    trails = follow(page.root, place) if place else []
    steps = _steps(trails[0]) if trails else without_home([_heading(page)])
    if not steps or _SEARCH_ADDRESS.search(page.url) or "brand" in exact_labels(steps[0]):
        return ()
    return () if "listing" in labels(steps[-1]) else steps


def _steps(trail: HtmlElement) -> tuple[str, ...]:
    parts = (squeeze(part) for text in trail.itertext("*") for part in _SEPARATOR.split(text))
    return without_home(
        [part for part in parts if not part.endswith(":") and not _PAGE_NUMBER.fullmatch(part)]
    )


def _leads_to(element: HtmlElement, heading: str) -> bool:
    first = next(element.iter("a"))
    try:
        is_root = urlsplit(first.get("href", "#")).path in ("", "/")
    except ValueError:
        return False
    is_home = is_root or not (text := first.text_content().strip()) or "home" in exact_labels(text)
    has_heading = next(element.iter("h1", "h2"), None) is not None
    return is_home and not has_heading and _steps(element)[-1:] == (heading,)


def _heading(page: Page) -> str:
    """The first large heading that is not a link, as a logo is, and that the title repeats."""
    for heading in islice(page.root.iter("h1", "h2"), 8):
        text = squeeze(heading.text_content())
        if text and text in page.title and heading.find(".//a") is None:
            return text
    return ""
