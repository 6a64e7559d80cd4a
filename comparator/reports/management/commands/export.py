from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from comparator.core.commands import DatabaseCommand
from comparator.reports.command_line import add_format_options, write_out
from comparator.reports.contents.catalogue import export
from comparator.reports.table import Report


class Command(DatabaseCommand):
    help = "Print one row for each current offer."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("what", choices=["offers"])
        add_format_options(parser, ["csv", "xlsx", "xml", "json"])

    def handle(self, *args: Any, format: str, output: Path | None, **options: Any) -> None:
        write_out(Report("offers", "Offers", [], export()), format, output)
