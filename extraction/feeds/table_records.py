"""The records of delimited text or a workbook."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, pairwise, zip_longest

from extraction.feeds.headings import AMOUNTS, read_heading, read_title
from extraction.feeds.items import Context, FeedError
from extraction.feeds.mapping import FieldMap, check_untaxed_note, guess_fields, map_columns
from extraction.feeds.records import SAMPLED_RECORDS, Record, Records
from extraction.feeds.vocabulary import squash
from extraction.tables.headers import CERTAIN, Grid, checked_lines, find_header
from extraction.tables.lines import MAX_COLUMNS, Line

_SEPARATOR_NAMES = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_FIRST_HALF = re.compile(r"\D{0,4}\d{1,3}(?:\.\d{3})?")
_SECOND_HALF = re.compile(r"(\d{2,3})(\.\d\d?)?\s?(?:[^\w\s]|[A-Z]{3})?")
_NUMERIC = re.compile(r"\D{0,4}\d[\d.,\s]*\D{0,4}")
_NEVER_NUMBERS = ("name", "brand", "currency", "url", "image", "description", "shop", "gtin")


def table_records(data: bytes, context: Context) -> Records:
    grid = find_header(data, lambda headings: _header_score(headings, context))
    if grid is None:
        raise FeedError("Found no header row with the columns name and price.")
    second = next(grid.lines, None)
    if second and _continues_header(grid.headings, second.cells):
        grid.headings = _joined(grid.headings, second.cells[:MAX_COLUMNS])
    elif second:
        grid.lines = chain([second], grid.lines)
    lines = checked_lines(grid, has_sections=True)
    first = list(islice(lines, SAMPLED_RECORDS))
    columns = _distinct(grid.headings)
    samples = {
        column: [cell for line in first for cell in line.cells[index : index + 1] if cell]
        for index, column in enumerate(columns)
        if column
    }
    field_map = map_columns(samples, context)
    titles = [read_title(title) for title in (*grid.title, grid.sheet.name)]
    is_net = any(title.tax == "net" for title in titles)
    if is_net and (fault := check_untaxed_note(field_map, context, "The title")):
        field_map.fault, field_map.fields["price"] = fault, []
    field_map.warnings += grid.warnings
    field_map.why_partial = grid.why_partial
    records = _records(columns, chain(first, lines), field_map, grid.sheet.separator)
    return Records(_kind(grid), field_map, records, next((t.sign for t in titles if t.sign), ""))


def _header_score(headings: list[str], context: Context) -> int:
    """Known headings count most. Failing those, the first of the widest lines of words wins."""
    filled = [heading for heading in headings if heading]
    if len(filled) < 2:
        return 0
    chosen = {
        squash(column): name for name, column in {**context.remembered, **context.mapping}.items()
    }
    fields = set(guess_fields(dict.fromkeys(filled, ()), context).fields)
    fields |= {chosen[key] for key in map(squash, filled) if key in chosen}
    is_certain = bool(fields & {"name", "model", "mpn"} and fields & {"price", "shop"})
    worded = sum(not _NUMERIC.fullmatch(heading) for heading in filled)
    return CERTAIN * is_certain + min(20 * len(fields) + min(worded, 19), CERTAIN - 1)


def _continues_header(headings: list[str], cells: list[str]) -> bool:
    """As "net" and "gross" do under "Price": no figure, and nothing under the first heading."""
    start = next(index for index, heading in enumerate(headings) if heading)
    qualities = [read_heading(f"price {cell}") for cell in cells if cell]
    is_about_price = any(each.tax or each.sign or each.is_not_paid for each in qualities)
    has_amount = any(_NUMERIC.fullmatch(cell) and "%" not in cell for cell in cells)
    return is_about_price and not has_amount and not any(cells[start : start + 1])


def _joined(headings: list[str], below: list[str]) -> list[str]:
    joined, above = [], ""
    for heading, cell in zip_longest(headings, below, fillvalue=""):
        above = heading or above  # a merged cell has its text in its first column
        joined.append(f"{above} {cell}" if cell else heading)
    return joined


def _distinct(headings: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    columns = []
    for heading in (" ".join(heading.split()) for heading in headings):
        columns.append(heading + "*" * seen[heading] if heading else "")
        seen[heading] += 1
    return columns


def _records(
    columns: list[str], lines: Iterator[Line], field_map: FieldMap, separator: str
) -> Iterator[Record]:
    amounts = {column for name in AMOUNTS for column in field_map.fields.get(name, ())}
    splittable = [pair for pair in pairwise(columns) if pair[0] in amounts and separator == ","]
    for line in lines:
        cells = dict(zip(columns, line.cells, strict=False))
        record = Record(f"line {line.number}", cells, line.problem)
        for column, following in splittable:
            if _is_split(cells, column, following, field_map):
                amount = f"{cells[column]},{cells[following]}"
                record.problem = f"'{amount}' seems to be one amount, split at its comma. Quote it."
        if line.is_open_ended and len(line.cells) <= len(columns):
            record.open_column = columns[len(line.cells) - 1]
        yield record


def _is_split(cells: dict[str, str], column: str, following: str, field_map: FieldMap) -> bool:
    """Whether an unquoted `1,299.00` or `4,50` fills two columns of a row that is not too long."""
    amount = cells.get(column, "")
    rest = _FIRST_HALF.fullmatch(amount) and _SECOND_HALF.fullmatch(cells.get(following, ""))
    if not rest or (rest[2] and len(rest[1]) == 2):
        return False
    name = next((n for n, columns in field_map.fields.items() if following in columns), "")
    if name in _NEVER_NUMBERS or (name in AMOUNTS and rest[1].startswith("0")):
        return True
    if name in AMOUNTS:  # beside a price of 1, a former price of 299.00 is no better
        return bool(rest[2]) and int(re.sub(r"\D", "", amount)) * 10 < int(rest[1])
    others = field_map.samples.get(following, ())
    if 2 * sum(bool(_NUMERIC.fullmatch(cell)) for cell in others) <= len(others):
        return bool(rest[2]) or not name or name in ("condition", "category", "colour")
    return bool(rest[2]) and sum("." in cell for cell in others) < max(2, len(others) / 2)


def _kind(grid: Grid) -> str:
    sheet = grid.sheet
    if sheet.name:
        return f"workbook, sheet '{sheet.name}'"
    return f"text with {_SEPARATOR_NAMES[sheet.separator]}, read as {sheet.encoding}"
