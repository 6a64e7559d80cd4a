"""Which names in a trail or a menu are categories of goods."""

import re
from collections.abc import Iterable

from lxml.html import HtmlElement

from extraction.words import exact_labels, labels, name_words

_PAGE_NUMBER = re.compile(r"(?:page|seite|p[aá]gina|str[ao]na|sida|страница) \d+.*", re.IGNORECASE)
_BY_PRICE = re.compile(r"[$£€]\s?\d|\d\s?[€£]|\d\s?% off", re.IGNORECASE)
_YEAR = re.compile(r"\b20\d\d\b")
_MENU_TAGS = ("nav", "header", "aside", "footer")
_MENU_WORDS = ("menu", "navbar", "sidebar")
_NO_CATEGORIES = frozenset(["whole_shop", "promotion"])


def category_steps(steps: Iterable[str]) -> tuple[str, ...]:
    """The steps without those for the whole shop, a promotion or a page's number."""
    return tuple(filter(_is_category, steps))


def is_in_menu(element: HtmlElement) -> bool:
    """Whether the element is in the shop's navigation, other than its breadcrumbs."""
    for holder in (element, *element.iterancestors()):
        if "crumb" in " ".join(holder.values()).lower() or holder.find(".//h1") is not None:
            return False
        if holder.tag in _MENU_TAGS or not name_words(holder).isdisjoint(_MENU_WORDS):
            return True
    return False


def _is_category(step: str) -> bool:
    if _PAGE_NUMBER.fullmatch(step) or _BY_PRICE.search(step) or "campaign" in labels(step):
        return False
    return exact_labels(_YEAR.sub("", step)).isdisjoint(_NO_CATEGORIES)
