"""Which names in a trail or a menu are categories of goods."""

import re
from collections.abc import Iterable

from extraction.words import exact_labels, labels

_PAGE_NUMBER = re.compile(r"(?:page|seite|p[aá]gina|str[ao]na|sida|страница) \d+.*", re.IGNORECASE)
_BY_PRICE = re.compile(r"[$£€]\s?\d|\d\s?[€£]|\d\s?% off", re.IGNORECASE)
_YEAR = re.compile(r"\b20\d\d\b")
_NO_CATEGORIES = frozenset(["whole_shop", "promotion"])


def category_steps(steps: Iterable[str]) -> tuple[str, ...]:
    """The steps without those for the whole shop, a promotion or a page's number."""
    return tuple(filter(_is_category, steps))


def _is_category(step: str) -> bool:
    if _PAGE_NUMBER.fullmatch(step) or _BY_PRICE.search(step) or "campaign" in labels(step):
        return False
    return exact_labels(_YEAR.sub("", step)).isdisjoint(_NO_CATEGORIES)
