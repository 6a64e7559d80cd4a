"""A suffix array with its LCP intervals, which stands for both a suffix tree and a PAT tree."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydivsufsort import divsufsort, kasai

SHORT_TEXT = 400  # up to here a plain sort takes less time than divsufsort needs to set up

Numbers = NDArray[np.int32]


class Interval(NamedTuple):
    """An inner node of the suffix tree: the suffixes ranked `first` to `last` share a prefix."""

    length: int
    first: int
    last: int

    @property
    def occurrences(self) -> int:
        return self.last - self.first + 1


def _sort_suffixes(text: Numbers) -> Numbers:
    if len(text) > SHORT_TEXT:
        return divsufsort(text)
    packed = text.astype(">u4").tobytes()
    return np.array(sorted(range(len(text)), key=lambda start: packed[4 * start :]), np.int32)


class SuffixArray:
    """The suffixes of one or more sequences of numbers from 0 up. No match crosses a sequence.

    Positions count through `text`, in which each sequence is followed by an end mark of its own.
    """

    def __init__(self, sequences: Sequence[Sequence[int] | Numbers]) -> None:
        sizes = np.array([len(sequence) + 1 for sequence in sequences])
        self.starts = np.cumsum(sizes) - sizes
        self.text = np.empty(sizes.sum(), np.int32)
        for number, (start, sequence) in enumerate(zip(self.starts, sequences, strict=True)):
            self.text[start : start + len(sequence)] = sequence
            self.text[start + len(sequence)] = -1 - number
        self.text += len(sequences)
        self.owners = np.repeat(np.arange(len(sequences)), sizes)
        self.order = _sort_suffixes(self.text)
        self.lcp = kasai(self.text, self.order)  # between each rank and the next

    def positions(self, interval: Interval) -> list[int]:
        """Where the interval's prefix occurs in `text`, ascending."""
        return np.sort(self.order[interval.first : interval.last + 1]).tolist()

    def locate(self, position: int) -> tuple[int, int]:
        """The sequence that a position lies in, and the offset in it."""
        owner = int(self.owners[position])
        return owner, position - int(self.starts[owner])

    def intervals(self, min_length: int = 1) -> Iterator[Interval]:
        """Every repeat that cannot be extended to the right, children before their parents."""
        unfinished = [(0, 0)]
        for rank, shared in enumerate(self.lcp.tolist()):
            first = rank
            while shared < unfinished[-1][0]:
                length, first = unfinished.pop()
                if length >= min_length:
                    yield Interval(length, first, rank)
            if shared > unfinished[-1][0]:
                unfinished.append((shared, first))

    def longest_shared(self) -> Interval | None:
        """The longest run that occurs in all of two or more sequences.

        Of equally long runs the most central is taken, which keeps a tree of cuts balanced.
        """
        firsts, lasts = self._windows_over_all_sequences()
        lengths = np.minimum.reduceat(self.lcp, np.column_stack((firsts, lasts)).ravel())[::2]
        length = int(lengths.max())
        if not length:
            return None
        ranks = firsts[lengths == length]
        offsets = self.order[ranks] - self.starts[self.owners[self.order[ranks]]]
        rank = ranks[np.argsort(offsets, kind="stable")[len(ranks) // 2]]
        breaks = np.flatnonzero(self.lcp < length)
        after = np.searchsorted(breaks, rank)
        return Interval(length, int(breaks[after - 1]) + 1, int(breaks[after]))

    def _windows_over_all_sequences(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The shortest ranges of ranks that hold a suffix of every sequence."""
        owners = self.owners[self.order]
        size, count = len(owners), len(self.starts)
        by_owner = np.argsort(owners, kind="stable")
        next_of_owner = np.full(size, size)
        same = owners[by_owner[1:]] == owners[by_owner[:-1]]
        next_of_owner[by_owner[:-1][same]] = by_owner[1:][same]
        # The end marks take the first ranks, one for each sequence.
        lasts = np.maximum.accumulate(np.concatenate(([count - 1], next_of_owner)))
        firsts = np.flatnonzero(lasts[:-1] < lasts[1:])
        return firsts, lasts[firsts]
