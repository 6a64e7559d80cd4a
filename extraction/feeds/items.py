"""What every feed reader gives: an item for each good row, and a problem for each bad one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from lxml import etree

from extraction.tables import Row
from extraction.values import Reading

_LONGEST_HTML = 10_000

Cells = defaultdict[str, str]  # one row by field; empty for a field that it lacks
Parts = Mapping[str, str]  # a value that has parts, such as a shipping rate's price and country


class FeedError(ValueError):
    """The file as a whole cannot be read."""


class BadRow(ValueError):
    """One row cannot be trusted."""


class NotComparable(BadRow):
    """The row's goods or terms are not the usual ones, so its former offer must not stay."""


@dataclass(frozen=True, slots=True)
class Item:
    """`reading.url` may be relative to the shop, and the currency unsaid."""

    place: str  # such as "line 7"
    id: str
    reading: Reading
    shop: str = ""
    checked_at: datetime | None = None  # when the shop said this, if not just now
    has_rounded_code: bool = False  # a spreadsheet saved its barcode as 4.01E+12
    includes_tax: bool | None = None  # if the file says


@dataclass(frozen=True, slots=True)
class Problem:
    """A row that gives no offer. `item` has what identifies the offer that it once gave.

    That offer is unreadable but not gone, unless it `is_withdrawn`.
    """

    place: str
    message: str
    item: Item | None = field(default=None, compare=False)
    is_withdrawn: bool = field(default=False, compare=False)


@dataclass(frozen=True, slots=True)
class Context:
    """`now` decides whether a sale is on. `currency` is for prices that name none."""

    now: datetime
    currency: str | None = None
    country: str = ""  # whose shipping rates count
    adds_tax: bool = False  # the shop's prices are net, and its tax rate is added later
    mapping: Mapping[str, str] = field(default_factory=dict)  # a column by field; "" for none
    remembered: Mapping[str, str] = field(default_factory=dict)  # the same, from earlier files
    words: Mapping[str, str] = field(default_factory=dict)  # a stock state or condition by word
    reports_drafts: bool = False  # rows that are not for sale come as problems without a message

    @property
    def is_price_chosen(self) -> bool:
        return "price" in self.mapping or "price" in self.remembered


Entries = Iterator[Item | Problem]


def line_of(row: Row) -> str:
    return f"line {row.line}"


def plain_text(markup: str | None) -> str | None:
    """The words of a fragment, however broken, without its styles and scripts."""
    if not markup:
        return None
    text = markup[:_LONGEST_HTML]
    if "<" in text or "&" in text:
        html = f"<div>{text}</div>".encode(errors="replace")
        fragment = etree.fromstring(html, etree.HTMLParser(encoding="utf-8", remove_comments=True))
        etree.strip_elements(fragment, "script", "style", "template", with_tail=False)
        text = " ".join(map(str, fragment.itertext()))
    return " ".join(text.split()) or None


def category_path(text: str) -> tuple[str, ...]:
    return tuple(name for part in text.split(">") if (name := part.strip()))


def describe_variant(reading: Reading, options: Iterable[tuple[str, str]]) -> None:
    """Add a variant's options to its specifications, and its colour as such."""
    for name, value in options:
        if name.casefold() in ("color", "colour"):
            reading.colour = value or None
        elif name and value:
            reading.specs[name] = value
