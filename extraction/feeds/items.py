"""What every feed reader gives: an item for each good row, and a problem for each bad one."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from extraction.tables import Row
from extraction.values import Reading

_LONGEST_HTML = 10_000
_ROUNDED_CODE = re.compile(r"\d(?:[.,]\d+)?[Ee]\+1[1-3]")


class FeedError(ValueError):
    """The file as a whole cannot be read."""


class BadRow(ValueError):
    """One row cannot be trusted."""


@dataclass(frozen=True, slots=True)
class Item:
    """`reading.url` may be relative to the shop, and the currency unsaid."""

    place: str  # such as "line 7"
    id: str
    reading: Reading
    shop: str = ""
    checked_at: datetime | None = None  # when the shop said this, if not just now
    has_rounded_code: bool = False  # a spreadsheet saved its barcode as 4.01E+12


@dataclass(frozen=True, slots=True)
class Problem:
    place: str
    message: str


@dataclass(frozen=True, slots=True)
class Context:
    """`now` decides whether a sale is on. `currency` is for prices that name none."""

    now: datetime
    currency: str | None = None


Entries = Iterator[Item | Problem]


def read_rows(rows: Iterable[Row], read: Callable[[Row], Item | None]) -> Entries:
    """`read` gives None for a row that is rightly no offer, such as a draft."""
    for row in rows:
        try:
            if row.problem:
                raise BadRow(row.problem)
            if item := read(row):
                is_rounded = any(map(_ROUNDED_CODE.fullmatch, row.cells.values()))
                yield replace(item, has_rounded_code=True) if is_rounded else item
        except BadRow as error:
            yield Problem(line_of(row), str(error))


def line_of(row: Row) -> str:
    return f"line {row.line}"


def plain_text(markup: str | None) -> str | None:
    """The words of a fragment, however broken, without its styles and scripts."""
    if not markup:
        return None
    from bs4 import BeautifulSoup  # slow to load, and most crawls meet no feed

    fragment = BeautifulSoup(f"<div>{markup[:_LONGEST_HTML]}</div>", "lxml")
    return " ".join(fragment.get_text(" ").split()) or None


def category_path(text: str) -> tuple[str, ...]:
    return tuple(name for part in text.split(">") if (name := part.strip()))


def describe_variant(reading: Reading, options: Iterable[tuple[str, str]]) -> None:
    """Add a variant's options to its specifications, and its colour as such."""
    for name, value in options:
        if name.casefold() in ("color", "colour"):
            reading.colour = value or None
        elif name and value:
            reading.specs[name] = value
