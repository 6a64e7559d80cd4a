"""Asking the full-text index: FTS5 on SQLite, a GIN index on PostgreSQL."""

import json
from collections.abc import Collection
from functools import reduce
from operator import or_
from typing import Any

from django.db import connection
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.lookups import In

from comparator.analysis.models import SearchEntry
from comparator.analysis.search import terms
from comparator.analysis.search.terms import Clause


def count_matches(clauses: list[Clause], at_most: int) -> int:
    select, expression = _select(clauses)
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT COUNT(*) FROM ({select} LIMIT %s) AS found", [expression, at_most])
        return int(cursor.fetchone()[0])


def seem_to_reach(clauses: list[Clause], matches: int) -> bool:
    """A guess, fit only to choose a plan. PostgreSQL would read each row that it counts."""
    if connection.vendor != "postgresql":
        return count_matches(clauses, matches) == matches
    select, expression = _select(clauses)
    with connection.cursor() as cursor:
        cursor.execute(f"EXPLAIN (FORMAT JSON) {select}", [expression])
        return cursor.fetchone()[0][0]["Plan"]["Plan Rows"] >= matches


def looked_up(clauses: list[Clause], at_most: int | None = None) -> Q:
    """A condition on summaries that starts from the index: quick when few products match."""
    select, expression = _select(clauses)
    if at_most is not None:
        select = f"{select} LIMIT {at_most:d}"
    return Q(pk__in=RawSQL(_read_once(select), [expression]))


def in_set(clauses: list[Clause]) -> In:
    """The same condition for a walk of another index. The set of all matches is made first."""
    select, expression = _select(clauses)
    return In(F("pk") + 0, RawSQL(select, [expression]))


def by_row(clauses: list[Clause]) -> Q | Exists:
    """The same condition for a short walk, tested in each product's entry."""
    if connection.vendor != "postgresql":
        return _within("terms", clauses)
    # PostgreSQL keeps statistics of the terms, and tests row by row by itself where that pays.
    select, expression = _select(clauses)
    return Q(pk__in=RawSQL(select, [expression]))


def first_matches(
    clauses: list[Clause], summaries: QuerySet[Any], sieve: QuerySet[Any] | None, at_most: int
) -> list[int]:
    """Ids of matches that are among these summaries. No match after the last of them is read.

    The sieve's ids are read once, and spare reading the summary of a match that is not one.
    """
    select, expression = _select(clauses)
    own = summaries.filter(pk=RawSQL("found.product_id", []))
    # Not EXISTS or AND, which would leave the database to choose where to start.
    test, values = own.values("pk").query.sql_with_params()
    if sieve is not None:
        ids, sieve_values = sieve.values("pk").query.sql_with_params()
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


def in_headline(clauses: list[Clause]) -> Exists:
    return _within("headline", clauses)


def _within(column: str, clauses: list[Clause]) -> Exists:
    lookup = f"{column}__contains"
    each = (reduce(or_, (Q(**{lookup: f" {term} "}) for term in sorted(c))) for c in clauses)
    return Exists(SearchEntry.objects.filter(*each, pk=OuterRef("pk")))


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
