"""What a search found, read only as far as the caller needs."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.db.models import QuerySet

from comparator.analysis.current import read_summaries
from comparator.analysis.families import one_per_family
from comparator.analysis.search.queries import Query
from comparator.catalogue.models import ProductSummary

MOST_SURVEYED = 1001
_ROWS_PER_CARD = 2

Summaries = QuerySet[ProductSummary]


class Hidden(NamedTuple):
    """How many products a list leaves out. None is some, but not counted."""

    by_filters: int | None
    by_sort: int | None


@dataclass(frozen=True)
class Found:
    query: Query
    summaries: Summaries  # lazy, in a stable order, with every size of a family
    filtered_out: Summaries  # that the words find, but the filters hide
    unsortable: Summaries  # that pass the filters, but lack the figure that is sorted by
    is_sampled: bool  # these two hold only a part, because very many products have the words

    @property
    def corrected_query(self) -> str:
        """What was searched for instead, if anything."""
        return self.query.corrected

    @property
    def is_identified(self) -> bool:
        """Whether the query is a barcode or an address."""
        return self.query.product_ids is not None

    @cached_property
    def some_ids(self) -> list[int]:
        """The first ones, in order. One query serves the count, the facets and the page."""
        return self._ids(0, MOST_SURVEYED)

    def count(self, at_most: int) -> int:
        is_enough = at_most <= MOST_SURVEYED or len(self.some_ids) < MOST_SURVEYED
        return min(at_most, len(self.some_ids if is_enough else self._ids(0, at_most)))

    def first(self, count: int) -> list[ProductSummary]:
        return read_summaries(self._ids(0, count))

    def page(self, start: int, stop: int) -> list[ProductSummary]:
        """A slice of the cards, for a caller that also counts them."""
        is_surveyed = stop <= MOST_SURVEYED
        return read_summaries(self.some_ids[start:stop] if is_surveyed else self._ids(start, stop))

    def hidden(self) -> Hidden:
        return Hidden(self._hidden_cards(self.filtered_out), self._hidden_cards(self.unsortable))

    def _hidden_cards(self, hidden: Summaries) -> int | None:
        """A family is not hidden while one of its sizes is listed."""
        rows = list(hidden.values_list("pk", "family")[:MOST_SURVEYED])
        if len(rows) == MOST_SURVEYED or (rows and self.is_sampled):
            return None
        kin = self.summaries.filter(family__in={family for _, family in rows if family})
        listed = set(kin.order_by().values_list("family", flat=True))
        return len(one_per_family(row for row in rows if row[1] not in listed))

    def _ids(self, start: int, stop: int) -> list[int]:
        """Each family's first product stands for it, so more rows may be needed than cards."""
        rows, limit = self.summaries.values_list("pk", "family"), stop * _ROWS_PER_CARD
        while True:
            read = list(rows[:limit])
            ids = one_per_family(read)
            if len(ids) >= stop or len(read) < limit:
                return ids[start:stop]
            limit *= 4
