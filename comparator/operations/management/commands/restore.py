from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.template.defaultfilters import pluralize

from comparator.core.commands import FileCommand, WrongCall
from comparator.operations.backups import BackupError, restore_backup


class Command(FileCommand):
    help = "Fill a new database from a backup. Stop the site first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="discard what is there now")

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        try:
            with file.open("rb") as source:
                rows = restore_backup(source, replace=replace)
        except OSError as error:
            raise WrongCall(f"Cannot read {file}: {error.strerror}.") from error
        except BackupError as error:
            raise CommandError(str(error)) from error
        self.warn(f"Restored {rows:,} row{pluralize(rows)}.")
