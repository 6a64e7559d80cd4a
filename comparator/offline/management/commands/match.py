from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from comparator.core.commands import FileCommand, add_output_option
from comparator.matching import Record, match
from comparator.offline.offer_tables import read_identified, write_csv
from extraction.feeds.cells import read_money
from extraction.feeds.items import BadRow
from extraction.tables import Row


class Command(FileCommand):
    help = "Group a table's offers into products, and print id,product."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file",
            type=Path,
            help="with id,shop,name and any of brand,gtin,mpn,price,currency,description",
        )
        add_output_option(parser)

    def handle(self, *args: Any, file: Path, output: Path | None, **options: Any) -> None:
        records = [self._record(row) for row in read_identified(file, ["shop", "name"])]
        first_of = {o: group.records[0] for group in match(records).groups for o in group.records}
        numbers: dict[str, int] = {}  # products are numbered in the order of the file
        rows = [(r.id, numbers.setdefault(first_of[r.id], len(numbers) + 1)) for r in records]
        write_csv(output, ["id", "product"], rows)

    def _record(self, row: Row) -> Record:
        price, currency = None, row["currency"].upper() or None
        try:
            if row["price"]:
                price, currency = read_money(row["price"], currency)
        except BadRow as error:
            self.warn(f"Line {row.line}: {error} Matching it without a price.")
        return Record(
            id=row["id"],
            shop=row["shop"].casefold(),
            name=row["name"],
            brand=row["brand"],
            gtin=row["gtin"],
            mpn=row["mpn"],
            price=price,
            currency=currency or "",
            description=row["description"],
        )
