"""Splitting delimited text into lines of cells."""

import csv
import io
from collections import deque
from collections.abc import Iterable, Iterator

import chardet

from extraction.tables.lines import MAX_TABLE_BYTES, Line, Sheet, TableError

MAX_OPEN_QUOTES = 20
SEPARATORS = ",;\t|"
# Unicode, and the code pages in which spreadsheets save.
ENCODINGS = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1250", "cp1251",
    "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp932", "cp949", "gb18030",
)  # fmt: skip

csv.field_size_limit(MAX_TABLE_BYTES)


def text_sheets(data: bytes) -> Iterator[Sheet]:
    """The text as each separator splits it."""
    # Of 162 generated lists in Windows code pages, chardet read all and charset-normalizer 131.
    encoding = chardet.detect(data, max_bytes=len(data), include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        raise TableError("The file is not text. Save it as CSV or XLSX.")
    for separator in SEPARATORS:
        text = io.TextIOWrapper(io.BytesIO(data), encoding, newline=None)
        yield Sheet(_filled(_split(text, separator)), separator=separator, encoding=encoding)


def _filled(lines: Iterator[Line]) -> Iterator[Line]:
    try:
        yield from (line for line in lines if any(line.cells))
    except UnicodeError as error:
        raise TableError("The text is damaged or cut short. Save it again as CSV UTF-8.") from error


def _split(text: Iterator[str], separator: str) -> Iterator[Line]:
    """A stray quote costs its own line alone: those it swallowed are read again."""
    again: deque[str] = deque()
    taken: list[str] = []
    is_at_end = False

    def lines() -> Iterator[str]:
        nonlocal is_at_end
        while line := again.popleft() if again else next(text, ""):
            taken.append(line)
            yield line
        is_at_end = True

    def rows(source: Iterable[str], strict: bool = True) -> Iterator[list[str]]:
        reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=strict)
        return ([cell.strip() for cell in cells] for cells in reader)

    number, open_quotes = 1, 0
    while True:
        try:
            for cells in rows(lines()):
                yield Line(number, cells, is_open_ended=not taken[-1].endswith("\n"))
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            if is_at_end:
                raise TableError(
                    f"A quotation mark in line {number} is never closed. The file may be cut short."
                ) from None
            is_open = len(taken) > 1 or taken[0].count('"') % 2 == 1
            problem = "A quotation mark is not closed." if is_open else ""
            cells = next(rows(taken[:1], strict=False))
            yield Line(number, cells, problem, not taken[0].endswith("\n"))
        open_quotes += len(taken) > 1
        if open_quotes > MAX_OPEN_QUOTES:
            raise TableError(f"Too many quotation marks are not closed, up to line {number}.")
        again.extendleft(reversed(taken[1:]))
        taken.clear()
        number += 1
