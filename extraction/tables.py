"""Delimited text and XLSX as people save them: any separator, a title on top, empty rows."""

import codecs
import csv
import io
import re
import unicodedata
import warnings
import zipfile
import zlib
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from w3lib.encoding import read_bom

MAX_TABLE_BYTES = 200_000_000
MAX_COLUMNS = 1000
MAX_OPEN_QUOTES = 20
HEADER_WITHIN_ROWS = 30
SEPARATORS = ",;\t|"

_NOTE = re.compile(r"[(\[]([^()\[\]]*)[)\]]\s*$")
_CUT_AMOUNT = re.compile(r"\D{0,4}[\d.]+,\d{2,3}(?:\.\d+)?\D{0,4}")
_LONGEST_HEADING = 300
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"

csv.field_size_limit(MAX_TABLE_BYTES)


class TableError(ValueError):
    """The file cannot be read as the table that was asked for."""


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: dict[str, str]
    problem: str = ""  # why the cells cannot be trusted, if they cannot

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def first(self, *columns: str) -> str:
        """The cell of the first of these columns that the table has."""
        return next((self.cells[column] for column in columns if column in self.cells), "")


@dataclass(frozen=True, slots=True)
class Table:
    columns: list[str]
    notes: dict[str, str]  # what a heading adds in brackets: "EUR" for `Price (EUR)`
    rows: Iterator[Row]


class _Line(NamedTuple):
    number: int
    cells: list[str]
    problem: str = ""
    separator: str = ""


def column_name(heading: str) -> str:
    """`Image Link`, `image-link` and `image_link (optional)` are one column."""
    name = _NOTE.sub("", _plain(heading)).strip().strip("\ufeff*:?")
    return re.sub(r"[\s_-]+", "_", name.casefold())


def _plain(heading: str) -> str:
    return unicodedata.normalize("NFKC", heading[:_LONGEST_HEADING])


def open_table(data: bytes, *headers: Collection[str]) -> Table:
    """The table under the first row that has all the columns of any one of `headers`."""
    if len(data) > MAX_TABLE_BYTES:
        raise TableError(f"The file is larger than the limit of {MAX_TABLE_BYTES:,} bytes.")
    if not data or data.isspace():
        raise TableError("The file is empty.")
    if data.startswith(_OLD_EXCEL):
        raise TableError("The file is an old or locked Excel workbook. Save it as XLSX or CSV.")
    for source in _sheets(data) if data.startswith(b"PK\x03\x04") else _splittings(data):
        lines = (line for line in source if any(cell.strip() for cell in line.cells))
        for line in islice(lines, HEADER_WITHIN_ROWS):
            headings = line.cells[:MAX_COLUMNS]
            columns = [column_name(heading) for heading in headings]
            if wanted := next((h for h in headers if set(h) <= set(columns)), None):
                refuse_repeats(columns, wanted)
                notes = (_NOTE.search(_plain(heading)) for heading in headings)
                noted = {name: n[1].strip() for name, n in zip(columns, notes, strict=True) if n}
                return Table(columns, noted, _records(columns, lines))
    expected = "; or ".join(", ".join(header) for header in headers)
    raise TableError(f"Found no header row with the columns {expected}.")


def read_table(data: bytes, required: Collection[str]) -> list[Row]:
    """Every row, for callers that can skip none."""
    rows = list(open_table(data, required).rows)
    if bad := next((row for row in rows if row.problem), None):
        raise TableError(f"Line {bad.line}: {bad.problem}")
    return rows


def refuse_repeats(columns: list[str], names: Iterable[str]) -> None:
    counts = Counter(columns)
    if twice := next((name for name in names if counts[name] > 1), None):
        raise TableError(f"The header has the column '{twice}' twice. Remove or rename one.")


