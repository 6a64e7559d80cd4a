"""How likely each candidate pair is to be one product: first alone, then in its catalogue."""

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from comparator.matching import decision, rules, word_signals
from comparator.matching.candidates import Index, Pairs, distinct_pairs, without
from comparator.matching.clustering import Edge
from comparator.matching.differences import SIDES, Side, Titles
from comparator.matching.evidence import Drops, ShopCouples, Usage, earlier_evidence
from comparator.matching.fact_signals import Facts
from comparator.matching.forest import Column, Features, Forest
from comparator.matching.records import Lessons, WordEvidence
from comparator.matching.repeats import listings, repeated_pairs
from comparator.matching.rivals import Friends, closeness, margins

PARAMETERS = Path(__file__).with_name("scorer.json")
PLAUSIBLE = 0.03  # pairs below this on their own are dropped
INTRODUCED_FROM = 0.1
LEAST_VOTES = 1.5  # on a word, for its evidence to be worth keeping
HIGHEST = 0.999  # a learned score is never certain
SETTLED = "settled"  # a column beside the signals, which outranks them
BATCH = 20_000  # pairs compared at once, which bounds the memory

Batch = tuple[Pairs, Features]


@dataclass(frozen=True, slots=True)
class Scorer:
    alone: Forest
    in_context: Forest


@cache
def shipped_scorer() -> Scorer:
    forests = json.loads(PARAMETERS.read_bytes())
    return Scorer(**{name: Forest(**forest) for name, forest in forests.items()})


@dataclass(frozen=True, slots=True)
class Survey:
    """The plausible pairs with all their signals, and what they show about words."""

    pairs: Pairs
    features: Features
    words: dict[str, WordEvidence]


