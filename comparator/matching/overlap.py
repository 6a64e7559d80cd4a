"""How much of one title is found in another, by kind of term and weighted by rarity."""

from collections.abc import Iterator
from itertools import pairwise
from operator import contains

import numpy as np

from comparator.matching.candidates import Index
from comparator.matching.forest import Column, Features
from comparator.matching.profiles import MAX_KEY_LENGTH, Profile
from extraction.titles.words import pieces

KINDS = WORD, LETTERS, NUMBER, JOINT, CODE = "word", "letters", "number", "joint", "code"
STEM = 6  # letters that must agree, so that an inflected ending does not count


def _terms(profile: Profile) -> Iterator[tuple[str, str, str]]:
    """Each term's kind, its key, and what to look for. Short ones must stand alone."""
    for piece in profile.pieces:
        if piece[0].isdigit():
            yield NUMBER, piece, f" {piece} "
        elif len(piece) <= 2:
            yield LETTERS, piece, f" {piece} "
        else:
            yield WORD, piece, piece[:STEM]
    for first, second in pairwise(profile.pieces):
        if first[0].isdigit() != second[0].isdigit():
            yield JOINT, first + second, f" {first} {second} "
    for code in profile.codes:
        yield CODE, code, code


class Overlap:
    """All titles' terms in flat arrays, so that many pairs are compared in a few array steps."""

    def __init__(self, index: Index) -> None:
        rows = [list(dict.fromkeys(_terms(profile))) for profile in index.profiles]
        terms = [term for row in rows for term in row]
        self._lengths = np.array([len(row) for row in rows])
        self._starts = self._lengths.cumsum() - self._lengths
        self._kinds = np.array([KINDS.index(kind) for kind, _, _ in terms], dtype=np.int64)
        self._rarities = np.array([index.rarity[key[:MAX_KEY_LENGTH]] for _, key, _ in terms])
        self._needles = np.array([needle for _, _, needle in terms], dtype=object)
        self._haystacks = np.array(
            [
                f" {' '.join(pieces(f'{p.title} {p.mpn}'))} {p.compact} {p.brand}"
                for p in index.profiles
            ],
            dtype=object,
        )

    def compare(self, sources: Column, targets: Column) -> Features:
        """For each pair, the source's terms that the target has, and those that it lacks."""
        size, lengths = len(sources), self._lengths[sources]
        pair = np.repeat(np.arange(size), lengths)
        term = np.arange(len(pair)) + (self._starts[sources] - lengths.cumsum() + lengths)[pair]
        tests = map(contains, self._haystacks[targets][pair].tolist(), self._needles[term].tolist())
        is_found = np.frombuffer(bytes(tests), dtype=np.uint8)
        cell = (self._kinds[term] * 2 + is_found) * size + pair
        rarities, cells = self._rarities[term], len(KINDS) * 2 * size
        weight = np.bincount(cell, rarities**2, cells).reshape(len(KINDS), 2, size)
        rarest = np.zeros(cells)
        np.maximum.at(rarest, cell, rarities)
        lacking, found = weight.sum(axis=0)
        features = {"found share": found / (found + lacking + 1e-9), "lacking": lacking}
        for kind, sums, peaks in zip(KINDS, weight, rarest.reshape(weight.shape), strict=True):
            features |= {
                f"{kind} lacking": sums[0],
                f"{kind} found": sums[1],
                f"{kind} rarest lacking": peaks[0],
                f"{kind} rarest found": peaks[1],
            }
        return features
