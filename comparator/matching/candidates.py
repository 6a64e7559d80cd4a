"""Find the few offers worth comparing with each offer, through the rare keys that they share."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from comparator.matching.profiles import Profile, read_profile
from comparator.matching.records import Record

SEARCH_BUDGET = 1000  # offers that one offer's keys may fetch together
NEAR_ENOUGH = 0.2  # as a share of the nearest offer's likeness
NEAREST = 60  # of which these few are compared:
CANDIDATES = 18
CANDIDATES_PER_SHOP = 4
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
    return rarest_keys(read_profile(record).keys, counts.counts)


def rarest_keys(all_keys: Iterable[str], counts: Mapping[str, int]) -> list[str]:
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
        self.shops = np.unique([p.record.shop for p in profiles], return_inverse=True)[1]
        self.is_cut = _cut_titles(profiles)
        self.counts = {k: max(len(held), catalogue.counts.get(k, 0)) for k, held in holders.items()}
        self.rarity = {key: 1 - math.log(count, size) for key, count in self.counts.items()}
        self._holders = {  # each with its vote
            key: (np.array(held), np.full(len(held), self.rarity[key] ** 2))
            for key, held in holders.items()
            if len(held) > 1
        }
        self.weights = np.array([sum(self.rarity[k] ** 2 for k in p.keys) for p in profiles])
        self._lengths = self.weights**0.35

    def pairs(self, positions: Iterable[int]) -> Pairs:
        """Each of these profiles with its nearest others, of which a few are its own shop's."""
        shops, rows = self.shops.tolist(), []
        for position in positions:
            taken: dict[int, int] = defaultdict(int)
            chosen: list[int] = []
            for other in self.nearest(position).tolist():
                taken[shops[other]] += 1
                if taken[shops[other]] <= CANDIDATES_PER_SHOP:
                    chosen += position, other
            rows += chosen[: 2 * CANDIDATES]
        return distinct_pairs(np.array(rows, dtype=np.int64).reshape(-1, 2))

    def nearest(self, position: int) -> NDArray[np.int64]:
        shared = self._holders.keys() & self.profiles[position].keys
        chosen = rarest_keys(shared, self.counts)
        if not chosen:
            return np.empty(0, dtype=np.int64)
        holders, votes = map(
            np.concatenate, zip(*map(self._holders.__getitem__, chosen), strict=True)
        )
        others, slots = np.unique(holders, return_inverse=True)
        likeness = np.bincount(slots, votes) / self._lengths[others]
        likeness[others == position] = 0
        near = np.flatnonzero(likeness > NEAR_ENOUGH * likeness.max())
        return others[near[np.argsort(-likeness[near], kind="stable")[:NEAREST]]]


def _cut_titles(profiles: Sequence[Profile]) -> NDArray[np.bool_]:
    """Whether each title ends where unusually many of its shop's do, as a till cuts them."""
    ends = [(profile.record.shop, len(profile.record.name)) for profile in profiles]
    counts = Counter(ends)
    limits = {
        (shop, length)
        for (shop, length), count in counts.items()
        if count >= 10 + 3 * (counts[shop, length + 1] + counts[shop, length + 2])
    }
    # A cut after a space leaves a title one character shorter.
    return np.array([(shop, n) in limits or (shop, n + 1) in limits for shop, n in ends])


def distinct_pairs(rows: Pairs) -> Pairs:
    rows = np.sort(rows[rows[:, 0] != rows[:, 1]], axis=1)
    return rows[np.unique(_packed(rows), return_index=True)[1]]


def without(pairs: Pairs, unwanted: Pairs) -> Pairs:
    return pairs[~np.isin(_packed(pairs), _packed(unwanted), assume_unique=True)]


def _packed(pairs: Pairs) -> NDArray[np.int64]:
    return pairs[:, 0] << 32 | pairs[:, 1]
