"""A workbook with real numbers, dates and links, written row by row."""

import datetime
import io
from typing import Any

import xlsxwriter
from babel.numbers import get_currency_precision
from django.utils import timezone
from django.utils.translation import gettext as _

from comparator.reports.table import Cell, Link, Money, Report, Share, for_people

MAX_LINKS, MAX_LINK_LENGTH = 65_530, 2079  # Excel's limits; later links stay text
WIDE_COLUMNS = {"name": 50, "title": 50, "url": 40, "category": 32, "shop": 22}
HEADER = {"bold": True, "font_color": "white", "bg_color": "#1F3A5F"}
CHEAPEST = {"bold": True, "bg_color": "#D9F2E1"}


def workbook(report: Report) -> bytes:
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"constant_memory": True}) as book:
        book.set_properties({"title": report.title})
        _Sheet(book, report).fill()
        about = book.add_worksheet(_("About"))
        about.set_column(0, 0, 100)
        lines = [report.title, for_people(report.made_at), *report.filters]
        for number, line in enumerate(lines + report.table.overview().sentences):
            about.write_string(number, 0, line)
    return output.getvalue()


class _Sheet:
    def __init__(self, book: Any, report: Report) -> None:
        self._book, self._table = book, report.table
        self._sheet = book.add_worksheet(report.name.capitalize())
        self._styles: dict[tuple[str, bool], Any] = {}
        self._links = 0

    def fill(self) -> None:
        columns, header = self._table.columns, self._book.add_format(HEADER)
        for x, column in enumerate(columns):
            # Headings are for people, and "Product" would stand over both the id and the name.
            heading = _("Product number") if column.key == "product" else column.heading
            self._sheet.set_column(x, x, WIDE_COLUMNS.get(column.key, max(17, len(heading) + 4)))
            self._sheet.write_string(0, x, _as_plain_text(heading), header)
        y = 0
        for y, row in enumerate(self._table.rows, start=1):
            for x, column in enumerate(columns):
                self._write(y, x, row.get(column.key))
        self._sheet.freeze_panes(1, 0)
        self._sheet.autofilter(0, 0, y, len(columns) - 1)

    def _write(self, y: int, x: int, cell: Cell) -> None:
        """Never the library's own write(), which makes a formula of a title that starts with =."""
        sheet = self._sheet
        match cell:
            case Money():
                pattern = f"#,##0.{'0' * get_currency_precision(cell.currency)}".rstrip(".")
                sheet.write_number(y, x, cell.amount, self._style(pattern, cell.is_cheapest))
            case Share():
                sheet.write_number(y, x, cell.value, self._style("0.0%"))
            case Link():
                self._write_link(y, x, cell)
            case bool():
                sheet.write_boolean(y, x, cell)
            case int() | float():
                sheet.write_number(y, x, cell)
            case datetime.datetime():
                local = timezone.make_naive(cell).replace(microsecond=0)
                sheet.write_datetime(y, x, local, self._style("yyyy-mm-dd hh:mm"))
            case datetime.date():
                sheet.write_datetime(y, x, cell, self._style("yyyy-mm-dd"))
            case str() if cell:
                self._write_text(y, x, cell)

    def _write_link(self, y: int, x: int, link: Link) -> None:
        if self._links < MAX_LINKS and len(link.url) <= MAX_LINK_LENGTH:
            self._links += 1
            self._sheet.write_url(y, x, link.url, string=_as_plain_text(link.text))
        else:
            self._write_text(y, x, link.text)

    def _write_text(self, y: int, x: int, text: str) -> None:
        self._sheet.write_string(y, x, _as_plain_text(text))

    def _style(self, pattern: str, is_cheapest: bool = False) -> Any:
        if (pattern, is_cheapest) not in self._styles:
            properties = {"num_format": pattern, **(CHEAPEST if is_cheapest else {})}
            self._styles[pattern, is_cheapest] = self._book.add_format(properties)
        return self._styles[pattern, is_cheapest]


def _as_plain_text(text: str) -> str:
    """XlsxWriter copies text between <r> and </r> into the file unescaped, as rich text."""
    return f"{text} " if text.startswith("<r>") else text
