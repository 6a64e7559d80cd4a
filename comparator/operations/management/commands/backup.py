import os
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser
from django.template.defaultfilters import pluralize

from comparator.core.commands import FileCommand, open_output
from comparator.core.database import migrate
from comparator.operations.backups import holds_data, write_backup


class Command(FileCommand):
    help = "Save the whole database to a file. The site may keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="such as backup.jsonl.gz")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if not holds_data():
            raise CommandError(
                "There is nothing to back up: the database has no account, shop or product."
                f" Check COMPARATOR_HOME (now {settings.HOME}) and DATABASE_URL."
            )
        migrate()
        os.umask(0o077)  # it holds password hashes and API tokens
        with open_output(file) as output:
            rows = write_backup(output)
        self.warn(f"Saved {rows:,} row{pluralize(rows)} to {file}.")
