"""What the commands `report` and `export` share."""

import sys
from collections.abc import Collection
from pathlib import Path

from django.core.management.base import CommandError, CommandParser

from comparator.core.commands import WrongCall, add_output_option, open_output
from comparator.reports.formats import FORMATS
from comparator.reports.table import Report, ReportRefused


def add_format_options(parser: CommandParser, formats: Collection[str]) -> None:
    parser.add_argument(
        "--format", type=str.lower, choices=formats, help="default: the ending of -o, or else csv"
    )
    add_output_option(parser)


def write_out(report: Report, format_name: str | None, path: Path | None) -> None:
    ending = path.suffix[1:].lower() if path else ""
    format_name = format_name or (ending if ending in FORMATS else "csv")
    if format_name in ("xlsx", "pdf") and path is None and sys.stdout.isatty():
        raise WrongCall(f"Name a file for it, such as -o {report.name}.{format_name}.")
    try:
        FORMATS[format_name].check(report)
    except ReportRefused as error:
        raise CommandError(str(error)) from error
    with open_output(path) as output:
        output.writelines(FORMATS[format_name].write(report))
