"""How likely each candidate pair is to be one product: first alone, then among its rivals."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from comparator.matching import rules
from comparator.matching.candidates import Index, Pairs, without
from comparator.matching.clustering import Edge
from comparator.matching.doubts import is_doubtful
from comparator.matching.features import Comparer, labels
from comparator.matching.forest import Column, Features, Forest
from comparator.matching.repeats import PROBABLE, listings, namesakes, repeated_pairs
from comparator.matching.rivals import Friends, margins

PARAMETERS = Path(__file__).with_name("scorer.json")
PLAUSIBLE = 0.02  # pairs below this on their own are dropped
RULED_FROM = 0.1  # from here on, a pair that breaks a rule would unsettle its rivals
INTRODUCED_FROM = 0.1
NAMESAKE = 0.8  # the least for one brand and model code
HIGHEST = 0.999  # a learned score is never certain
BATCH = 20_000  # pairs compared at once, which bounds the memory


@dataclass(frozen=True, slots=True)
class Scorer:
    alone: Forest
    among_rivals: Forest


@cache
def shipped_scorer() -> Scorer:
    forests = json.loads(PARAMETERS.read_bytes())
    return Scorer(**{name: Forest(**forest) for name, forest in forests.items()})


class Survey:
    """The plausible pairs around some new offers, and what is known about each."""

    def __init__(self, index: Index, new: Sequence[int], alone: Forest) -> None:
        self.shops = labels(profile.record.shop for profile in index.profiles)
        self.repeats = repeated_pairs(index)
        self._listings = listings(index, self.repeats)
        self._comparer = Comparer(index, self._listings)
        self._profiles, self._alone = index.profiles, alone
        self.candidates = self.pairs = np.empty((0, 2), dtype=np.int64)
        self._batches: list[Features] = []
        self._add(index.pairs(new))
        # A known offer's other suitors are the new offer's rivals.
        self._add(index.pairs(np.setdiff1d(self.pairs, new).tolist()))
        self._add(self._friends().introductions(INTRODUCED_FROM))

    def features(self) -> Features:
        scores = self._column("alone")
        return (
            {name: self._column(name) for name in self._batches[0]}
            | margins(self.pairs, scores, self.shops, self._listings)
            | self._friends().features(self.pairs, scores)
        )

    def _add(self, pairs: Pairs) -> None:
        pairs = without(pairs, self.candidates)
        self.candidates = np.concatenate([self.candidates, pairs])
        pairs = pairs[self.shops[pairs[:, 0]] != self.shops[pairs[:, 1]]]
        for batch in np.array_split(pairs, len(pairs) // BATCH + 1):
            features = self._comparer.compare(batch)
            features["alone"] = self._alone.probabilities(features)
            for row in np.flatnonzero(features["alone"] >= RULED_FROM):
                if rules.conflict(*(self._profiles[side] for side in batch[row])):
                    features["alone"][row] = 0
            kept = features["alone"] >= PLAUSIBLE
            self._batches.append({name: column[kept] for name, column in features.items()})
            self.pairs = np.concatenate([self.pairs, batch[kept]])

    def _column(self, name: str) -> Column:
        return np.concatenate([batch[name] for batch in self._batches])

    def _friends(self) -> Friends:
        """A repeat is a friend of the listing that it repeats."""
        repeats = np.flatnonzero(self._listings != np.arange(len(self._listings)))
        pairs = np.concatenate([self.pairs, np.column_stack([self._listings[repeats], repeats])])
        scores = np.concatenate([self._column("alone"), np.ones(len(repeats))])
        return Friends(pairs, scores, len(self.shops))


def score(index: Index, new: Sequence[int], scorer: Scorer) -> dict[Edge, float]:
    survey = Survey(index, new, scorer.alone)
    probabilities = scorer.among_rivals.probabilities(survey.features())
    edges = ((first, second) for first, second in survey.pairs.tolist())
    scores = dict(zip(edges, probabilities.clip(max=HIGHEST).tolist(), strict=True))
    scores |= {edge: max(scores.get(edge, 0), NAMESAKE) for edge in namesakes(index)}
    for (first, second), probability in scores.items():
        one, other = index.profiles[first], index.profiles[second]
        if probability > PROBABLE and is_doubtful(one, other, index.rarity):
            scores[first, second] = PROBABLE
    return scores | survey.repeats
