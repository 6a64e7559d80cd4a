"""Keeping to one language and market of a shop, since the others sell the same products again."""

import re
from collections import Counter
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from crawling.addresses import parameters_of
from extraction.page import Page

_CODE = re.compile(r"[a-z]{2}(-[a-z]{2})?")
_LEADING_FOLDERS = 2
_MOST_MARKS = 100


@dataclass(slots=True)
class Editions:
    """A mark is the part of an address that names a language: `/fr`, or `lang=fr`."""

    language: str = ""
    own_marks: list[str] = field(default_factory=list)
    foreign_marks: list[str] = field(default_factory=list)

    def note_goods(self, page: Page) -> None:
        """The first page that shows goods decides the language."""
        if not self.language:
            linked = Counter(mark for link in page.links for mark in _marks(link.url))
            usual = [mark for mark, count in linked.items() if count > len(page.links) / 4]
            self.language, self.own_marks = _language(page), [*_marks(page.url), *usual]

    def is_foreign(self, url: str) -> bool:
        return bool(self.foreign_marks) and not _marks(url).keys().isdisjoint(self.foreign_marks)

    def spot_translation(self, page: Page) -> bool:
        """Whether the page's address names another language or market. That is remembered."""
        language = _language(page)
        is_same = f"{language}-".startswith(f"{self.language}-") or self.language.startswith(
            language
        )
        names = () if is_same else (language, *language.split("-"))
        marks = [
            mark
            for mark, code in _marks(page.url).items()
            # A market such as /en-se/ has the same language, and prices in another currency.
            if (code in names or (language and code.startswith(f"{language[:2]}-")))
            and self.language
            and mark not in self.own_marks
        ]
        self.foreign_marks = sorted({*self.foreign_marks, *marks})[:_MOST_MARKS]
        return bool(marks)


def _language(page: Page) -> str:
    found = _CODE.match(_as_code(page.root.get("lang", "")))
    return found[0] if found else ""


def _marks(url: str) -> dict[str, str]:
    """Whatever in the address could be a mark, with its language code."""
    folders = urlsplit(url).path.split("/")[1 : _LEADING_FOLDERS + 1]
    parts = [(f"/{folder}", folder) for folder in folders]
    parts += [(f"{name}={value}", value) for name, value in parameters_of(url)]
    return {
        mark: code
        for mark, text in parts
        if _CODE.fullmatch(code := _as_code(text)) and mark.isprintable()
    }


def _as_code(text: str) -> str:
    return text.strip().lower().replace("_", "-")
