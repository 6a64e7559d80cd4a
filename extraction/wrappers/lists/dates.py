"""The date in a review's byline."""

import re
from contextlib import suppress
from datetime import date
from functools import cache

from babel.dates import get_month_names

from extraction.words import fold

_LANGUAGES = ("en", "de", "fr", "es", "it", "nl", "pt", "pl", "cs", "sv", "ru", "el")
_WORD = r"([^\W\d]{3,12})\.?"
_YEAR = r"((?:19|20)\d\d)(?!\d)"
_YEAR_FIRST = re.compile(r"(?<!\d)((?:19|20)\d\d)[-/.](\d\d?)[-/.](\d\d?)(?!\d)")
_NUMBERS = re.compile(r"(?<![\d.])(\d\d?)([-/.]) ?(\d\d?)\2 ?((?:19|20)?\d\d)(?![\d])")
_DAY_FIRST = re.compile(rf"(?<!\d)(\d\d?)(?:\.|st|nd|rd|th|er)? (?:de )?{_WORD},? (?:de )?{_YEAR}")
_MONTH_FIRST = re.compile(rf"\b{_WORD} (\d\d?)(?:st|nd|rd|th)?,? {_YEAR}")


def read_date(text: str, month_first: bool = False) -> date | None:
    """`month_first` settles a date such as 03/04/2024, and only one that could be either."""
    spellings: list[tuple[str, int, str]] = []
    if match := _YEAR_FIRST.search(text):
        spellings = [(match[1], int(match[2]), match[3])]
    elif match := _NUMBERS.search(text):
        year = match[4] if len(match[4]) == 4 else f"20{match[4]}"
        spellings = [(year, int(match[3]), match[1]), (year, int(match[1]), match[3])]
        if month_first and match[2] == "/":
            spellings.reverse()
    elif match := _DAY_FIRST.search(text):
        spellings = [(match[3], _month(match[2]), match[1])]
    elif match := _MONTH_FIRST.search(text):
        spellings = [(match[3], _month(match[1]), match[2])]
    for year, month, day in spellings:
        with suppress(ValueError):
            return date(int(year), month, int(day))
    return None


def _month(word: str) -> int:
    """0 for no month. A language's names are loaded only if the earlier ones lack the word."""
    name = fold(word)
    return next((names[name] for names in map(_months, _LANGUAGES) if name in names), 0)


@cache
def _months(language: str) -> dict[str, int]:
    names = {"sept": 9}
    for width in ("wide", "abbreviated"):
        for number, name in get_month_names(width, locale=language).items():
            names.setdefault(fold(name).rstrip("."), number)
    return names
