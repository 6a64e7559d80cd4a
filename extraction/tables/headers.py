"""Finding a file's header row, and checking the lines below it against it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice, pairwise

from extraction.tables.lines import MAX_COLUMNS, MAX_TABLE_BYTES, Line, Sheet, TableError
from extraction.tables.text import text_sheets
from extraction.tables.workbooks import workbook_sheets

HEADER_WITHIN_ROWS = 30
LONGEST_HEADING = 300
CERTAIN = 1000  # a score from which no later line of the sheet is looked at

ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_SPLIT_AMOUNT = re.compile(r"\D{0,4}[\d.]+,\d{2,3}(?:\.\d+)?\D{0,4}")
_TOO_MANY_CELLS = "It has more cells than the header. Quote text with separators."


@dataclass
class Grid:
    """A header and the lines below it. `title` is the text above it."""

    headings: list[str]
    lines: Iterator[Line]
    sheet: Sheet
    title: list[str]
    other_sheets: list[str] = field(default_factory=list)  # that are not empty
    like_sheets: list[str] = field(default_factory=list)  # those of them with such a table too

    @property
    def warnings(self) -> list[str]:
        if not self.other_sheets:
            return []
        others, advice = (
            _quoted(self.other_sheets),
            "To read another, save it as a file of its own.",
        )
        return [f"Only the sheet '{self.sheet.name}' is read, and not {others}. {advice}"]

    @property
    def why_partial(self) -> str:
        """A sentence, if the lines may be only a part of the file's table."""
        if not self.like_sheets:
            return ""
        sheets = _quoted([self.sheet.name, *self.like_sheets])
        return f"The sheets {sheets} each have a table. Save all the rows on one sheet."


def _quoted(names: list[str]) -> str:
    return ", ".join(f"'{name}'" for name in names)


def find_header(data: bytes, score: Callable[[list[str]], int]) -> Grid | None:
    """The line with the best score above zero, in the first sheet that has a certain one."""
    if len(data) > MAX_TABLE_BYTES:
        raise TableError(f"The file is larger than the limit of {MAX_TABLE_BYTES:,} bytes.")
    if not data or data.isspace():
        raise TableError("The file is empty.")
    if data.startswith(_OLD_EXCEL):
        raise TableError("The file is an old or locked Excel workbook. Save it as XLSX or CSV.")
    best, found, filled, alike = 0, None, [], []
    for sheet in workbook_sheets(data) if data.startswith(ZIP) else text_sheets(data):
        if sheet.name and (first := next(sheet.lines, None)):
            filled.append(sheet.name)
            sheet = sheet._replace(lines=chain([first], sheet.lines))
        points, grid = _best_in(sheet, score)
        if sheet.name and best >= CERTAIN:
            alike += [sheet.name] * (points >= CERTAIN)
        elif points > best:
            best, found = points, grid
    if found:
        found.other_sheets = [name for name in filled if name != found.sheet.name]
        found.like_sheets = alike
    return found


def _best_in(sheet: Sheet, score: Callable[[list[str]], int]) -> tuple[int, Grid | None]:
    top: list[Line] = []
    scores: list[int] = []
    fault = None
    try:
        for line in islice(sheet.lines, HEADER_WITHIN_ROWS):
            top.append(line)
            scores.append(score(_headings(line)))
            if scores[-1] >= CERTAIN:
                break
    except TableError as error:
        if sheet.name or isinstance(error.__cause__, UnicodeError):
            raise
        fault = error  # perhaps of the wrong separator alone
    if not any(scores):
        return 0, None
    index = scores.index(max(scores))
    headings = _headings(top[index])
    title = [" ".join(line.cells).strip()[:LONGEST_HEADING] for line in top[:index]]
    below = chain(top[index + 1 :], _raising(fault) if fault else sheet.lines)
    return scores[index], Grid(headings, below, sheet, title)


def _raising(fault: TableError) -> Iterator[Line]:
    yield from ()
    raise fault


def _headings(line: Line) -> list[str]:
    return [cell[:LONGEST_HEADING].strip("\ufeff") for cell in line.cells[:MAX_COLUMNS]]


def checked_lines(grid: Grid, has_sections: bool = False) -> Iterator[Line]:
    """The lines, with a problem where they are too long. Raises TableError if the last is cut.

    With `has_sections`, a lone cell is no sign that the file's rows may be short.
    """
    headings, separator = grid.headings, grid.sheet.separator
    width = max(index for index, heading in enumerate(headings) if heading) + 1
    folded = [heading.casefold() for heading in headings[:width]]
    fewest_cells = width
    for line in grid.lines:
        cells = line.cells
        if cells == ["```"]:  # the end of a table that was copied from a chat or a wiki
            continue
        if line.is_open_ended and len(cells) < fewest_cells:
            raise TableError(
                f"The file stops in the middle of line {line.number}, so it seems to be cut short."
                " If it is whole, end that line with a line break."
            )
        if len(cells) > 1 or not has_sections:
            fewest_cells = min(fewest_cells, len(cells))
        is_long = separator == "," and len(cells) > len(headings)
        if any(cells[width:]) or (is_long and _splits_amount(cells)):
            line = line._replace(problem=line.problem or _TOO_MANY_CELLS)
        # Files that were joined end to end repeat their header.
        if len(cells) < width or any(map(_differs, cells, folded)):
            yield line


def _splits_amount(cells: list[str]) -> bool:
    """An unquoted `1,299.00` must not pass for 1 just because the row's last cell is empty."""
    return any(_SPLIT_AMOUNT.fullmatch(f"{one},{other}") for one, other in pairwise(cells))


def _differs(cell: str, folded_heading: str) -> bool:
    return cell.strip("\ufeff").casefold() != folded_heading
