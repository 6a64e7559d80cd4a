"""Pairs that are left to the admin, however alike the scorer finds them.

The scorer learns that a little difference matters from a rival that lacks it. Often there is none.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from itertools import pairwise

from rapidfuzz import fuzz

from comparator.matching import rules
from comparator.matching.profiles import Profile
from extraction.titles import terms
from extraction.titles.quantities import Measure
from extraction.titles.variants import FLAVOUR, read_specials
from extraction.titles.words import has_digit

SHORT_TITLE = 6  # pieces
MISSPELT_FROM = 75  # per cent alike
TELLING_FROM = 0.55  # rarity; a commoner word names the kind of goods, not the variant
MOST_SWAPPED = 2  # words; titles that differ in more are worded independently
_DIMENSIONS = re.compile(r"(\d+(?:\.\d+)?) ?x ?(\d+(?:\.\d+)?) ?[cm]?m\b")


def is_doubtful(first: Profile, second: Profile, rarity: Mapping[str, float]) -> bool:
    if first.mpn and first.mpn == second.mpn:
        return False
    doubts = _ALWAYS
    if not rules.share_a_model(first, second):
        if _swap_words(first, second, rarity):
            return True
        doubts += _WITHOUT_A_MODEL
    return any(doubt(first, second) or doubt(second, first) for doubt in doubts)


def _own_pieces(one: Profile, other: Profile) -> list[str]:
    """What only this title says, apart from spelling, spacing and little words."""
    return [
        piece
        for piece in dict.fromkeys(one.pieces)
        if piece not in other.pieces
        and piece not in terms.LITTLE_WORDS
        and not (len(piece) > 2 and _has_word(other, piece))
    ]


def _has_word(profile: Profile, word: str) -> bool:
    if has_digit(word):
        return word in profile.numbers
    return word in profile.compact or any(
        fuzz.ratio(word, piece) >= MISSPELT_FROM for piece in profile.pieces
    )


def _are_short(one: Profile, other: Profile) -> bool:
    return max(len(one.pieces), len(other.pieces)) <= SHORT_TITLE


def _one_character(one: Profile, other: Profile) -> bool:
    return _are_short(one, other) and len("".join(set(one.pieces) ^ set(other.pieces))) == 1


def _says_too_little(one: Profile, other: Profile) -> bool:
    is_vague = len(one.pieces) <= 2 and not (one.numbers or one.record.brand)
    return is_vague and set(one.pieces) == set(other.pieces)


def _other_brand(one: Profile, other: Profile) -> bool:
    """The titles are the same but for their first words."""
    is_alike = len(one.words) > 2 and one.words[1:] == other.words[1:]
    return is_alike and not (_has_word(other, one.words[0]) or _has_word(one, other.words[0]))


def _part(one: Profile, other: Profile) -> bool:
    """The title ends by naming a part, and the other does not mention it."""
    subject = terms.WITH.split(one.title)[0]
    part = terms.LAST_PART.search(subject)
    return (
        part is not None
        and part[0].removesuffix("s") not in other.compact
        and not (other.extras or other.accessories)
    )


def _made_for(one: Profile, other: Profile) -> bool:
    """The other's brand is named only as what this one is for."""
    subject, *purposes = terms.FOR.split(one.title, maxsplit=1)
    return (
        bool(purposes)
        and purposes[0].lstrip().startswith(other.brand)
        and other.brand not in subject
        and not terms.FOR.search(other.title)
    )


def _more_in_the_box(one: Profile, other: Profile) -> bool:
    """All of the other's title, and then something that is added to it."""
    if terms.BARE.search(other.title) and not terms.BARE.search(one.title):
        return bool(terms.WITH.search(one.title) or terms.KIT.search(one.title))
    return one.title.startswith(other.title) and bool(
        terms.ADDITION.match(one.title, len(other.title))
    )


def _special(one: Profile, other: Profile) -> bool:
    return bool(read_specials(one.words) - read_specials(other.words))


def _flavour(one: Profile, other: Profile) -> bool:
    return one.variants.get(FLAVOUR) != other.variants.get(FLAVOUR)


def _colour_in_the_name(one: Profile, other: Profile) -> bool:
    """A Red Garden is not a Blue Garden, and a Gold coffee is not the plain one."""
    if not one.naming_colours or not set(one.naming_colours).isdisjoint(other.colours):
        return False
    return bool(other.naming_colours) or (one.is_consumable and not _own_pieces(one, other))


def _swap_words(one: Profile, other: Profile, rarity: Mapping[str, float]) -> bool:
    """Other words in the same place, or in a short title, name another model or flavour."""
    if len(set(one.pieces) - set(other.pieces)) > MOST_SWAPPED + 1:
        return False
    ours, theirs = _own_pieces(one, other), _own_pieces(other, one)
    if not (0 < len(ours) <= MOST_SWAPPED and 0 < len(theirs) <= MOST_SWAPPED):
        return False
    if any(max(rarity.get(word, 1) for word in own) < TELLING_FROM for own in (ours, theirs)):
        return False
    is_single = len(ours) == len(theirs) == 1 and _are_short(one, other)
    return is_single or not _places(one, ours).isdisjoint(_places(other, theirs))


def _places(profile: Profile, own: list[str]) -> set[tuple[str, str]]:
    """The words on both sides of each stretch of these pieces, unless it is a model code."""
    places, before, is_inside = set(), "", False
    for piece in (*profile.pieces, ""):
        if piece in own:
            is_inside = is_inside or not any(piece in code for code in profile.codes)
        elif piece not in terms.LITTLE_WORDS:
            if is_inside:
                places.add((before, piece))
            before, is_inside = piece, False
    return places


def _other_number(one: Profile, other: Profile) -> bool:
    """One word stands by different numbers, as in SPF 30 and SPF 50."""
    ours, theirs = _labelled_numbers(one), _labelled_numbers(other)
    return any(
        ours[label].isdisjoint(theirs[label]) and not ours[label].issubset(other.numbers)
        for label in ours.keys() & theirs.keys()
    )


def _labelled_numbers(profile: Profile) -> dict[str, set[str]]:
    numbers = defaultdict(set)
    for first, second in pairwise(profile.pieces):
        if second[0].isdigit() and not first[0].isdigit():
            numbers[f"{first} #"].add(second)
        elif first[0].isdigit() and len(second) > 1 and not second[0].isdigit():
            numbers[f"# {second.removesuffix('s')}"].add(first)
    return numbers


def _other_rating(one: Profile, other: Profile) -> bool:
    return rules.differ_in(Measure.POWER, one, other) or rules.differ_in(
        Measure.VOLTAGE, one, other
    )


def _other_battery(one: Profile, other: Profile) -> bool:
    return rules.differ_in(Measure.CHARGE, one, other)


def _other_dimensions(one: Profile, other: Profile) -> bool:
    ours, theirs = _DIMENSIONS.search(one.title), _DIMENSIONS.search(other.title)
    return bool(ours and theirs and set(ours.groups()) != set(theirs.groups()))


_Doubts = tuple[Callable[[Profile, Profile], bool], ...]
_ALWAYS: _Doubts = (
    _one_character,
    _other_brand,
    _part,
    _made_for,
    _more_in_the_box,
    _special,
    _other_battery,
)
_WITHOUT_A_MODEL: _Doubts = (
    _says_too_little, _flavour, _colour_in_the_name, _other_number, _other_rating,
    _other_dimensions,
)  # fmt: skip
