"""CSV and JSON."""

import codecs
import csv
import io
import json
from collections.abc import Iterable, Iterator

from comparator.core.batches import batched
from comparator.reports.table import Cell, Link, Report, as_text, for_programs

ROWS_PER_CHUNK = 500
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_csv(report: Report) -> Iterator[bytes]:
    keys = [column.key for column in report.table.columns]
    yield codecs.BOM_UTF8 + _csv_lines([keys])  # without the mark, Excel garbles accents
    for rows in batched(report.table.rows, ROWS_PER_CHUNK):
        yield _csv_lines(map(row.get, keys) for row in rows)


def _csv_lines(rows: Iterable[Iterable[Cell]]) -> bytes:
    lines = io.StringIO()
    csv.writer(lines).writerows(map(_csv_cell, cells) for cells in rows)
    return lines.getvalue().encode()


def _csv_cell(cell: Cell) -> str:
    if isinstance(cell, Link):
        cell = cell.text
    elif not isinstance(cell, str):
        return as_text(cell)
    return f"'{cell}" if cell.lstrip(" ").startswith(FORMULA_STARTS) else cell


def write_json(report: Report) -> Iterator[bytes]:
    keys = [column.key for column in report.table.columns]
    head = {"report": report.name, "made_at": as_text(report.made_at), "filters": report.filters}
    yield json.dumps(head).removesuffix("}").encode() + b', "rows": ['
    separator = "\n"
    for rows in batched(report.table.rows, ROWS_PER_CHUNK):
        objects = ({key: for_programs(row.get(key)) for key in keys} for row in rows)
        yield (separator + ",\n".join(json.dumps(o, ensure_ascii=False) for o in objects)).encode()
        separator = ",\n"
    yield b"\n]}\n"
