from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from comparator.core.commands import DatabaseCommand, read_file
from comparator.imports.bulk import add_products, add_shops
from extraction.tables import TableError


class Command(DatabaseCommand):
    help = "Register shops, or define products to track, from a CSV or XLSX file."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("kind", choices=["shops", "products"])
        parser.add_argument(
            "file",
            type=Path,
            metavar="FILE",
            help="with a url column for shops; with name, gtin or model_code for products",
        )
        parser.add_argument(
            "--allow-private", action="store_true", help="the shops may be on your own network"
        )

    def handle(self, *args: Any, kind: str, file: Path, allow_private: bool, **_: Any) -> None:
        data = read_file(file)
        try:
            outcome = add_shops(data, allow_private) if kind == "shops" else add_products(data)
        except TableError as error:
            raise CommandError(f"{file}: {error}") from error
        for line in [*outcome.problems.lines(), *(f"Warning: {w}" for w in outcome.warnings)]:
            self.warn(line)
        if not (outcome.added or outcome.known):
            raise CommandError(outcome.summary)
        self.warn(outcome.summary)
