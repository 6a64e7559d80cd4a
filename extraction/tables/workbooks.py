"""Reading XLSX sheets, in bounded time and memory."""

import io
import locale
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime, time
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from typing import Any

from babel.numbers import get_territory_currencies

from extraction.tables.lines import MAX_COLUMNS, MAX_TABLE_BYTES, Line, Number, Sheet, TableError

MAX_ROWS = 2**20  # Excel's own limits
MAX_ROW_CELLS = 2**14
MAX_EMPTY_CELLS = 20_000_000  # those that a file leaves out are filled in as it is read

_TOO_WIDE = f"The workbook has a row of more than {MAX_COLUMNS:,} columns."
_CELL_START = re.compile(rb"<(?:\w+:)?c[\s/>]")
_ROW_END = re.compile(rb"</(?:\w+:)?row>")
_FORMAT_PART = re.compile(r'\[\$([^\]-]*)(?:-([^\]]*))?\]|"([^"]*)"|\\(.)|\[[^\]]*\]|[_*].|(.)')
_SHARED_SIGNS = ("$", "kr", "kr.", "¥", "￥")
_DIGIT_PLACES = "0#?,.%()-+@/eE"


def workbook_sheets(data: bytes) -> Iterator[Sheet]:
    """The visible sheets first."""
    import openpyxl  # slow to import, and most tables are text

    with _reading():
        _check_size(zipfile.ZipFile(io.BytesIO(data)))
        with warnings.catch_warnings(action="ignore"):  # about styles
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    for sheet in sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible"):
        sheet.reset_dimensions()  # some programs state too few rows
        yield Sheet(_lines(sheet.iter_rows()), name=sheet.title)


def _check_size(archive: zipfile.ZipFile) -> None:
    """openpyxl builds a whole row before it gives any of it, so rows are measured beforehand."""
    if sum(part.file_size for part in archive.infolist()) > MAX_TABLE_BYTES:
        raise TableError(f"The workbook unpacks to more than {MAX_TABLE_BYTES:,} bytes.")
    for name in archive.namelist():
        cells = 0
        with archive.open(name) as part:
            while chunk := part.read(2**16):
                for index, piece in enumerate(_ROW_END.split(chunk)):
                    cells = len(_CELL_START.findall(piece)) + (0 if index else cells)
                    # Twice, since a row's end may fall between two chunks.
                    if cells > 2 * MAX_ROW_CELLS and "calcChain" not in name:
                        raise TableError(_TOO_WIDE)


def _lines(rows: Iterable[tuple[Any, ...]]) -> Iterator[Line]:
    beyond = 0
    with _reading():
        for number, row in enumerate(rows, start=1):
            if number > MAX_ROWS:
                raise TableError(f"The workbook has more than {MAX_ROWS:,} rows.")
            beyond += len(surplus := row[MAX_COLUMNS:])
            if beyond > MAX_EMPTY_CELLS or any(cell.value is not None for cell in surplus):
                raise TableError(_TOO_WIDE)
            cells = [_cell_text(cell) for cell in row[:MAX_COLUMNS]]
            if any(cells):
                yield Line(number, cells)


def _cell_text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime) and value.time() == time.min:
        return value.date().isoformat()
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value).strip()
    unit, places = _read_format(cell.number_format or "")
    number = Decimal(f"{value:.15g}" if isinstance(value, float) else value)  # no binary noise
    if places >= 2 and number.is_finite() and abs(number) < 10**15:
        # A formula's 11.988 is shown, and charged, as 11.99.
        shown = number.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)
        number = number if shown == number else shown
    return Number(f"{number:f}", unit)


@lru_cache(maxsize=256)
def _read_format(number_format: str) -> tuple[str, int]:
    """The text that a format shows beside a positive number, and how many decimals."""
    unit = digits = ""
    positive = number_format.partition(";")[0].replace("General", "")
    for sign, region, quoted, escaped, other in _FORMAT_PART.findall(positive):
        if sign:
            unit += (sign in _SHARED_SIGNS and _currency_of(region)) or sign
        elif other and other in _DIGIT_PLACES:
            digits += other
        else:
            unit += quoted + escaped + other
    places = 0 if "%" in digits else len(re.sub("[^0#?]", "", digits.partition(".")[2]))
    return unit.strip(" \xa0.,-–"), min(places, 10)


def _currency_of(region: str) -> str:
    """A sign that several currencies share comes with a locale: its Windows number, or a tag."""
    is_number = re.fullmatch("[0-9A-Fa-f]{3,8}", region)
    tag = locale.windows_locale.get(int(region, 16) & 0xFFFF, "") if is_number else region
    return next(iter(get_territory_currencies(tag[-2:])), "")


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except TableError:
        raise
    except (
        zipfile.BadZipFile, zlib.error, EOFError, LookupError, OSError, RuntimeError, SyntaxError,
        TypeError, ValueError,
    ) as error:  # fmt: skip
        raise TableError("The file is not a readable XLSX workbook.") from error
