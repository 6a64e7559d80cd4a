"""Reading and writing whole rows, for the statements that a crawl repeats on every page.

The ORM takes several times longer to write such a statement than the database takes to run it.
Values still pass through their fields. No signal is sent, as with `bulk_create`.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.backends.base.base import BaseDatabaseWrapper

from comparator.core.batches import batched

Row = TypeVar("Row", bound=models.Model)

_MOST_VALUES = 30_000  # in one statement; SQLite's limit is 32,766
_STORED_AS_IS: dict[type, type] = {
    models.BooleanField: bool,
    models.CharField: str,
    models.ForeignKey: int,
    models.TextField: str,
}


class _Selection(NamedTuple):
    sql: str
    names: list[str]
    converters: list[tuple[int, Callable[..., object], Any]]  # position, function, column


def select(model: type[Row], condition: str, values: Sequence[Any]) -> list[Row]:
    """The rows that meet an SQL condition, which must hold a `%s` for every value."""
    connection = connections[DEFAULT_DB_ALIAS]
    sql, names, converters = _selection(model)
    with connection.cursor() as cursor:
        cursor.execute(sql + condition, values)
        rows = [list(row) for row in cursor.fetchall()]
    for row in rows:
        for position, convert, column in converters:
            row[position] = convert(row[position], column, connection)
    return [model.from_db(DEFAULT_DB_ALIAS, names, row) for row in rows]


def one_of(column: str, values: Collection[object]) -> str:
    """The SQL condition that a column holds one of these values."""
    return f'"{column}" IN ({_marks(len(values)) or "NULL"})'


def insert(rows: Sequence[models.Model]) -> None:
    """Store new rows of one model, and give each its id."""
    if not rows:
        return
    connection, meta = connections[DEFAULT_DB_ALIAS], rows[0]._meta
    fields = [field for field in meta.concrete_fields if not field.primary_key]
    for batch in batched(rows, _MOST_VALUES // len(fields)):
        tuples = ", ".join([f"({_marks(len(fields))})"] * len(batch))
        sql = f"INSERT INTO {meta.db_table} ({_columns(fields)}) VALUES {tuples} RETURNING id"
        with connection.cursor() as cursor:
            cursor.execute(sql, [v for row in batch for v in _values(row, fields, connection)])
            for row, (row_id,) in zip(batch, cursor.fetchall(), strict=True):
                row.pk, row._state.adding, row._state.db = row_id, False, DEFAULT_DB_ALIAS


def update(rows: Sequence[models.Model], names: Iterable[str]) -> None:
    """Write these fields of stored rows of one model."""
    if not rows:
        return
    connection, meta = connections[DEFAULT_DB_ALIAS], rows[0]._meta
    fields: list[Any] = list(dict.fromkeys(map(meta.get_field, names)))
    changes = ", ".join(f'"{field.column}" = %s' for field in fields)
    values = [[*_values(row, fields, connection), row.pk] for row in rows]
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {meta.db_table} SET {changes} WHERE id = %s", values)


def save(rows: Sequence[models.Model], names: Iterable[str]) -> None:
    """Insert the new rows, and write these fields of the others."""
    update([row for row in rows if row.pk is not None], names)
    insert([row for row in rows if row.pk is None])


@cache
def _selection(model: type[models.Model]) -> _Selection:
    connection, table = connections[DEFAULT_DB_ALIAS], model._meta.db_table
    fields = model._meta.concrete_fields
    columns = [field.get_col(table) for field in fields]
    converters = [
        (position, convert, column)
        for position, column in enumerate(columns)
        for convert in connection.ops.get_db_converters(column)
        + column.get_db_converters(connection)
    ]
    names = [field.attname for field in fields]
    return _Selection(f"SELECT {_columns(fields)} FROM {table} WHERE ", names, converters)


def _values(
    row: models.Model, fields: Sequence[models.Field], connection: BaseDatabaseWrapper
) -> list[Any]:
    return [
        value
        if type(value := getattr(row, field.attname)) is _STORED_AS_IS.get(type(field))
        else field.get_db_prep_save(value, connection)
        for field in fields
    ]


def _columns(fields: Iterable[models.Field]) -> str:
    return ", ".join(f'"{field.column}"' for field in fields)


def _marks(count: int) -> str:
    return ", ".join(["%s"] * count)