class Comparer:
    """The candidate pairs of a catalogue, and the signals of any pairs."""

    def __init__(self, index: Index, lessons: Lessons | None = None) -> None:
        lessons = lessons or Lessons()
        self.index = index
        self.repeats = repeated_pairs(index)
        self.listings = listings(index, self.repeats)
        self._titles = Titles(index, lessons.verdicts)
        self._facts = Facts(index, self.listings)
        self._earlier = earlier_evidence(self._titles, lessons.words)
        repeats = np.array(list(self.repeats), dtype=np.int64).reshape(-1, 2)
        pairs = distinct_pairs(np.concatenate([index.pairs(range(len(index.profiles))), repeats]))
        is_one_shop = np.equal(*index.shops[pairs.T])
        siblings = pairs[is_one_shop & np.not_equal(*self.listings[pairs.T])]
        self.candidates = pairs[~is_one_shop]
        self._usage = Usage(self._titles, siblings, self._earlier[2])

    def alone(self, pairs: Pairs) -> Iterator[Batch]:
        """The signals that need no other pair's score."""
        facts = self._facts
        for batch in np.array_split(pairs, len(pairs) // BATCH + 1):
            sides = self._titles.compare(batch)
            features = {"catalogue": np.full(len(batch), min(math.log(len(self.listings)), 7))}
            for signal in (facts.spelling, facts.models, facts.contents, facts.prices):
                features |= signal(sides[0].offers, sides[0].others)
            for name, side in zip(SIDES, sides, strict=True):
                found = word_signals.overlap(side) | word_signals.places(side)
                found |= word_signals.shops_usage(side, self._usage)
                found |= facts.mentions(side.offers, side.others)
                found |= facts.codes(side.offers, side.others)
                features |= {f"{name} {signal}": column for signal, column in found.items()}
            features["model shared"] = facts.share_a_model(sides[0].offers, sides[0].others)
            features |= word_signals.both_sides(features) | word_signals.exchanges(*sides)
            features[SETTLED] = self._settled(sides)
            yield batch, _compact(features)

    def _settled(self, sides: tuple[Side, Side]) -> Column:
        """1 for a pair with one barcode, and -1 where the admin says its difference matters."""
        is_told = sum(s.total(s.is_left & self._titles.are_telling[s.word]) for s in sides) > 0
        return np.where(
            self._facts.share_a_barcode(sides[0].offers, sides[0].others), 1, -1 * is_told
        )

    def in_context(self, pairs: Pairs, alone: Features) -> Survey:
        """Adds the signals that come from all the plausible pairs' first scores."""
        scores, shops = alone["alone"], self.index.shops
        features = margins(pairs, scores, shops, self.listings)
        features |= closeness(pairs, alone["both lacking"], shops, self.listings)
        features |= self.friends(pairs, scores).features(pairs, scores)
        trust = np.maximum(1 / (1 + np.exp(-features["assigned margin"])), alone[SETTLED])
        couples = ShopCouples(shops, pairs, trust)
        features |= couples.wording(alone["both lacking"])
        features |= couples.prices(self._facts.price_ratios(*pairs.T))
        sides = self._titles.compare(pairs)
        drops = Drops(sides, trust, self._earlier[:2])
        for name, side in zip(SIDES, sides, strict=True):
            found = word_signals.dropping(side, drops)
            features |= {f"{name} {signal}": column for signal, column in found.items()}
        rows = np.column_stack([*drops.totals(), self._usage.separating]).round(2).tolist()
        words = zip(self._titles.vocabulary, rows, strict=True)
        shown = {word: WordEvidence(*row) for word, row in words if row[1] >= LEAST_VOTES}
        return Survey(pairs, alone | _compact(features), shown)

    def friends(self, pairs: Pairs, scores: Column) -> Friends:
        """A repeat is a friend of the listing that it repeats."""
        repeats = np.flatnonzero(self.listings != np.arange(len(self.listings)))
        pairs = np.concatenate([pairs, np.column_stack([self.listings[repeats], repeats])])
        return Friends(pairs, np.concatenate([scores, np.ones(len(repeats))]), len(self.listings))


def _compact(features: Features) -> Features:
    return {name: column.astype(np.float32) for name, column in features.items()}


def plausible(comparer: Comparer, batches: Iterable[Batch], alone: Forest) -> Batch:
    """The pairs that break no rule and might be one product, with their score as "alone"."""
    profiles, kept = comparer.index.profiles, []
    for pairs, features in batches:
        scores = alone.probabilities(features)
        scores = np.where(features[SETTLED], (features[SETTLED] > 0) * HIGHEST, scores)
        rows = [
            row
            for row in np.flatnonzero(scores >= PLAUSIBLE).tolist()
            if not rules.conflict(profiles[pairs[row, 0]], profiles[pairs[row, 1]])
        ]
        chosen = np.array(rows, dtype=np.int64)
        columns = features | {"alone": scores}
        kept.append((pairs[chosen], {name: column[chosen] for name, column in columns.items()}))
    return _joined(kept)


def _joined(batches: Sequence[Batch]) -> Batch:
    pairs, features = zip(*batches, strict=True)
    columns = {name: np.concatenate([each[name] for each in features]) for name in features[0]}
    return np.concatenate(pairs), columns


def survey(comparer: Comparer, batches: Iterable[Batch], alone: Forest) -> Survey:
    """The plausible candidates and the pairs that a third offer introduces, with all signals."""
    pairs, features = found = plausible(comparer, batches, alone)
    introduced = comparer.friends(pairs, features["alone"]).introductions(INTRODUCED_FROM)
    introduced = introduced[np.not_equal(*comparer.index.shops[introduced.T])]
    more = plausible(comparer, comparer.alone(without(introduced, comparer.candidates)), alone)
    return comparer.in_context(*_joined([found, more]))


def final_scores(comparer: Comparer, surveyed: Survey, in_context: Forest) -> dict[Edge, float]:
    probabilities = in_context.probabilities(surveyed.features)
    scores = decision.wary(probabilities, surveyed.features, surveyed.pairs, comparer.index)
    edges = ((first, second) for first, second in surveyed.pairs.tolist())
    return dict(zip(edges, scores.clip(max=HIGHEST).tolist(), strict=True)) | comparer.repeats
