"""Find the few offers worth comparing with each offer, through the rare keys that they share."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from comparator.matching.profiles import Profile, read_profile
from comparator.matching.records import Record

SEARCH_BUDGET = 1000  # offers that one offer's keys may fetch together
CANDIDATES = 30
# A word in three of ten offers is not known to be common, so small catalogues count as this big.
SMALLEST_CATALOGUE = 500

Pairs = NDArray[np.int64]  # rows of two positions in a list of profiles, the lower first


@dataclass(frozen=True, slots=True)
class KeyCounts:
    """The size of the catalogue, and how many of its offers have each key."""

    offers: int
    counts: Mapping[str, int]


def keys(record: Record) -> set[str]:
    """What to index an offer under."""
    return set(read_profile(record).keys)


def search_keys(record: Record, counts: KeyCounts) -> list[str]:
    """The keys under which to look for an offer's neighbours."""
    return _rarest(read_profile(record).keys, counts.counts)


def _rarest(all_keys: Iterable[str], counts: Mapping[str, int]) -> list[str]:
    chosen, fetched = [], 0
    for count, key in sorted((counts.get(key, 0), key) for key in all_keys):
        fetched += count
        if fetched > SEARCH_BUDGET:
            break
        chosen.append(key)
    return chosen


class Index:
    """Profiles by key, and each key's rarity from 0 (in every offer) to 1 (in one)."""

    def __init__(self, profiles: Sequence[Profile], catalogue: KeyCounts | None = None) -> None:
        holders = defaultdict(list)
        for position, profile in enumerate(profiles):
            for key in profile.keys:
                holders[key].append(position)
        catalogue = catalogue or KeyCounts(0, {})
        size = max(catalogue.offers, len(profiles)) + SMALLEST_CATALOGUE
        self.profiles = profiles
        self.counts = {k: max(len(held), catalogue.counts.get(k, 0)) for k, held in holders.items()}
        self.rarity = {key: 1 - math.log(count, size) for key, count in self.counts.items()}
        self._holders = {key: np.array(held) for key, held in holders.items() if len(held) > 1}
        self.weights = np.array([sum(self.rarity[k] ** 2 for k in p.keys) for p in profiles])

    def pairs(self, positions: Iterable[int]) -> Pairs:
        """Each of these profiles with its nearest others."""
        rows = [np.empty((0, 2), dtype=np.int64)]
        for position in positions:
            nearest = self._nearest(position)
            rows.append(np.column_stack([np.full(len(nearest), position), nearest]))
        return distinct_pairs(np.concatenate(rows))

    def _nearest(self, position: int) -> NDArray[np.int64]:
        shared = (key for key in self.profiles[position].keys if key in self._holders)
        chosen = _rarest(shared, self.counts)
        if not chosen:
            return np.empty(0, dtype=np.int64)
        holders = [self._holders[key] for key in chosen]
        votes = np.repeat([self.rarity[key] ** 2 for key in chosen], [len(h) for h in holders])
        others, slots = np.unique(np.concatenate(holders), return_inverse=True)
        likeness = np.bincount(slots, votes) / self.weights[others] ** 0.35
        return others[np.argsort(-likeness, kind="stable")[: CANDIDATES + 1]]


def distinct_pairs(rows: Pairs) -> Pairs:
    rows = np.sort(rows[rows[:, 0] != rows[:, 1]], axis=1)
    return rows[np.unique(_packed(rows), return_index=True)[1]]


def without(pairs: Pairs, unwanted: Pairs) -> Pairs:
    return pairs[~np.isin(_packed(pairs), _packed(unwanted), assume_unique=True)]


def _packed(pairs: Pairs) -> NDArray[np.int64]:
    return pairs[:, 0] << 32 | pairs[:, 1]