def _records(columns: list[str], lines: Iterator[_Line]) -> Iterator[Row]:
    width = max(index for index, name in enumerate(columns) if name) + 1
    for number, cells, problem, separator in lines:
        values: dict[str, str] = {}
        for name, cell in zip(columns, cells, strict=False):
            if name and not values.get(name):
                values[name] = cell.strip()
        is_long = separator == "," and len(cells) > len(columns)
        if any(cell.strip() for cell in cells[width:]) or (is_long and _cuts_price(columns, cells)):
            problem = problem or "It has more cells than the header. Quote text with separators."
        if problem or not _is_header(values):
            yield Row(number, values, problem)


def _cuts_price(columns: list[str], cells: list[str]) -> bool:
    """An unquoted `1,299.00` must not pass for 1 just because the row's last cell is empty."""
    pairs = (cells[index : index + 2] for index, name in enumerate(columns) if "price" in name)
    return any(_CUT_AMOUNT.fullmatch(",".join(pair)) for pair in pairs)


def _is_header(values: dict[str, str]) -> bool:
    """Files that were joined end to end repeat their header."""
    return all(column_name(cell) == name for name, cell in values.items())


def _splittings(data: bytes) -> Iterator[Iterator[_Line]]:
    encoding, mark = read_bom(data)

    def content() -> io.BytesIO:
        stream = io.BytesIO(data)
        stream.seek(len(mark or b""))
        return stream

    _check_text(content(), encoding or "utf-8")
    for separator in SEPARATORS:
        yield _split(io.TextIOWrapper(content(), encoding or "utf-8", newline=None), separator)


def _check_text(content: io.BytesIO, encoding: str) -> None:
    """Before any row is given, so that a file is never half loaded in the wrong encoding."""
    line = 1
    try:
        for text in codecs.iterdecode(content, encoding):
            line += text.count("\n")
    except UnicodeDecodeError as error:
        raise TableError(f"Line {line} is not UTF-8 text. Save the file as CSV UTF-8.") from error


def _split(text: Iterator[str], separator: str) -> Iterator[_Line]:
    """A quote that is never closed costs its own line alone: those it swallowed are read again."""
    again: deque[str] = deque()
    taken: list[str] = []

    def lines() -> Iterator[str]:
        while line := again.popleft() if again else next(text, ""):
            taken.append(line)
            yield line

    def reader(source: Iterable[str], strict: bool = True) -> Iterator[list[str]]:
        return csv.reader(source, delimiter=separator, skipinitialspace=True, strict=strict)

    number, open_quotes = 1, 0
    while True:
        try:
            for cells in reader(lines()):
                yield _Line(number, cells, separator=separator)
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            is_open = len(taken) > 1 or taken[0].count('"') % 2 == 1
            problem = "A quotation mark is not closed." if is_open else ""
            yield _Line(number, next(reader(taken[:1], strict=False)), problem)
        open_quotes += len(taken) > 1
        if open_quotes > MAX_OPEN_QUOTES:
            yield _Line(number + 1, taken[1:], "Too many open quotation marks. Stopped reading.")
            return
        again.extendleft(reversed(taken[1:]))
        taken.clear()
        number += 1


def _sheets(data: bytes) -> Iterator[Iterator[_Line]]:
    import openpyxl  # slow to import, and most tables are text

    with _reading_workbook():
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
    if unpacked > MAX_TABLE_BYTES:
        raise TableError(f"The workbook unpacks to more than {MAX_TABLE_BYTES:,} bytes.")
    with _reading_workbook(), warnings.catch_warnings(action="ignore"):  # about styles
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    for sheet in sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible"):
        sheet.reset_dimensions()  # some programs state too few rows
        yield _sheet_lines(sheet.iter_rows(values_only=True))


def _sheet_lines(rows: Iterable[Iterable[object]]) -> Iterator[_Line]:
    with _reading_workbook():
        for number, row in enumerate(rows, start=1):
            yield _Line(number, [_cell_text(value) for value in row])


def _cell_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # as Excel shows it, without binary noise
    return "" if value is None else str(value)


@contextmanager
def _reading_workbook() -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, LookupError, OSError, SyntaxError, ValueError) as error:
        raise TableError("The file is not a readable XLSX workbook.") from error
