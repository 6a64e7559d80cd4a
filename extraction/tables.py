"""Delimited text and XLSX as people save them: any separator, a title on top, empty rows."""

import csv
import io
import re
import zipfile
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from w3lib.encoding import read_bom

MAX_TABLE_BYTES = 200_000_000
HEADER_WITHIN_ROWS = 30
SEPARATORS = ",;\t|"

NumberedRows = Iterator[tuple[int, list[str]]]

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


@dataclass(frozen=True, slots=True)
class Table:
    columns: list[str]
    rows: Iterator[Row]


def column_name(heading: str) -> str:
    """`Image Link`, `image-link` and `image_link` are one column."""
    return re.sub(r"[\s_-]+", "_", heading.strip().casefold())


def open_table(data: bytes, *headers: Collection[str]) -> Table:
    """The table under the first row that has all the columns of any one of `headers`."""
    if len(data) > MAX_TABLE_BYTES:
        raise TableError(f"The file is larger than the limit of {MAX_TABLE_BYTES:,} bytes.")
    for rows in _sheets(data) if data.startswith(b"PK\x03\x04") else _splittings(data):
        for _, cells in islice(rows, HEADER_WITHIN_ROWS):
            columns = [column_name(cell) for cell in cells]
            if wanted := next((h for h in headers if set(h) <= set(columns)), None):
                if twice := [name for name in wanted if columns.count(name) > 1]:
                    raise TableError(f"The header has the column '{twice[0]}' twice.")
                return Table(columns, _records(columns, rows))
    expected = "; or ".join(", ".join(header) for header in headers)
    raise TableError(f"Found no header row with the columns {expected}.")


def read_table(data: bytes, required: Collection[str]) -> list[Row]:
    """Every row, for callers that can skip none."""
    rows = list(open_table(data, required).rows)
    if bad := next((row for row in rows if row.problem), None):
        raise TableError(f"Line {bad.line}: {bad.problem}")
    return rows


def _records(columns: list[str], rows: NumberedRows) -> Iterator[Row]:
    width = max(index for index, name in enumerate(columns) if name) + 1
    for line, cells in rows:
        values = {name: cell.strip() for name, cell in zip(columns, cells, strict=False) if name}
        if any(cell.strip() for cell in cells[width:]):
            yield Row(
                line, values, "It has more cells than the header. Quote text with separators."
            )
        elif not _is_header(values):
            yield Row(line, values)


def _is_header(values: dict[str, str]) -> bool:
    """Files that were joined end to end repeat their header."""
    return all(column_name(cell) == name for name, cell in values.items())


def _filled(rows: Iterable[tuple[int, list[str]]]) -> NumberedRows:
    return ((line, cells) for line, cells in rows if any(cell.strip() for cell in cells))


def _splittings(data: bytes) -> Iterator[NumberedRows]:
    encoding, mark = read_bom(data)
    try:
        text = data.removeprefix(mark or b"").decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise TableError(f"Line {line} is not UTF-8 text. Save the file as CSV UTF-8.") from error
    return (_filled(_split(text, separator)) for separator in SEPARATORS)


def _split(text: str, separator: str) -> NumberedRows:
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    for cells in reader:
        yield line, cells
        line = reader.line_num + 1


def _sheets(data: bytes) -> Iterator[NumberedRows]:
    import openpyxl  # slow to import, and most tables are text

    try:
        if sum(p.file_size for p in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_TABLE_BYTES:
            raise TableError(f"The workbook unpacks to more than {MAX_TABLE_BYTES:,} bytes.")
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except (zipfile.BadZipFile, KeyError) as error:
        raise TableError("The file is not a readable XLSX workbook.") from error
    for sheet in book.worksheets:
        rows = enumerate(sheet.iter_rows(values_only=True), start=1)
        yield _filled((n, ["" if v is None else str(v) for v in row]) for n, row in rows)
