"""Asking the full-text index: FTS5 on SQLite, a GIN index on PostgreSQL."""

import json
from collections.abc import Collection, Sequence
from functools import reduce
from operator import or_
from typing import Any

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import F, OuterRef, Q, QuerySet, Subquery
from django.db.models.expressions import RawSQL
from django.db.models.lookups import In, IsNull

from comparator.analysis.models import SearchEntry
from comparator.analysis.search import terms
from comparator.analysis.search.terms import Clause


def count_matches(clauses: list[Clause], at_most: int) -> int:
    select, expression = _select(clauses)
    return _count(select, [expression], at_most)


def guess_matches(clauses: list[Clause], at_most: int) -> int:
    """Fit only to choose a plan."""
    select, expression = _select(clauses)
    return _guess(select, [expression], at_most)


def guess_rows(rows: QuerySet[Any], at_most: int) -> int:
    """Fit only to choose a plan."""
    return _guess(*_ids_sql(rows), at_most)


def looked_up(clauses: list[Clause], at_most: int | None = None) -> Q:
    """A condition on summaries that starts from the index: quick when few products match."""
    select, expression = _select(clauses)
    if at_most is not None:
        select = f"{select} LIMIT {at_most:d}"
    return Q(pk__in=RawSQL(_read_once(select), [expression]))


def for_walk(clauses: list[Clause]) -> Q | In:
    """The same condition for a walk of another index. SQLite first makes the set of all matches."""
    select, expression = _select(clauses)
    matches = RawSQL(select, [expression])
    # PostgreSQL keeps statistics of the terms, and tests row by row by itself where that pays.
    return Q(pk__in=matches) if connection.vendor == "postgresql" else In(F("pk") + 0, matches)


def by_row(clauses: list[Clause]) -> IsNull:
    """The same condition, tested in the entry of each product that is read."""
    return _within("terms", clauses)


def first_matches(
    clauses: list[Clause], summaries: QuerySet[Any], sieve: QuerySet[Any] | None, at_most: int
) -> list[int]:
    """Ids of matches that are among these summaries. No match after the last of them is read.

    The sieve's ids are read once, and spare reading the summary of a match that is not one.
    """
    select, expression = _select(clauses)
    own = summaries.filter(pk=RawSQL("found.product_id", []))
    # Not EXISTS or AND, which would leave the database to choose where to start.
    test, values = _ids_sql(own)
    if sieve is not None:
        ids, sieve_values = _ids_sql(sieve)
        test = f"CASE WHEN found.product_id IN ({_read_once(ids)}) THEN ({test}) END"
        values = (*sieve_values, *values)
    statement = f"SELECT product_id FROM ({select}) AS found WHERE ({test}) IS NOT NULL LIMIT %s"
    with connection.cursor() as cursor:
        cursor.execute(statement, [expression, *values, at_most])
        return [pk for (pk,) in cursor.fetchall()]


def shops_listing(product_ids: Collection[int]) -> set[int]:
    """From one entry for each product, which is quicker than from all their offers."""
    entries = SearchEntry.objects.filter(among("pk", product_ids)).values_list("terms", flat=True)
    return terms.shop_ids(" ".join(entries))


def among(column: str, ids: Collection[int]) -> Q:
    """As `column__in`, which takes longer to prepare for a thousand ids than to run."""
    if connection.vendor == "postgresql":
        listed = RawSQL("SELECT unnest(%s::bigint[])", [f"{{{','.join(map(str, ids))}}}"])
    else:
        listed = RawSQL("SELECT value FROM json_each(%s)", [json.dumps(list(ids))])
    return Q(**{f"{column}__in": listed})


def in_headline(clauses: list[Clause]) -> IsNull:
    return _within("headline", clauses)


def _within(column: str, clauses: list[Clause]) -> IsNull:
    lookup = f"{column}__contains"
    each = (reduce(or_, (Q(**{lookup: f" {term} "}) for term in sorted(c))) for c in clauses)
    # Not EXISTS, for which PostgreSQL may read every entry.
    entry = SearchEntry.objects.filter(*each, pk=OuterRef("pk"))
    return IsNull(Subquery(entry.values("pk")), False)


def _ids_sql(rows: QuerySet[Any]) -> tuple[str, Sequence[Any]]:
    try:
        return rows.values("pk").query.sql_with_params()
    except EmptyResultSet:  # Django writes no SQL for a condition such as `IN ()`
        return "SELECT 0 WHERE 0 = 1", ()


def _count(select: str, values: Sequence[Any], at_most: int) -> int:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT COUNT(*) FROM ({select} LIMIT %s) AS found", [*values, at_most])
        return int(cursor.fetchone()[0])


def _guess(select: str, values: Sequence[Any], at_most: int) -> int:
    """SQLite counts quickly. PostgreSQL does not, but it keeps statistics."""
    if connection.vendor != "postgresql":
        return _count(select, values, at_most)
    with connection.cursor() as cursor:
        cursor.execute(f"EXPLAIN (FORMAT JSON) {select}", values)
        return min(at_most, cursor.fetchone()[0][0]["Plan"]["Plan Rows"])


def _read_once(select: str) -> str:
    """PostgreSQL expects an array to be short, so it starts from these ids or hashes them."""
    return f"SELECT unnest(ARRAY({select}))" if connection.vendor == "postgresql" else select


def _select(clauses: list[Clause]) -> tuple[str, str]:
    # Terms hold only letters, digits and underscores, so quotes around them are enough.
    if connection.vendor == "postgresql":
        select = "SELECT product_id FROM analysis_searchentry WHERE vector @@ %s::tsquery"
        quote, either, both = "'", " | ", " & "
    else:
        select = (
            "SELECT rowid AS product_id FROM analysis_fulltext WHERE analysis_fulltext MATCH %s"
        )
        quote, either, both = '"', " OR ", " AND "
    groups = (either.join(f"{quote}{term}{quote}" for term in sorted(c)) for c in clauses)
    return select, both.join(f"({group})" for group in groups)
