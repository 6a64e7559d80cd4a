import os
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from comparator.core.commands import DatabaseCommand, open_output
from comparator.operations.backups import write_backup


class Command(DatabaseCommand):
    help = "Save the whole database to a file. The site may keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="such as backup.jsonl.gz")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        os.umask(0o077)  # it holds password hashes and API tokens
        with open_output(file) as output:
            rows = write_backup(output)
        self.warn(f"Saved {rows:,} rows to {file}.")
