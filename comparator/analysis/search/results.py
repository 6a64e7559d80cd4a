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

Summaries = QuerySet[ProductSummary]


class Hidden(NamedTuple):
    """How many products a list leaves out. None is some, but not counted."""

    by_filters: int | None
    by_sort: int | None


@dataclass(frozen=True)
class Found:
    query: Query
    summaries: Summaries  # lazy, in a stable order, with every size of a family
    sample: Summaries | None  # a part of them, in no order, if too many match to sort them all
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

    @property
    def some_ids(self) -> list[int]:
        """As many cards as are counted, though not always the first ones."""
        return self._sampled_ids or self._first_ids

    def typical_ids(self, count: int) -> list[int]:
        """The first cards, or some from all over the sample, in which neighbours are alike."""
        step = max(1, len(self._sampled_ids) // count)
        return self.some_ids[::step][:count]

    def count(self, at_most: int) -> int:
        is_enough = at_most <= MOST_SURVEYED or len(self.some_ids) < MOST_SURVEYED
        return min(at_most, len(self.some_ids if is_enough else _cards(self.summaries, at_most)))

    def first(self, count: int) -> list[ProductSummary]:
        return read_summaries(_cards(self.summaries, count))

    def page(self, start: int, stop: int) -> list[ProductSummary]:
        """A slice of the cards, for a caller that also counts them."""
        is_surveyed = stop <= MOST_SURVEYED and not self._sampled_ids
        ids = self._first_ids if is_surveyed else _cards(self.summaries, stop)
        return read_summaries(ids[start:stop])

    def hidden(self) -> Hidden:
        return Hidden(self._hidden_cards(self.filtered_out), self._hidden_cards(self.unsortable))

    @cached_property
    def _first_ids(self) -> list[int]:
        """One query serves the count, the facets and the page."""
        return _cards(self.summaries, MOST_SURVEYED)

    @cached_property
    def _sampled_ids(self) -> list[int]:
        """Empty unless the sample alone has more cards than are counted."""
        if self.sample is None:
            return []
        ids = _cards(self.sample, MOST_SURVEYED, rows_per_card=1)  # unsorted, so cheap to repeat
        return ids if len(ids) == MOST_SURVEYED else []

    def _hidden_cards(self, hidden: Summaries) -> int | None:
        """A family is not hidden while one of its sizes is listed."""
        if self.is_sampled:
            return None if hidden.exists() else 0
        rows = list(hidden.values_list("pk", "family")[:MOST_SURVEYED])
        if len(rows) == MOST_SURVEYED:
            return None
        kin = self.summaries.filter(family__in={family for _, family in rows if family})
        listed = set(kin.order_by().values_list("family", flat=True))
        return len(one_per_family(row for row in rows if row[1] not in listed))


def _cards(summaries: Summaries, at_most: int, rows_per_card: int = 2) -> list[int]:
    """Each family's first product stands for it, so more rows may be needed than cards."""
    rows, limit = summaries.values_list("pk", "family"), at_most * rows_per_card
    while True:
        read = list(rows[:limit])
        ids = one_per_family(read)
        if len(ids) >= at_most or len(read) < limit:
            return ids[:at_most]
        limit *= 4
