"""Choosing where the database starts: at the matches, at a condition's index, or at the sort's.

Every way gives the same products in the same order. Left alone, SQLite takes a condition's index
and sorts all that it finds, and PostgreSQL walks a sorted index for words that are too rare.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

from django.db import connection
from django.db.models import BigIntegerField, ExpressionWrapper, F, Field, FloatField, QuerySet

from comparator.analysis.search import index
from comparator.analysis.search.terms import Clause
from comparator.catalogue.models import ProductSummary
from comparator.core.money import AmountField

# Up to this many matches are all read and sorted. With more, walking a sorted index is quicker.
FEW_MATCHES = 2000
# PostgreSQL reads two rows at each step of that walk, so there it pays only from this many.
WORTH_A_WALK = 5000
# With this many, reading products in any order soon comes upon enough of them.
COMMON_MATCHES = 30_000
# On PostgreSQL, testing a product for the words costs as much as reading this many matches.
ROW_COST = 3

Summaries = QuerySet[ProductSummary]
Conditions = dict[str, object]  # by lookup, such as `total__gte`

_INDEXED: dict[str, Field] = {
    "category": BigIntegerField(),
    "total": AmountField(),
    "rating": FloatField(),
}


@dataclass(frozen=True)
class Plan:
    """For those of `base` that meet the conditions and match the clauses."""

    base: Summaries
    conditions: Conditions
    clauses: list[Clause]
    walked: Collection[str]  # the filtered columns that the sort's index has
    is_sparse: bool  # `base` itself may leave out most products

    @cached_property
    def has_few_matches(self) -> bool:
        return bool(self.clauses) and index.count_matches(self.clauses, FEW_MATCHES) < FEW_MATCHES

    @property
    def sorts_all(self) -> bool:
        """Whether no order is quicker to read than the sorted one."""
        return self.has_few_matches or (self._starts_at_matches and not self._narrowest)

    def for_sorting(self) -> Summaries:
        if self._starts_at_matches:
            return self.base.filter(index.looked_up(self.clauses), **self.conditions)
        unwalked = (column for column in _INDEXED if column not in self.walked)
        summaries = self._hiding(c for c in unwalked if self._count(c, FEW_MATCHES) == FEW_MATCHES)
        if not self.clauses:
            return summaries
        is_unfiltered = not (self.conditions or self.is_sparse)
        if is_unfiltered and not _is_postgresql() and self._matches_reach(COMMON_MATCHES):
            return summaries.filter(index.by_row(self.clauses))
        return summaries.filter(index.for_walk(self.clauses))

    def among(self, ids: Collection[int]) -> Summaries:
        """Of known matches. The database looks up these ids and reads no other row."""
        return self._hiding(_INDEXED).filter(index.among("pk", ids))

    def any_ids(self, at_most: int) -> list[int]:
        """In whichever order is quickest."""
        summaries = self.base.filter(**self.conditions)
        if not self.clauses:
            return first_ids(summaries, at_most)
        if not self._narrowest:
            return index.first_matches(self.clauses, summaries, None, at_most)
        count, column = self._narrowest
        if count < FEW_MATCHES or (_is_postgresql() and self._matches_reach(ROW_COST * count)):
            few = self._hiding(_INDEXED.keys() - {column})
            return first_ids(few.filter(index.by_row(self.clauses)), at_most)
        return index.first_matches(self.clauses, summaries, self._meeting(column), at_most)

    @cached_property
    def _starts_at_matches(self) -> bool:
        if self.clauses and not self.has_few_matches and _is_postgresql():
            return not self._matches_reach(WORTH_A_WALK)
        return self.has_few_matches

    @cached_property
    def _narrowest(self) -> tuple[int, str] | None:
        """The column whose conditions fewest products meet, and how many, unless that is common."""
        counts = ((self._count(column, COMMON_MATCHES), column) for column in _INDEXED)
        return min((pair for pair in counts if pair[0] < COMMON_MATCHES), default=None)

    def _matches_reach(self, many: int) -> bool:
        return index.guess_matches(self.clauses, many) == many

    def _count(self, column: str, at_most: int) -> int:
        """About how many products meet the conditions on a column."""
        return index.guess_rows(self._meeting(column), at_most) if self._on(column) else at_most

    def _meeting(self, column: str) -> Summaries:
        return ProductSummary.objects.filter(**self._on(column))

    def _on(self, column: str) -> Conditions:
        return {name: value for name, value in self.conditions.items() if name.startswith(column)}

    def _hiding(self, columns: Iterable[str]) -> Summaries:
        """Apply the conditions. SQLite cannot use a column's index for a sum with zero."""
        summaries, remaining = self.base, dict(self.conditions)
        for column in () if _is_postgresql() else columns:
            if own := self._on(column):
                hidden = {f"hidden_{column}": ExpressionWrapper(F(column) + 0, _INDEXED[column])}
                tests = {f"hidden_{lookup}": remaining.pop(lookup) for lookup in own}
                summaries = summaries.alias(**hidden).filter(**tests)
        return summaries.filter(**remaining)


def first_ids(summaries: Summaries, at_most: int) -> list[int]:
    return list(summaries.values_list("pk", flat=True)[:at_most])


def _is_postgresql() -> bool:
    return connection.vendor == "postgresql"
