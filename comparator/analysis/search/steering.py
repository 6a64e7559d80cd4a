"""Applying conditions on summaries so that the database takes the index that pays.

PostgreSQL sees from its statistics which one does. SQLite would always take a condition's index
and sort all that it finds, so the column is hidden from it, in a sum with zero.
"""

from collections.abc import Collection, Iterable

from django.db import connection
from django.db.models import BigIntegerField, ExpressionWrapper, F, Field, FloatField

from comparator.analysis.search import index
from comparator.analysis.search.results import Summaries
from comparator.analysis.search.terms import Clause
from comparator.catalogue.models import ProductSummary
from comparator.core.money import AmountField

# Up to this many matches are all read and sorted. With more, walking a sorted index is quicker.
FEW_MATCHES = 2000
# With this many, reading products in any order soon comes upon enough of them.
COMMON_MATCHES = 30_000

Conditions = dict[str, object]  # by lookup, such as `total__gte`

_INDEXED: dict[str, Field] = {
    "category": BigIntegerField(),
    "total": AmountField(),
    "rating": FloatField(),
}


def for_walking(summaries: Summaries, conditions: Conditions, walked: Collection[str]) -> Summaries:
    """The database walks the sort's index, which has the `walked` columns, until a page is full."""
    common = (
        column
        for column in _INDEXED
        if column not in walked and (own := _on(column, conditions)) and _are_many(own, FEW_MATCHES)
    )
    return _hiding(summaries, conditions, common)


def among_ids(summaries: Summaries, conditions: Conditions, ids: Collection[int]) -> Summaries:
    """The database looks up these ids and reads no other row."""
    return _hiding(summaries, conditions, _INDEXED).filter(index.among("pk", ids))


def any_ids(
    summaries: Summaries, conditions: Conditions, clauses: list[Clause], at_most: int
) -> list[int]:
    """Of products that meet the conditions and the clauses, in whichever order is quickest."""
    if not clauses:
        return _first_ids(summaries.filter(**conditions), at_most)
    # A condition that few products meet is tested in its index, to save reading every match.
    for column in _INDEXED if connection.vendor == "sqlite" else ():
        own = _on(column, conditions)
        if own and not _are_many(own, COMMON_MATCHES):
            both = ProductSummary.objects.filter(index.checked(clauses, by_row=False), **own)
            return _first_ids(_hiding(summaries, conditions, _INDEXED).filter(pk__in=both), at_most)
    return index.first_matches(clauses, summaries.filter(**conditions), at_most)


def _first_ids(summaries: Summaries, at_most: int) -> list[int]:
    return list(summaries.values_list("pk", flat=True)[:at_most])


def _hiding(summaries: Summaries, conditions: Conditions, columns: Iterable[str]) -> Summaries:
    remaining = dict(conditions)
    for column in columns if connection.vendor == "sqlite" else ():
        if own := _on(column, conditions):
            hidden = {f"hidden_{column}": ExpressionWrapper(F(column) + 0, _INDEXED[column])}
            tests = {f"hidden_{lookup}": remaining.pop(lookup) for lookup in own}
            summaries = summaries.alias(**hidden).filter(**tests)
    return summaries.filter(**remaining)


def _on(column: str, conditions: Conditions) -> Conditions:
    return {lookup: value for lookup, value in conditions.items() if lookup.startswith(column)}


def _are_many(conditions: Conditions, many: int) -> bool:
    return ProductSummary.objects.filter(**conditions)[many - 1 :].exists()
