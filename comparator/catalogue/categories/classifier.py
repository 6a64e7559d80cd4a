"""Naive Bayes over a title's words and the beginnings of its model codes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from extraction.titles.words import fold, has_digit, words

SMOOTHING = 0.01
# Naive Bayes is sure even of goods that it has never met, so ask how much of the title it knows.
LEAST_FAMILIAR_SHARE = 0.42
LEAST_LOG_ODDS = 1.0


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
        for title, category_id in examples:
            column, features = columns.setdefault(category_id, len(columns)), _features(title)
            totals[column] += len(features)
            for feature in features:
                self._counts[feature][column] += 1
        self._category_ids = list(columns)
        sizes = np.array([totals[column] for column in columns.values()])
        self._unseen = np.log(SMOOTHING / (sizes + SMOOTHING * (len(self._counts) + 1)))

    def classify(self, title: str) -> int | None:
        """None when the title is unlike every category, or as like one as another."""
        features = _features(title)
        known = [self._counts[feature] for feature in features if feature in self._counts]
        if not known:
            return None
        columns = [column for counts in known for column in counts]
        gains = np.log1p(np.array([n for counts in known for n in counts.values()]) / SMOOTHING)
        scores = np.bincount(columns, gains, len(self._unseen)) + len(known) * self._unseen
        best = int(scores.argmax())
        is_familiar = columns.count(best) > LEAST_FAMILIAR_SHARE * len(features)
        is_clear = np.count_nonzero(scores > scores[best] - LEAST_LOG_ODDS) == 1
        return self._category_ids[best] if is_familiar and is_clear else None
