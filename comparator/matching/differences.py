"""Many pairs' aligned words in flat arrays, so that a signal is a few array steps."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from comparator.matching.alignment import HINTED, align
from comparator.matching.candidates import Index, Pairs
from comparator.matching.common_words import EDITIONS, GENERIC, KINDS, LITTLE, NAME, kind_of
from comparator.matching.forest import Column
from comparator.matching.profiles import MAX_KEY_LENGTH

SIDES = ("brief", "full")  # of a pair: the offer whose title says less, and the other


def labels(values: Iterable[Hashable]) -> Column:
    """The same number for equal values."""
    seen: dict[Hashable, int] = {}
    return np.array([seen.setdefault(value, len(seen)) for value in values], dtype=np.int64)


class Titles:
    """Every title's words, one after another, as numbers in one vocabulary."""

    def __init__(self, index: Index, verdicts: Mapping[str, bool]) -> None:
        self.profiles = profiles = index.profiles
        self.weights = index.weights
        self.shops = index.shops
        self.vocabulary = list(dict.fromkeys(word for p in profiles for word in p.words))
        self.words = labels(word for profile in profiles for word in profile.words)
        self.lengths = np.array([len(profile.words) for profile in profiles])
        self.starts = self.lengths.cumsum() - self.lengths
        self.offers = np.repeat(np.arange(len(profiles)), self.lengths)
        kinds = (LITTLE if verdicts.get(word) else kind_of(word) for word in self.vocabulary)
        self.kinds = np.array([*map(KINDS.index, kinds)], dtype=np.int8)
        self.are_telling = np.array([verdicts.get(w) is False for w in self.vocabulary], dtype=bool)
        self.are_editions = np.array([word in EDITIONS for word in self.vocabulary], dtype=bool)
        self.rarities = np.array([index.rarity[word[:MAX_KEY_LENGTH]] for word in self.vocabulary])

    def compare(self, pairs: Pairs) -> tuple["Side", "Side"]:
        """Of each pair, the offer whose title says less and the one whose title says more."""
        is_swapped = self.weights[pairs[:, 0]] > self.weights[pairs[:, 1]]
        brief, full = np.where(is_swapped[:, None], pairs[:, ::-1], pairs).T
        ours, theirs = bytearray(), bytearray()
        for one, other in zip(brief.tolist(), full.tolist(), strict=True):
            our_grades, their_grades = align(self.profiles[one], self.profiles[other])
            ours.extend(our_grades)
            theirs.extend(their_grades)
        sides = Side(self, brief, full, np.array(ours)), Side(self, full, brief, np.array(theirs))
        _name_swapped_goods(sides)
        return sides


def _name_swapped_goods(sides: tuple["Side", "Side"]) -> None:
    """A generic word may go unsaid, but "jacket" against "coat" is a difference like any other."""
    lacking = [side.is_left & side.is_kind(GENERIC) for side in sides]
    is_swap = (sides[0].total(lacking[0]) > 0) & (sides[1].total(lacking[1]) > 0)
    for side, rows in zip(sides, lacking, strict=True):
        side.kinds[rows & is_swap[side.pair]] = KINDS.index(NAME)


@dataclass(frozen=True, eq=False)
class Side:
    """One offer of each pair. The grades, and the properties, have a row for each of its words."""

    titles: Titles
    offers: Column
    others: Column
    grades: Column

    @cached_property
    def pair(self) -> Column:
        return np.repeat(np.arange(len(self.offers)), self.titles.lengths[self.offers])

    @cached_property
    def place(self) -> Column:
        """In its title, from 0."""
        lengths = self.titles.lengths[self.offers]
        return np.arange(len(self.pair)) - (lengths.cumsum() - lengths)[self.pair]

    @cached_property
    def row(self) -> Column:
        """In the words of all titles."""
        return self.titles.starts[self.offers][self.pair] + self.place

    @cached_property
    def word(self) -> Column:
        return self.titles.words[self.row]

    @cached_property
    def rarity(self) -> Column:
        return self.titles.rarities[self.word]

    @cached_property
    def is_left(self) -> Column:
        return self.grades <= HINTED

    @cached_property
    def kinds(self) -> Column:
        return self.titles.kinds[self.word]

    def is_kind(self, *kinds: str) -> Column:
        return np.array([kind in kinds for kind in KINDS])[self.kinds]

    def total(self, values: Column) -> Column:
        """For each pair, the sum over its words."""
        return np.bincount(self.pair, values, len(self.offers))

    def peak(self, values: Column) -> Column:
        """For each pair, the highest value of any word, and at least 0."""
        peaks = np.zeros(len(self.offers))
        rows = np.flatnonzero(values)
        np.maximum.at(peaks, self.pair[rows], values[rows].astype(float))
        return peaks
