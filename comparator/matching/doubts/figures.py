"""Doubts from the numbers in two titles."""

import re
from collections import defaultdict
from itertools import pairwise

from comparator.matching import rules
from comparator.matching.profiles import Profile
from extraction.titles.quantities import Measure
from extraction.titles.variants import read_generation

_RATINGS = (Measure.POWER, Measure.VOLTAGE, Measure.SPIN, Measure.FREQUENCY)
_DIMENSIONS = re.compile(r"(\d+(?:\.\d+)?) ?x ?(\d+(?:\.\d+)?) ?[cm]?m\b")


def generation(one: Profile, other: Profile) -> bool:
    """A title that names none may be of the first. A long code tells, unless Mk 2 follows it."""
    ours = read_generation(one.title)
    if not ours or ours == (theirs := read_generation(other.title) or 1):
        return False
    code = rules.shared_code(one, other)
    follows_code = any(code + mark in one.compact for mark in ("mk", "mark", "v", "gen"))
    is_told = len(code) >= rules.FULL_CODE and not follows_code
    return theirs > 1 or not (is_told or str(ours) in other.pieces)


def other_number(one: Profile, other: Profile) -> bool:
    """One word stands by different numbers, as in SPF 30 and SPF 50."""
    ours, theirs = _labelled_numbers(one), _labelled_numbers(other)
    differing = [
        label
        for label in ours.keys() & theirs.keys()
        if not any(
            _is_rounding(a, b) or _is_rounding(b, a) for a in ours[label] for b in theirs[label]
        )
    ]
    return any(not ours[label].issubset(other.numbers) for label in differing)


def other_rating(one: Profile, other: Profile) -> bool:
    return any(rules.differ_in(measure, one, other) for measure in _RATINGS)


def other_rating_alone(one: Profile, other: Profile) -> bool:
    """A code that both share may be a standard's, as DDR4 is."""
    return one.pieces == other.pieces and other_rating(one, other)


def other_battery(one: Profile, other: Profile) -> bool:
    return rules.differ_in(Measure.CHARGE, one, other)


def other_dimensions(one: Profile, other: Profile) -> bool:
    ours, theirs = _DIMENSIONS.search(one.title), _DIMENSIONS.search(other.title)
    return bool(ours and theirs and set(ours.groups()) != set(theirs.groups()))


def _is_rounding(number: str, of: str) -> bool:
    """Equal numbers too. Small ones are not rounded: version 2.1 is not version 2."""
    return number == of or (len(number) > 1 and number == f"{float(of):.0f}")


def _labelled_numbers(profile: Profile) -> dict[str, set[str]]:
    numbers = defaultdict(set)
    for first, second in pairwise(profile.pieces):
        if second[0].isdecimal() and not first[0].isdecimal():
            numbers[f"{first} #"].add(second)
        elif first[0].isdecimal() and len(second) > 1 and not second[0].isdecimal():
            numbers[f"# {second.removesuffix('s')}"].add(first)
    return numbers
