"""Suggestions from one shopper's recent views and searches."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from comparator.analysis.alternatives import find_alternatives
from comparator.analysis.current import catch_up
from comparator.analysis.search.filtering import ProductFilter, find_products
from comparator.catalogue.models import ProductSummary

CLUES_OF_EACH_KIND = 3
PER_SEARCH = 8
SHOWN = 12


@dataclass(frozen=True)
class Suggestion:
    summary: ProductSummary
    viewed: str = ""  # the product, or else the search, that led to it
    searched: str = ""


def suggest_for(viewed: Sequence[ProductSummary], searches: Sequence[str]) -> list[Suggestion]:
    """Both come newest first. A product scores for each clue, the more the newer the clue is."""
    catch_up()
    seen = {summary.pk for summary in viewed}
    scores: dict[int, float] = defaultdict(float)
    suggestions: dict[int, Suggestion] = {}
    for age, led_to in _clues(viewed, searches):
        unseen = (suggestion for suggestion in led_to if suggestion.summary.pk not in seen)
        for place, suggestion in enumerate(unseen):
            scores[suggestion.summary.pk] += 1 / (1 + age + place)
            suggestions.setdefault(suggestion.summary.pk, suggestion)
    best = sorted(scores, key=scores.__getitem__, reverse=True)
    return [suggestions[pk] for pk in best[:SHOWN]]


def _clues(
    viewed: Sequence[ProductSummary], searches: Sequence[str]
) -> Iterator[tuple[int, list[Suggestion]]]:
    for age, summary in enumerate(viewed[:CLUES_OF_EACH_KIND]):
        alternatives = find_alternatives(summary)
        alike = alternatives.cheaper + alternatives.similar
        yield age, [Suggestion(other, viewed=summary.name) for other in alike]
    for age, query in enumerate(searches[:CLUES_OF_EACH_KIND]):
        found = find_products(ProductFilter(query=query)).summaries.filter(total__isnull=False)
        yield age, [Suggestion(summary, searched=query) for summary in found[:PER_SEARCH]]
