"""What the catalogue itself says about a word that only one title has."""

from collections.abc import Mapping, Sequence

import numpy as np

from comparator.matching.candidates import Pairs
from comparator.matching.differences import Side, Titles
from comparator.matching.forest import Column, Features
from comparator.matching.records import WordEvidence

MOST_SIBLING_WORDS = 2  # that each of two listings has alone, if they are siblings
USUAL_DROP_RATE = 0.2
PRIOR_PAIRS = 5
LONGEST_CHAIN = 3


class Tally:
    """Sums by a whole-number key. It gives a row for each column of values."""

    def __init__(self, keys: Column, *columns: Column) -> None:
        distinct, slots = np.unique(keys, return_inverse=True)
        self._keys = np.append(distinct, np.iinfo(np.int64).max)
        self._sums = np.array([np.bincount(slots, each, len(self._keys)) for each in columns])

    def __getitem__(self, keys: Column) -> Column:
        slots = np.searchsorted(self._keys, keys)
        return np.where(self._keys[slots] == keys, self._sums[:, slots], 0)


class Usage:
    """Which shops use each word, and whether it tells one shop's own listings apart."""

    def __init__(self, titles: Titles, same_shop_pairs: Pairs, earlier: Column) -> None:
        self._titles = titles
        self.counts = np.bincount(titles.words, minlength=len(titles.vocabulary))
        self.shop_sizes = np.bincount(titles.shops)
        self._by_shop = Tally(
            titles.words << 32 | titles.shops[titles.offers], np.ones(len(titles.words))
        )
        # For each word of each title, whether the shop has a like listing without that word.
        self.has_sibling = np.zeros(len(titles.words))
        sides = titles.compare(same_shop_pairs)
        own = [side.total(side.is_left) for side in sides]
        shared = np.minimum(*(side.total(~side.is_left) for side in sides))
        are_siblings = (np.maximum(*own) <= MOST_SIBLING_WORDS) & (shared >= np.maximum(*own))
        for side, count in zip(sides, own, strict=True):
            rows = side.is_left & are_siblings[side.pair]
            np.maximum.at(self.has_sibling, side.row[rows], 1 / count[side.pair[rows]])
        separating = np.bincount(titles.words, self.has_sibling, len(titles.vocabulary))
        self.separating = np.maximum(separating / (self.counts + 1), earlier)

    def in_shop(self, words: Column, offers: Column) -> Column:
        """How often each offer's shop uses each word."""
        return self._by_shop[words << 32 | self._titles.shops[offers]][0]


class Drops:
    """How often each word is dropped, and kept, between offers that seem to be one product.

    A product has one vote on a word, and its own vote never speaks for it.
    """

    def __init__(self, sides: Sequence[Side], trust: Column, earlier: Column) -> None:
        self._titles = titles = sides[0].titles
        self._products = _likely_products(sides[0], trust)
        self._earlier = earlier
        words = np.concatenate([side.word for side in sides])
        owners = np.concatenate([self._own_key(side) for side in sides])
        weights = np.concatenate([trust[side.pair] for side in sides])
        is_left = np.concatenate([side.is_left for side in sides])
        shops = np.concatenate([self._other_shop(side) for side in sides])
        self._anywhere = _votes(words, owners, weights, is_left)
        owners_by_shop = owners * len(titles.shops) + shops
        self._by_shop = _votes(words << 32 | shops, owners_by_shop, weights, is_left)

    def anywhere(self, side: Side) -> Column:
        """Two rows: for each word, the votes that it is dropped, and all the votes."""
        here = _without_own(self._anywhere, side.word, self._own_key(side))
        earlier = self._earlier[:, side.word]
        return np.where(earlier[1] > here[1], earlier, here)

    def by_other_shop(self, side: Side) -> Column:
        shops = self._other_shop(side)
        owners = self._own_key(side) * len(self._titles.shops) + shops
        return _without_own(self._by_shop, side.word << 32 | shops, owners)

    def totals(self) -> list[Column]:
        """For each word of the vocabulary, the votes that it is dropped, and all the votes."""
        return list(self._anywhere[0][np.arange(len(self._titles.vocabulary))])

    def _own_key(self, side: Side) -> Column:
        return self._products[side.offers][side.pair] * len(self._titles.vocabulary) + side.word

    def _other_shop(self, side: Side) -> Column:
        return self._titles.shops[side.others][side.pair]


_Votes = tuple[Tally, Tally]  # in total and by owner; each that a word is dropped, and all


def _votes(keys: Column, owners: Column, weights: Column, is_left: Column) -> _Votes:
    weights = weights / np.maximum(Tally(owners, weights)[owners][0], 1)
    votes = (weights * is_left, weights)
    return Tally(keys, *votes), Tally(owners, *votes)


def _without_own(votes: _Votes, keys: Column, owners: Column) -> Column:
    total, own = votes
    return np.maximum(total[keys] - own[owners], 0)


def _likely_products(side: Side, trust: Column) -> Column:
    """For each offer, the lowest offer that a short chain of trusted pairs leads to."""
    products = np.arange(len(side.titles.lengths))
    ours, theirs = side.offers[trust >= 0.5], side.others[trust >= 0.5]
    for _ in range(LONGEST_CHAIN):
        np.minimum.at(products, ours, products[theirs])
        np.minimum.at(products, theirs, products[ours])
    return products


def earlier_evidence(titles: Titles, words: Mapping[str, WordEvidence]) -> Column:
    """A row for each field of `WordEvidence`, and a column for each word of the vocabulary."""
    rows = [words.get(word, (0, 0, 0)) for word in titles.vocabulary]
    return np.array(rows, dtype=float).reshape(-1, 3).T


class ShopCouples:
    """What is usual between the likely matches of each pair's two shops."""

    def __init__(self, shops: Column, pairs: Pairs, trust: Column) -> None:
        ours, theirs = shops[pairs.T]
        keys = np.minimum(ours, theirs) << 32 | np.maximum(ours, theirs)
        self._couple = np.unique(keys, return_inverse=True)[1]
        self._direction = np.where(ours < theirs, 1, -1)
        self._trust = trust
        self._smaller = np.bincount(shops)[[ours, theirs]].min(axis=0)

    def wording(self, lacking: Column) -> Features:
        """A leftover word means more between shops that usually word their titles alike."""
        matches = np.bincount(self._couple, self._trust)[self._couple] - self._trust
        return {
            "unusually lacking": lacking / self._usual(lacking, 0.5),
            "shared range": (matches + 2) / (self._smaller + 10),
        }

    def prices(self, log_ratios: Column) -> Features:
        ratios = log_ratios * self._direction
        gaps = abs(ratios - self._usual(ratios.clip(-0.5, 0.5), 0))
        spread = self._usual(gaps.clip(max=0.5), 0.15)
        return {"unusual price gap": np.nan_to_num(gaps / spread, nan=1)}

    def _usual(self, values: Column, prior: float) -> Column:
        """The mean over the other pairs, which starts from the prior."""
        trust = self._trust * ~np.isnan(values)
        weighted = trust * np.nan_to_num(values)
        total = np.bincount(self._couple, weighted)[self._couple] - weighted
        others = np.bincount(self._couple, trust)[self._couple] - trust
        return (total + PRIOR_PAIRS * prior) / (others + PRIOR_PAIRS)
