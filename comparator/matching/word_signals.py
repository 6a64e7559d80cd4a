"""Signals from the words that the other title explains, and from those that are left over.

Each function describes one side of every pair. No signal is a word, so all carry over to other
languages.
"""

import numpy as np

from comparator.matching.alignment import ALIKE, HINTED, MISSING
from comparator.matching.common_words import GENERIC, KINDS, LETTERS, LITTLE, NAME, NUMBER
from comparator.matching.differences import Side
from comparator.matching.evidence import USUAL_DROP_RATE, Drops, Usage
from comparator.matching.forest import Column, Features


def overlap(side: Side) -> Features:
    weight, is_left = side.rarity**2 * ~side.is_kind(LITTLE), side.is_left
    lacking, found = side.total(weight * is_left), side.total(weight * ~is_left)
    features = {
        "lacking": lacking,
        "found": found,
        "found share": found / (found + lacking + 1e-9),
        "lacking without a hint": side.total(weight * (side.grades == MISSING)),
        "hinted": side.total(weight * (side.grades == HINTED)),
        "respelt": side.total(weight * (side.grades == ALIKE)),
        "words lacking": side.total(is_left & side.is_kind(NAME, LETTERS, NUMBER)),
    }
    for kind in KINDS:
        features[f"{kind} lacking"] = side.total(is_left & side.is_kind(kind))
    for kind in (NAME, LETTERS, NUMBER):
        rarity = side.rarity * side.is_kind(kind)
        features[f"rarest {kind} lacking"] = side.peak(rarity * is_left)
        features[f"rarest {kind} found"] = side.peak(rarity * ~is_left)
        features[f"{kind} found"] = side.total(rarity**2 * ~is_left)
    return features


def places(side: Side) -> Features:
    """A name comes early and praise late, and a word put into a shared phrase is seldom idle."""
    is_left = side.is_left & side.is_kind(NAME, LETTERS, NUMBER)
    length = side.titles.lengths[side.offers][side.pair]
    is_inside = (side.place > 0) & (side.place < length - 1)
    is_put_in = is_left & is_inside & ~np.roll(side.is_left, 1) & ~np.roll(side.is_left, -1)
    is_edition = side.titles.are_editions[side.word] & side.is_left & ~np.roll(side.is_left, 1)
    is_edition &= side.place > 0
    last_found = side.peak(side.place * ~(side.is_left | side.is_kind(GENERIC, LITTLE)))
    return {
        "first word lacking": side.peak(side.rarity * (is_left & (side.place == 0))),
        "earliest lacking": side.peak(is_left / (1 + side.place)),
        "edition lacking": side.peak(is_edition),
        "stretches": side.total(side.is_left & ((side.place == 0) | ~np.roll(side.is_left, 1))),
        "put in": side.peak(side.rarity * is_put_in),
        "lacking before the tail": side.total(is_left & (side.place < last_found[side.pair])),
        "words": side.titles.lengths[side.offers],
    }


def exchanges(brief: Side, full: Side) -> Features:
    """Leftover words that stand beside the same shared word, as in "front axle" and "rear axle"."""
    (rows, keys), (their_rows, their_keys) = _neighbours(brief), _neighbours(full)
    features = {}
    for name, kinds in (("word", (NAME, LETTERS)), ("number", (NUMBER,)), ("anything", KINDS)):
        theirs = their_keys[full.is_kind(*kinds)[their_rows]]
        is_exchanged = brief.is_kind(*kinds)[rows] & np.isin(keys, theirs)
        neighbours = np.bincount(rows[is_exchanged], minlength=len(brief.pair))
        features[f"{name} exchanged"] = brief.peak(neighbours)
    return features


def _neighbours(side: Side) -> tuple[Column, Column]:
    """The rows of leftover words, each with a key for a shared word before or after it."""
    rows, keys = [], []
    for step in (1, -1):
        is_beside = ~np.roll(side.is_left, step) & (np.roll(side.place, step) == side.place - step)
        rows.append(found := np.flatnonzero(side.is_left & is_beside))
        keys.append(side.pair[found] << 32 | side.word[found - step] << 1 | (step > 0))
    return np.concatenate(rows), np.concatenate(keys)


def shops_usage(side: Side, usage: Usage) -> Features:
    is_left = side.is_left & ~side.is_kind(LITTLE)
    count = usage.counts[side.word]
    ours = usage.in_shop(side.word, side.offers[side.pair])
    theirs = usage.in_shop(side.word, side.others[side.pair])
    sizes = usage.shop_sizes[side.titles.shops]
    expected = ours * (sizes[side.others] / sizes[side.offers])[side.pair]
    separates = is_left * usage.separating[side.word]
    exclusive = is_left * (ours - 1) / (count + 2)
    return {
        "lacking what separates": side.peak(separates),
        "lacking all that separates": side.total(separates),
        "lacking what a sibling lacks": side.peak(is_left * usage.has_sibling[side.row]),
        "lacking what the other shop uses": side.peak(is_left * theirs / (theirs + expected + 1)),
        "lacking all the other shop uses": side.total(is_left * theirs / (theirs + expected + 1)),
        "one shop's word": side.peak(exclusive),
        "one shop's first word": side.peak(exclusive * (side.place == 0)),
        "unheard of": side.total(is_left & (count == 1)),
    }


def dropping(side: Side, drops: Drops) -> Features:
    dropped, seen = drops.anywhere(side)
    rate = (dropped + USUAL_DROP_RATE) / (seen + 1)
    dropped_there, seen_there = drops.by_other_shop(side)
    rate_there = (dropped_there + rate) / (seen_there + 1)
    is_left = side.is_left & ~side.is_kind(LITTLE)
    is_named = side.is_left & side.is_kind(NAME, LETTERS, NUMBER)
    return {
        "lacking what is kept": side.peak(is_left * -np.log(rate)),
        "lacking all that is kept": side.total(is_left * -np.log(rate)),
        "lacking what that shop keeps": side.peak(is_left * -np.log(rate_there)),
        "lacking all that shop keeps": side.total(is_left * -np.log(rate_there)),
        "lacking what is never dropped": side.peak(is_named / (1 + dropped)),
        "found what is kept": side.total(~side.is_left * (1 - rate) * side.rarity**2),
    }


def both_sides(features: Features) -> Features:
    """A word swapped for another says more than a word added."""
    found = {}
    for name in ("lacking", "words lacking", "rarest name lacking", "number lacking"):
        sides = features[f"brief {name}"], features[f"full {name}"]
        found[f"each {name}"], found[f"both {name}"] = np.minimum(*sides), np.add(*sides)
    return found
