"""Doubts from the numbers in two titles."""

import re
from collections import defaultdict
from itertools import pairwise

from comparator.matching import rules
from comparator.matching.profiles import Profile
from extraction.titles.quantities import Measure
from extraction.titles.words import pieces

_RATINGS = (Measure.POWER, Measure.VOLTAGE, Measure.SPIN, Measure.FREQUENCY)
_DIMENSIONS = re.compile(r"(\d+(?:\.\d+)?) ?x ?(\d+(?:\.\d+)?) ?[cm]?m\b")
_PERCENTAGE = re.compile(r"(?<![\d.-])(\d\d?(?:\.\d)?) ?%(?! off)")
_WAIST_AND_LEG = re.compile(r"(?<![\w/])([2-4]\d)/([23]\d)(?![\w/])")
_LETTERED = re.compile(r"([a-z]\d{1,5}(?=.$)|\d{1,5}(?:x(?=3d))?)([a-z]{1,2}|3d)")
_NO_MODEL_LETTERS = {"st", "nd", "rd", "th", "er", "pt", "uk", "eu"}


def lettered_model(one: Profile, other: Profile) -> bool:
    """A short model name with a letter added, as 8a is to 8, unless that stands for the colour."""
    for before, word in pairwise(one.words):
        found = None if word in other.words else _LETTERED.fullmatch(word)
        if not found or found[2] in _NO_MODEL_LETTERS or _ends_in_colour(found, one, other):
            continue
        *_, number, letters = pieces(word)
        is_spaced = (number, letters) in pairwise(other.pieces)
        if (before, found[1]) in pairwise(other.words) and not is_spaced:
            return True
    return False


def _ends_in_colour(name: re.Match[str], one: Profile, other: Profile) -> bool:
    """As BK does for black. In a very short name, one letter is the model's own."""
    is_long_enough = len(name[2]) > 1 or len(name[0]) >= rules.FULL_CODE
    return is_long_enough and any(
        re.match(".*".join(name[2]), colour) for colour in one.colours + other.colours
    )


def generation(one: Profile, other: Profile) -> bool:
    """A title that names none may be of the first. A long code tells, unless Mk 2 follows it."""
    ours = one.generation
    if not ours or ours == (theirs := other.generation or 1):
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


def other_percentage(one: Profile, other: Profile) -> bool:
    return "%" in other.title and _differ_in(_PERCENTAGE, one, other)


def other_fit(one: Profile, other: Profile) -> bool:
    return "/" in other.title and _differ_in(_WAIST_AND_LEG, one, other)


def _differ_in(figure: re.Pattern[str], one: Profile, other: Profile) -> bool:
    ours, theirs = figure.findall(one.title), figure.findall(other.title)
    return bool(ours and theirs) and set(ours).isdisjoint(theirs)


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
