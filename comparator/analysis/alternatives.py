"""Products like a given one, from a bounded set of candidates."""

from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from django.db.models import Q

from comparator.analysis.current import current_summaries, read_summaries
from comparator.analysis.search import headlines, index, terms
from comparator.analysis.search.language import asking_language_once
from comparator.catalogue.models import ProductSummary

CANDIDATES = 40
SHOWN = 4
MAX_NAME_WORDS = 8
# Without a category to vouch for a candidate, this share of the names' terms must be common.
LEAST_LIKENESS = 0.2
WEIGHT_OF_PRICE = 0.5


@dataclass(frozen=True)
class Alternatives:
    cheaper: list[ProductSummary]
    similar: list[ProductSummary]  # the rest; none is in both lists


class _Candidate(NamedTuple):
    pk: int
    name: str
    price: Decimal
    total: Decimal
    unit_price: Decimal | None
    unit: str


@asking_language_once()
def find_alternatives(summary: ProductSummary) -> Alternatives:
    own_terms = _name_terms(summary.name)
    scores = {}
    for candidate in _candidates(summary):
        their_terms = _name_terms(candidate.name)
        likeness = len(own_terms & their_terms) / (len(own_terms | their_terms) or 1)
        if summary.category_id or likeness >= LEAST_LIKENESS:
            scores[candidate] = likeness + WEIGHT_OF_PRICE * _nearness(summary, candidate)
    best = sorted(scores, key=lambda candidate: (-scores[candidate], candidate.pk))
    cheaper = [candidate.pk for candidate in best if _is_cheaper(candidate, summary)][:SHOWN]
    similar = [candidate.pk for candidate in best if candidate.pk not in cheaper][:SHOWN]
    rows = read_summaries(cheaper + similar)
    return Alternatives(
        [row for row in rows if row.pk in cheaper], [row for row in rows if row.pk in similar]
    )


def _candidates(summary: ProductSummary) -> list[_Candidate]:
    others = current_summaries().exclude(pk=summary.pk).filter(total__isnull=False)
    if summary.family:  # a smaller pack is no cheaper alternative
        others = others.exclude(family=summary.family)
    rows = others.values_list(*_Candidate._fields)
    if summary.category_id is None:
        return [_Candidate(*row) for row in rows.filter(_sharing_a_word(summary.name))]
    peers, total = rows.filter(category=summary.category_id), summary.total or 0
    below = peers.filter(total__lt=total).order_by("-total")[:CANDIDATES]
    above = peers.filter(total__gte=total).order_by("total")[:CANDIDATES]
    return [_Candidate(*row) for row in [*below, *above]]


def _name_terms(name: str) -> set[str]:
    return set(map(terms.stem, terms.text_words(headlines.headline(name))))


def _sharing_a_word(name: str) -> Q:
    words = [word for word in terms.pieces(terms.fold(name)) if word.isalpha() and len(word) > 2]
    each = (index.some_matches(terms.word_clauses(w), CANDIDATES) for w in words[:MAX_NAME_WORDS])
    return index.among("pk", set().union(*each))


def _nearness(summary: ProductSummary, candidate: _Candidate) -> float:
    if not summary.total:
        return 0
    return float(min(summary.total, candidate.total) / max(summary.total, candidate.total))


def _is_cheaper(candidate: _Candidate, summary: ProductSummary) -> bool:
    """On every count: one total may include shipping and the other not, and a pack be smaller."""
    if summary.price is None or summary.total is None:
        return False
    ours, theirs = summary.unit_price, candidate.unit_price
    if (ours or theirs) and not (
        ours and theirs and candidate.unit == summary.unit and theirs < ours
    ):
        return False
    return candidate.price < summary.price and candidate.total < summary.total
