"""The databases' id counters, which Django can only reset to the highest id in use.

Addresses, saved reports and Undo name deleted rows by id, so no id may be given out twice.
"""

from collections.abc import Iterator, Mapping, Sequence

from django.db import connection, models

Tables = Sequence[type[models.Model]]

_READ = {
    "sqlite": "SELECT max(seq) FROM sqlite_sequence WHERE name = %(table)s",
    "postgresql": "SELECT pg_sequence_last_value(pg_get_serial_sequence(%(table)s, %(column)s))",
}
_WRITE = {
    "sqlite": [
        "DELETE FROM sqlite_sequence WHERE name = %(table)s",
        "INSERT INTO sqlite_sequence (name, seq) VALUES (%(table)s, %(last)s)",
    ],
    "postgresql": ["SELECT setval(pg_get_serial_sequence(%(table)s, %(column)s), %(last)s)"],
}


def last_ids(tables: Tables) -> dict[str, int]:
    """By table, for those that count their ids."""
    found = {}
    with connection.cursor() as cursor:
        for counter in _counters(tables):
            cursor.execute(_READ[connection.vendor], counter)
            found[counter["table"]] = cursor.fetchone()[0] or 0
    return found


def resume_ids(tables: Tables, saved: Mapping[str, int]) -> None:
    """Move the counters on to these. None is moved back."""
    present = last_ids(tables)
    with connection.cursor() as cursor:
        for counter in _counters(tables):
            if (last := saved.get(counter["table"], 0)) > present[counter["table"]]:
                for statement in _WRITE[connection.vendor]:
                    cursor.execute(statement, {**counter, "last": last})


def _counters(tables: Tables) -> Iterator[dict[str, str]]:
    for model in tables:
        if key := model._meta.auto_field:
            yield {"table": model._meta.db_table, "column": str(key.column)}
