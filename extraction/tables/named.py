"""Tables whose columns have fixed names, however their headings are spelled."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from extraction.tables.headers import CERTAIN, checked_lines, find_header
from extraction.tables.lines import Line, TableError

_NOTE = re.compile(r"[(\[][^()\[\]]*[)\]]\s*$")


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
    rows: Iterator[Row]
    warnings: list[str]

    def every_row(self) -> list[Row]:
        """For callers that can skip none."""
        rows = list(self.rows)
        if bad := next((row for row in rows if row.problem), None):
            raise TableError(f"Line {bad.line}: {bad.problem}")
        return rows


def column_name(heading: str) -> str:
    """`Image Link`, `image-link` and `image_link (optional)` are one column."""
    name = _NOTE.sub("", unicodedata.normalize("NFKC", heading)).strip().strip("*:?")
    return re.sub(r"[\s_-]+", "_", name.casefold())


def open_table(data: bytes, *headers: Collection[str]) -> Table:
    """The table under the first row that has all the columns of any one of `headers`."""

    def wanted(headings: list[str]) -> Collection[str]:
        columns = set(map(column_name, headings))
        return next((header for header in headers if columns.issuperset(header)), ())

    grid = find_header(data, lambda headings: CERTAIN if wanted(headings) else 0)
    if grid is None:
        expected = "; or ".join(", ".join(header) for header in headers)
        raise TableError(f"Found no header row with the columns {expected}.")
    columns = [column_name(heading) for heading in grid.headings]
    counts = Counter(columns)
    if twice := next((name for name in wanted(grid.headings) if counts[name] > 1), None):
        raise TableError(f"The header has the column '{twice}' twice. Remove or rename one.")
    return Table(columns, (_row(columns, line) for line in checked_lines(grid)), grid.warnings)


def read_table(data: bytes, required: Collection[str]) -> list[Row]:
    """Every row, for callers that can skip none."""
    return open_table(data, required).every_row()


def _row(columns: list[str], line: Line) -> Row:
    cells: dict[str, str] = {}
    for name, cell in zip(columns, line.cells, strict=False):
        if name and not cells.get(name):
            cells[name] = cell.replace("\xa0", " ")
    return Row(line.number, cells, line.problem)
