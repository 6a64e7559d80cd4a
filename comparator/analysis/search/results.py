"""What a search found, read only as far as the caller needs."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import Expression

from comparator.analysis.search.steering import Plan, Summaries, first_ids
from comparator.catalogue.loading import shops_by_id
from comparator.catalogue.models import ProductSummary

MOST_SURVEYED = 1001

Order = tuple[str | Expression, ...]


@dataclass(frozen=True)
class Found:
    corrected_query: str  # what was searched for instead, if anything
    is_identified: bool  # by barcode or address
    _plan: Plan
    _order: Order

    @cached_property
    def summaries(self) -> Summaries:
        """Lazy, in a stable order."""
        return self._plan.for_sorting().order_by(*self._order)

    @cached_property
    def some_ids(self) -> list[int]:
        """One pass over the matches serves the count, the facets and, mostly, the page."""
        return self._ids(MOST_SURVEYED)

    def count(self, at_most: int) -> int:
        is_enough = at_most <= MOST_SURVEYED or len(self.some_ids) < MOST_SURVEYED
        return min(at_most, len(self.some_ids if is_enough else self._ids(at_most)))

    def first(self, count: int) -> list[ProductSummary]:
        return _read(self.summaries, slice(count))

    def page(self, start: int, stop: int) -> list[ProductSummary]:
        """As a slice of `summaries`, for a caller that also counts them."""
        ids, is_all = self.some_ids, len(self.some_ids) < MOST_SURVEYED
        if self._plan.sorts_all and (is_all or stop <= MOST_SURVEYED):
            return _read(self._sorted(ids[start:stop]), slice(None))
        return _read(self._sorted(ids) if is_all else self.summaries, slice(start, stop))

    def _ids(self, at_most: int) -> list[int]:
        if self._plan.sorts_all:
            return first_ids(self.summaries, at_most)
        return self._plan.any_ids(at_most)

    def _sorted(self, ids: list[int]) -> Summaries:
        return self._plan.among(ids).order_by(*self._order)


def _read(summaries: Summaries, part: slice) -> list[ProductSummary]:
    """With their best shops, several times quicker than by a prefetch."""
    found = list(summaries.prefetch_related(None)[part])
    shops = shops_by_id({summary.best_shop_id for summary in found if summary.best_shop_id})
    for summary in found:
        if summary.best_shop_id in shops:
            summary.best_shop = shops[summary.best_shop_id]
    return found
