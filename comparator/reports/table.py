"""A report as a table of typed cells, before it has a file format."""

import datetime
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from operator import attrgetter, methodcaller
from typing import Any, cast

from django.utils import timezone
from django.utils.functional import Promise
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from comparator.core.money import plain
from comparator.zone.templatetags import display

CHART_BARS = 10
# A workbook shows the columns without a title too.
_WORKBOOK_HEADINGS = {
    "url": gettext_lazy("Url"),
    "price": gettext_lazy("Price"),
    "currency": gettext_lazy("Currency"),
    "total_currency": gettext_lazy("Total currency"),
    "includes_shipping": gettext_lazy("Includes shipping"),
    "price_is_from": gettext_lazy("Price is from"),
    "availability": gettext_lazy("Availability"),
    "rates_date": gettext_lazy("Rates date"),
    "variant": gettext_lazy("Variant"),
    "family": gettext_lazy("Family"),
    "unit_price": gettext_lazy("Unit price"),
    "unit": gettext_lazy("Unit"),
    "brand": gettext_lazy("Brand"),
    "gtin": gettext_lazy("Gtin"),
    "title": gettext_lazy("Title"),
    "condition": gettext_lazy("Condition"),
    "neutral": gettext_lazy("Neutral"),
    "unjudged": gettext_lazy("Unjudged"),
    "basis": gettext_lazy("Basis"),
    "price_index_7d": gettext_lazy("Price index 7d"),
    "price_index_90d": gettext_lazy("Price index 90d"),
    "not_ranked": gettext_lazy("Not ranked"),
    "unsure_match": gettext_lazy("Unsure match"),
    "rival_url": gettext_lazy("Rival url"),
    "shop_currency": gettext_lazy("Shop currency"),
    "suggestion": gettext_lazy("Suggestion"),
    "change": gettext_lazy("Kind of change"),
}


class ReportRefused(ValueError):
    """The report cannot be made as it was asked for; the text says what to do instead."""


class ReportForbidden(ReportRefused):
    """The report is not for this user."""


@dataclass(frozen=True, slots=True)
class Money:
    amount: Decimal
    currency: str
    is_cheapest: bool = False
    is_from: bool = False


@dataclass(frozen=True, slots=True)
class Link:
    text: str
    url: str


@dataclass(frozen=True, slots=True)
class Share:
    value: float  # from 0 to 1


Cell = str | bool | int | float | datetime.date | Money | Link | Share | None
Row = Mapping[str, Cell]


@dataclass(frozen=True)
class Column:
    key: str
    title: str | Promise = ""  # a column without one is for programs, and stays off paper and pages

    @property
    def heading(self) -> str:
        title = self.title or _WORKBOOK_HEADINGS.get(self.key)
        return str(title or self.key.replace("_", " ").capitalize())


@dataclass(frozen=True)
class Chart:
    title: str
    bars: list[tuple[str, int | float | Money | Share]]

    @property
    def longest(self) -> float:
        return max(magnitude(value) for _label, value in self.bars) or 1


@dataclass(frozen=True)
class Overview:
    """What a reader should know before the rows."""

    sentences: list[str] = field(default_factory=list)
    chart: Chart | None = None
    other_charts: list[Chart] = field(default_factory=list)

    @property
    def charts(self) -> list[Chart]:
        return [chart for chart in (self.chart, *self.other_charts) if chart and chart.bars]


@dataclass(frozen=True)
class Table:
    columns: list[Column]
    rows: Iterator[Row]  # lazy, so worded in the file's language; holds no cursor between rows
    count: Callable[[], int]
    overview: Callable[[], Overview] = Overview
    is_large: bool = False  # its count and overview take longer than a page may

    @property
    def shown_columns(self) -> list[Column]:
        return [column for column in self.columns if column.title]


@dataclass(frozen=True)
class Report:
    name: str
    title: str
    filters: list[str]  # in words
    table: Table
    made_at: datetime.datetime = field(default_factory=timezone.now)


def money(amount: Decimal | None, currency: str, **marks: bool) -> Money | None:
    return None if amount is None else Money(amount, currency, **marks)


def share(value: float | None) -> Share | None:
    return None if value is None else Share(value)


def link(text: str, url: str) -> Link | str:
    return Link(text, url) if url.startswith(("http://", "https://")) else text


# Looked up by exact type, because a large report has millions of cells.
_FOR_PROGRAMS: dict[type, Callable[[Any], str | float]] = {
    Money: lambda cell: plain(cell.amount, cell.currency),
    Link: attrgetter("text"),
    Share: lambda cell: round(cell.value, 4),
    datetime.datetime: methodcaller("isoformat", timespec="seconds"),
    datetime.date: datetime.date.isoformat,
}


def for_programs(cell: Cell) -> str | bool | int | float | None:
    convert = _FOR_PROGRAMS.get(type(cell))
    return convert(cell) if convert else cast("str | bool | int | float | None", cell)


def as_text(cell: Cell) -> str:
    if cell is None:
        return ""
    if cell is True or cell is False:
        return "true" if cell else "false"
    convert = _FOR_PROGRAMS.get(type(cell))
    return str(convert(cell) if convert else cell)


def for_people(cell: Cell) -> str:
    match cell:
        case Money():
            amount = display.money(cell.amount, cell.currency)
            return _("from %s") % amount if cell.is_from else amount
        case Share():
            return display.percent(cell.value)
        case bool():
            return _("Yes") if cell else ""
        case int() | float():
            return display.number(cell, places=isinstance(cell, float))
        case datetime.datetime():
            return f"{display.day(cell)} {timezone.localtime(cell):%H:%M}"
        case datetime.date():
            return display.day(cell)
    return as_text(cell)


def is_number(cell: Cell) -> bool:
    return isinstance(cell, Money | Share | int | float) and not isinstance(cell, bool)


def magnitude(cell: int | float | Money | Share) -> float:
    if isinstance(cell, Money):
        return float(cell.amount)
    return cell.value if isinstance(cell, Share) else cell
