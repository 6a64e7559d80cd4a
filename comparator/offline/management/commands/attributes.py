from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from comparator.core.commands import FileCommand, add_output_option
from comparator.offline.offer_tables import read_identified, write_csv
from extraction.tables import Row
from extraction.titles import unit_quantity
from extraction.titles.attributes import read_attributes

COLUMNS = ["id", "brand", "model", "capacity", "colour", "pack_size", "total", "unit"]


class Command(FileCommand):
    help = "Read brand, model code, capacity, colour, pack size and total out of a table's titles."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="with id,name and perhaps description")
        add_output_option(parser)

    def handle(self, *args: Any, file: Path, output: Path | None, **options: Any) -> None:
        write_csv(output, COLUMNS, map(_cells, read_identified(file, ["name"])))


def _cells(row: Row) -> list[object]:
    found = read_attributes(row["name"], row["description"])
    total = unit_quantity(row["name"])
    bought = [f"{total.amount.normalize():f}", total.unit] if total else [None, None]
    described = [found.brand, found.model, found.capacity, found.colour, found.pack_size]
    return [row["id"], *described, *bought]
