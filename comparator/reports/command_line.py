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


def chosen_format(format_name: str | None, path: Path | None) -> str:
    ending = path.suffix[1:].lower() if path else ""
    return format_name or (ending if ending in FORMATS else "csv")


def write_out(report: Report, format_name: str | None, path: Path | None) -> None:
    format_name = chosen_format(format_name, path)
    if FORMATS[format_name].is_for_people and path is None and sys.stdout.isatty():
        raise WrongCall(f"Name a file for it, such as -o {report.name}.{format_name}.")
    try:
        FORMATS[format_name].check(report)
    except ReportRefused as error:
        raise CommandError(str(error)) from error
    with open_output(path) as output:
        output.writelines(FORMATS[format_name].write(report))
