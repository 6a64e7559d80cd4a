"""Asking the full-text index: FTS5 on SQLite, a GIN index on PostgreSQL."""

import json
from collections.abc import Collection, Iterable

from django.db import connection
from django.db.models import BooleanField, Exists, F, Func, OuterRef, Q
from django.db.models.expressions import RawSQL
from django.db.models.lookups import In

from comparator.analysis.models import SearchEntry
from comparator.analysis.search import terms
from comparator.analysis.search.terms import Clause

# Asked for one row, PostgreSQL hopes to find it early, and reads the whole table if there is none.
_FEWEST_ASKED = 50


def some_matches(clauses: Iterable[Clause], at_most: int) -> list[int]:
    """Product ids, in no order."""
    select, expression = _select(clauses)
    with connection.cursor() as cursor:
        cursor.execute(f"{select} LIMIT %s", [expression, at_most])
        return [pk for (pk,) in cursor.fetchall()]


def has_match(clauses: Iterable[Clause]) -> bool:
    return bool(some_matches(clauses, _FEWEST_ASKED))


def matching(clauses: Iterable[Clause]) -> Q:
    """A condition on summaries, for words that many products have."""
    select, expression = _select(clauses)
    # SQLite would look up every match. It cannot look up a sum, so it follows the order's index.
    key = F("pk") if connection.vendor == "postgresql" else F("pk") + 0
    return Q(In(key, RawSQL(select, [expression])))


def labelled(label: str) -> Q:
    """A condition on a few summaries, which reads their entries and not the index."""
    return Q(Exists(SearchEntry.objects.filter(pk=OuterRef("pk"), terms__contains=f" {label} ")))


def shops_listing(product_ids: Collection[int]) -> set[int]:
    """From one entry for each product, which is quicker than from all their offers."""
    entries = SearchEntry.objects.filter(among("pk", product_ids)).values_list("terms", flat=True)
    return terms.shop_ids(" ".join(entries))


def among(column: str, ids: Collection[int]) -> Q:
    """For looking rows up in the column's index. To test rows found otherwise, use `listed`."""
    if connection.vendor == "postgresql":
        return Q(_InArray(F(column), listed(ids)))
    return Q(**{f"{column}__in": listed(ids)})


def listed(ids: Collection[int]) -> RawSQL:
    """For `__in`, which takes longer to prepare for a thousand plain ids than to run."""
    if connection.vendor == "postgresql":
        return RawSQL("SELECT unnest(%s::bigint[])", [f"{{{','.join(map(str, ids))}}}"])
    return RawSQL("SELECT value FROM json_each(%s)", [json.dumps(list(ids))])


class _InArray(Func):
    """PostgreSQL looks up an array's values in their order, in half the time of a join."""

    template = "%(expressions)s)"
    arg_joiner = " = ANY(ARRAY"
    output_field = BooleanField()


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
