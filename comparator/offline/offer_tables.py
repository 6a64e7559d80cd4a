"""Tables of offers with one id each, as `match` and `attributes` read and write them."""

import csv
import io
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from django.core.management.base import CommandError

from comparator.core.commands import open_output, read_rows
from extraction.feeds.vocabulary import listed, squash
from extraction.tables import Row


def read_identified(path: Path, required: Collection[str]) -> list[Row]:
    rows = [row for row in read_rows(path, ["id", *required]) if not _is_total(row, required)]
    lines: dict[str, int] = {}
    for row in rows:
        if not row["id"]:
            raise CommandError(f"{path}: Line {row.line} has no id.")
        if (earlier := lines.setdefault(row["id"], row.line)) != row.line:
            raise CommandError(f"{path}: Lines {earlier} and {row.line} have the id '{row['id']}'.")
    return rows


def _is_total(row: Row, required: Collection[str]) -> bool:
    return not any(row[name] for name in required) and squash(row["id"]) in listed("cells", "total")


def write_csv(path: Path | None, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    with open_output(path) as output:
        output.write(text.getvalue().encode())
