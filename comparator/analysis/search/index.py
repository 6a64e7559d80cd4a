"""Asking the full-text index: FTS5 on SQLite, a GIN index on PostgreSQL."""

import json
from collections.abc import Collection, Iterable

from django.db import connection
from django.db.models import F, Q
from django.db.models.expressions import RawSQL
from django.db.models.lookups import In

from comparator.analysis.models import SearchEntry
from comparator.analysis.search import terms
from comparator.analysis.search.terms import Clause


def some_matches(clauses: Iterable[Clause], at_most: int) -> list[int]:
    """Product ids, in no order."""
    select, expression = _select(clauses)
    with connection.cursor() as cursor:
        cursor.execute(f"{select} LIMIT %s", [expression, at_most])
        return [pk for (pk,) in cursor.fetchall()]


def has_match(clauses: Iterable[Clause]) -> bool:
    return bool(some_matches(clauses, 1))


def matching(clauses: Iterable[Clause]) -> Q:
    """A condition on summaries, for words that many products have."""
    select, expression = _select(clauses)
    # Neither database can look up a sum, so each makes the set of matches once and tests rows
    # against it, which is quicker than a look-up for every match.
    return Q(In(F("pk") + 0, RawSQL(select, [expression])))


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


def _select(clauses: Iterable[Clause]) -> tuple[str, str]:
    # Terms hold only letters, digits and underscores, so quotes around them are enough.
    if connection.vendor == "postgresql":
        select = "SELECT product_id FROM analysis_searchentry WHERE vector @@ %s::tsquery"
        quote, either, both = "'", " | ", " & "
    else:
        select = "SELECT rowid FROM analysis_fulltext WHERE analysis_fulltext MATCH %s"
        quote, either, both = '"', " OR ", " AND "
    groups = (either.join(f"{quote}{term}{quote}" for term in sorted(c)) for c in clauses)
    return select, both.join(f"({group})" for group in groups)
