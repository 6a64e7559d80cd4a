"""Backups that restore into SQLite or PostgreSQL, and into any later version.

A backup is gzipped JSON Lines. Its first line names the format and the migrations that were
applied, and the last id that each table gave out. Each later line is
`{"model", "columns", "rows"}`. Restoring builds the tables as they were then, fills them, and
migrates on from there.
"""

import base64
import gzip
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from decimal import Decimal
from typing import Any, BinaryIO
from uuid import UUID

from django.apps import apps as current_apps
from django.apps.registry import Apps
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils.duration import duration_iso_string

from comparator.core.batches import batched
from comparator.core.locks import exclusive
from comparator.operations.ids import last_ids, resume_ids

FORMAT, VERSION = "trinity-comparator-backup", 1
ROWS_PER_LINE = 1000
FILES_PER_LINE = 5


class BackupError(ValueError):
    """The backup cannot be restored here; nothing was changed."""


def write_backup(output: BinaryIO) -> int:
    """The site may keep running. Returns the number of rows."""
    count = 0
    with gzip.open(output, "wt", compresslevel=3, encoding="utf-8") as file, _snapshot():
        migrations = MigrationExecutor(connection).loader.graph.leaf_nodes()
        header = {"format": FORMAT, "version": VERSION, "migrations": migrations}
        print(json.dumps(header | {"last_ids": last_ids(_tables(current_apps))}), file=file)
        for model in _tables(current_apps):
            fields = model._meta.concrete_fields
            columns = [field.attname for field in fields]
            has_files = any(isinstance(field, models.BinaryField) for field in fields)
            size = FILES_PER_LINE if has_files else ROWS_PER_LINE
            stored = model._base_manager.order_by("pk").values_list(*columns)
            for rows in batched(stored.iterator(size), size):
                line = {"model": model._meta.label_lower, "columns": columns, "rows": rows}
                print(json.dumps(line, default=_as_text), file=file)
                count += len(rows)
    return count


def restore_backup(source: BinaryIO, *, replace: bool) -> int:
    """All of it or nothing, even if the process is killed. Returns the number of rows."""
    try:
        with gzip.open(source, "rt", encoding="utf-8") as lines, exclusive("migrate"):
            executor = MigrationExecutor(connection, _check_before_migration)
            header = json.loads(lines.readline())
            targets = _migrations_of(header, executor)
            _check_target(executor, targets, replace)
            # SQLite can alter tables in a transaction only if its checks were off before it began.
            with connection.constraint_checks_disabled(), transaction.atomic():
                count = _fill(executor.migrate(targets).apps, map(json.loads, lines))
                _migrate_onwards()
                resume_ids(_tables(current_apps), header.get("last_ids", {}))
    except (gzip.BadGzipFile, EOFError, zlib.error, json.JSONDecodeError, UnicodeError) as error:
        raise BackupError("The file is not a whole backup. Nothing was changed.") from error
    return count


def holds_data() -> bool:
    """Whether anyone has used the site. Merely starting it fills some tables too."""
    tables = {"auth_user", "shops_shop", "catalogue_product", "tracking_discovery"}
    with connection.cursor() as cursor:
        for table in tables.intersection(connection.introspection.table_names()):
            cursor.execute(f"SELECT 1 FROM {table} LIMIT 1")
            if cursor.fetchone():
                return True
    return False


def _migrate_onwards() -> None:
    executor = MigrationExecutor(connection, _check_before_migration)
    executor.migrate(executor.loader.graph.leaf_nodes())
    call_command("migrate", interactive=False, verbosity=0, skip_checks=True)  # adds permissions
    connection.check_constraints()


def _check_before_migration(action: str, *details: object) -> None:
    """PostgreSQL alters no table whose rows still await their checks."""
    if action == "apply_start" and connection.vendor == "postgresql":
        connection.check_constraints()


def _tables(apps: Apps) -> list[type[models.Model]]:
    known = apps.get_models(include_auto_created=True)
    return [model for model in known if model._meta.managed and not model._meta.proxy]


@contextmanager
def _snapshot() -> Iterator[None]:
    """One view of all tables that holds up no writer; atomic() would on SQLite."""
    is_sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _as_text(value: object) -> str:
    """In the form that the field's to_python reads back, to the microsecond."""
    match value:
        case bytes() | memoryview():
            return base64.b64encode(value).decode()
        case timedelta():
            return duration_iso_string(value)
        case date():
            return value.isoformat()
        case Decimal() | UUID():
            return str(value)
    raise TypeError(f"A backup has no form for {type(value).__name__}.")


def _migrations_of(header: Any, executor: MigrationExecutor) -> list[tuple[str, str | None]]:
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise BackupError("The file is not a backup of Trinity Comparator.")
    targets = [(app, name) for app, name in header["migrations"]]
    if header["version"] > VERSION or any(t not in executor.loader.graph.nodes for t in targets):
        raise BackupError("A newer version made this backup. Upgrade first.")
    return targets


def _check_target(executor: MigrationExecutor, targets: list[Any], replace: bool) -> None:
    applied = set(executor.loader.applied_migrations)
    needed = {step for target in targets for step in executor.loader.graph.forwards_plan(target)}
    if applied - needed:
        raise BackupError("An older version made this backup. Restore it into a new database.")
    if applied and not replace:
        raise BackupError("The database is in use. Restore into a new one, or pass --replace.")


def _fill(then: Apps, lines: Iterator[dict[str, Any]]) -> int:
    tables, count = _tables(then), 0
    names = [model._meta.db_table for model in tables]
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), names))
    for line in lines:
        _insert(then.get_model(line["model"]), line["columns"], line["rows"])
        count += len(line["rows"])
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)
    return count


def _insert(model: type[models.Model], columns: list[str], rows: list[list[Any]]) -> None:
    """Not through the models, whose automatic dates would overwrite the saved ones."""
    by_name = {field.attname: field for field in model._meta.concrete_fields}
    fields = [by_name[name] for name in columns]
    quote = connection.ops.quote_name
    names = ", ".join(quote(str(field.column)) for field in fields)
    marks = ", ".join(["%s"] * len(fields))
    values = [
        [f.get_db_prep_save(f.to_python(v), connection) for f, v in zip(fields, row, strict=True)]
        for row in rows
    ]
    with connection.cursor() as cursor:
        statement = f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({marks})"
        cursor.executemany(statement, values)
