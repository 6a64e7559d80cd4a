"""What all commands share: data on standard output or in a file, and everything else on stderr."""

import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from django.core.management.base import BaseCommand, CommandError, CommandParser

from comparator.core.database import migrate
from extraction.tables import Row, TableError, open_table

# Messages name a setting as the admin's pages do. A command adds its own flag for it.
_FLAGS = {
    "'allow a private address'": "--allow-private",
    "'render JavaScript'": "--render-javascript",
    "set 'currency'": "--currency",
}


def with_flags(message: str) -> str:
    for setting, flag in _FLAGS.items():
        message = message.replace(setting, f"{setting} ({flag})")
    return message


class WrongCall(CommandError):
    def __init__(self, message: str) -> None:
        super().__init__(message, returncode=2)


class FileCommand(BaseCommand):
    """A command that needs no database."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--version", "--verbosity", "--settings", "--pythonpath", "--traceback", "--no-color",
        "--force-color",
    }  # fmt: skip

    def run_from_argv(self, argv: list[str]) -> None:
        """Print an error's message alone. Django would put its class's name first."""
        try:
            super().run_from_argv([*argv[:2], "--traceback", *argv[2:]])  # so that it raises
        except CommandError as error:
            if "--traceback" in argv:
                raise
            self.stderr.write(str(error))
            sys.exit(error.returncode)

    def warn(self, message: str) -> None:
        self.stderr.write(with_flags(message), style_func=str)


class DatabaseCommand(FileCommand):
    """A command that brings the database up to date first."""

    def execute(self, *args: Any, **options: Any) -> str | None:
        migrate()
        return super().execute(*args, **options)


def add_output_option(parser: CommandParser) -> None:
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="write here instead of standard output"
    )


@contextmanager
def open_output(path: Path | None) -> Iterator[BinaryIO]:
    """Standard output, or a file that is replaced only once the new one is complete."""
    if path is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    in_place = path.is_symlink() or (path.exists() and not path.is_file())  # such as /dev/null
    draft = path if in_place else path.with_name(f".{path.name}.part")
    try:
        with draft.open("wb") as file:
            yield file
        if not in_place:
            draft.replace(path)
    except OSError as error:
        raise CommandError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        if not in_place:
            draft.unlink(missing_ok=True)


def read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise WrongCall(f"Cannot read {path}: {error.strerror}.") from error


def read_rows(path: Path, required: Collection[str]) -> list[Row]:
    try:
        table = open_table(read_file(path), required)
        sys.stderr.writelines(f"Warning: {path}: {warning}\n" for warning in table.warnings)
        return table.every_row()
    except TableError as error:
        raise CommandError(f"{path}: {error}") from error
