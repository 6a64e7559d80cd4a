"""How likely each candidate pair is to be one product."""

from collections.abc import Sequence

from comparator.matching import rules
from comparator.matching.candidates import Index


def score(index: Index, new: Sequence[int]) -> dict[tuple[int, int], float]:
    scores = {}
    for first, second in index.pairs(new).tolist():
        one, other = index.profiles[first], index.profiles[second]
        if rules.same_gtin(one, other) or len(rules.shared_code(one, other)) >= 7:
            scores[first, second] = 0.95
    return scores
