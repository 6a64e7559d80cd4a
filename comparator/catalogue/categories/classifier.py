"""Naive Bayes over a title's words and the beginnings of its model codes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from extraction.titles.words import fold, has_digit, words

SMOOTHING = 0.01
# Naive Bayes is sure even of goods that it has never met, so ask how much of the title it knows.
LEAST_FAMILIAR_SHARE = 0.42
LEAST_LOG_ODDS = 1.0
# A feature is distinctive if nine tenths of its use is in one category. A title needs some.
DISTINCTIVE_USE = 0.9
LEAST_DISTINCTIVE_SHARE = 0.05
# Titles with a feature this many times commoner than their category predicts are of another kind.
MOST_SURPRISE = 3


def _features(title: str) -> set[str]:
    tokens = words(fold(title))
    features = {*tokens, *map(" ".join, pairwise(["^", *tokens, "$"]))}
    for code in filter(has_digit, tokens):
        # A maker's codes for one kind of goods begin alike and have one shape.
        features.update(f"{code[:length]}*" for length in range(2, 6))
        features.add("#" + re.sub(r"\d", "0", code))
    return features


class TitleClassifier:
    def __init__(self, examples: Iterable[tuple[str, int]]) -> None:
        """Learn from titles with their category ids."""
        columns: dict[int, int] = {}
        self._counts: dict[str, Counter[int]] = defaultdict(Counter)
        totals: Counter[int] = Counter()
        self._titles: Counter[int] = Counter()
        for title, category_id in examples:
            column, features = columns.setdefault(category_id, len(columns)), _features(title)
            totals[column] += len(features)
            self._titles[column] += 1
            for feature in features:
                self._counts[feature][column] += 1
        self._category_ids = list(columns)
        sizes = np.array([totals[column] for column in columns.values()])
        self._unseen = np.log(SMOOTHING / (sizes + SMOOTHING * (len(self._counts) + 1)))

    def classify(self, titles: Sequence[str]) -> list[int | None]:
        """A category id for each title, or None where that is unsure.

        The titles are judged together. Dishwashers look like washing machines, but many of them
        share words that no washing machine has, and that gives them away.
        """
        features = list(map(_features, titles))
        likeliest = list(map(self._likeliest, features))
        groups = Counter(likeliest)
        seen = Counter((f, c) for own, c in zip(features, likeliest, strict=True) for f in own)

        def is_surprising(feature: str, column: int) -> bool:
            known = self._counts[feature][column] if feature in self._counts else 0
            expected = (known + 0.5) * groups[column] / self._titles[column]
            return seen[feature, column] - 1 >= MOST_SURPRISE * (1 + expected)

        return [
            None
            if column is None
            or not self._is_familiar(own, column)
            or any(is_surprising(feature, column) for feature in own)
            else self._category_ids[column]
            for own, column in zip(features, likeliest, strict=True)
        ]

    def _likeliest(self, features: set[str]) -> int | None:
        """None when the title is as like one category as another."""
        known = [self._counts[feature] for feature in features if feature in self._counts]
        if not known:
            return None
        columns = [column for counts in known for column in counts]
        gains = np.log1p(np.array([n for counts in known for n in counts.values()]) / SMOOTHING)
        scores = np.bincount(columns, gains, len(self._unseen)) + len(known) * self._unseen
        best = int(scores.argmax())
        return best if np.count_nonzero(scores > scores[best] - LEAST_LOG_ODDS) == 1 else None

    def _is_familiar(self, features: set[str], column: int) -> bool:
        known = [self._counts[f] for f in features if column in self._counts.get(f, ())]
        if len(known) <= LEAST_FAMILIAR_SHARE * len(features):
            return False
        distinctive = sum(self._is_distinctive(counts, column) for counts in known)
        return distinctive >= LEAST_DISTINCTIVE_SHARE * len(features)

    def _is_distinctive(self, counts: Counter[int], column: int) -> bool:
        use = sum(count / self._titles[other] for other, count in counts.items())
        return counts[column] > 1 and counts[column] / self._titles[column] >= DISTINCTIVE_USE * use
