"""What the readers of text and of workbooks both give: sheets of lines of cells."""

from collections.abc import Iterator
from typing import NamedTuple, Self

MAX_TABLE_BYTES = 200_000_000
MAX_COLUMNS = 1000


class TableError(ValueError):
    """The file cannot be read as the table that was asked for."""


class Number(str):
    """A cell that the file itself marks as a number, so its dot is a decimal point.

    `unit` is the text that its format shows beside it, such as a currency's sign.
    """

    unit: str

    def __new__(cls, digits: str, unit: str = "") -> Self:
        number = super().__new__(cls, digits)
        number.unit = unit
        return number


class Line(NamedTuple):
    number: int
    cells: list[str]
    problem: str = ""  # why the cells cannot be trusted, if they cannot
    is_open_ended: bool = False  # the file stops in its last cell, with no line break


class Sheet(NamedTuple):
    """A workbook's sheet, or a text as split at one separator. Empty lines are left out."""

    lines: Iterator[Line]
    name: str = ""
    separator: str = ""
    encoding: str = ""
