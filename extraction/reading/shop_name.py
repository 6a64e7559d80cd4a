"""Telling a box that is about the shop, such as its own reviews, from one about the product."""

import re

from lxml.html import HtmlElement

from extraction.page import Page
from extraction.words import fold
from extraction.words.styling import lineage

_SHORTEST_NAME = 4
_OPENING = 60
_MOST_HOLDERS = 5


def is_headed_by_shop(page: Page, element: HtmlElement) -> bool:
    """Whether a box around the element opens with the shop's name, and names no product."""
    host = page.url.partition("//")[2].removeprefix("www.").partition(".")[0]
    names = [_letters(name) for name in (page.meta.get("og:site_name", ""), host)]
    known = tuple(name for name in names if len(name) >= _SHORTEST_NAME)
    for holder in lineage(element, _MOST_HOLDERS):
        if holder.find(".//h1") is not None:
            break
        start, end = page.flow.span(holder)
        line = page.flow.text[start : min(end, start + _OPENING)].lstrip().partition("\n")[0]
        # A maker's own shop also puts its name in front of its products' names.
        if _letters(line).startswith(known) and not _names_product(page, line, known):
            return True
    return False


def _names_product(page: Page, line: str, shop_names: tuple[str, ...]) -> bool:
    letters = _letters(line)
    return letters not in shop_names and letters in _letters(page.title)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", fold(text))
