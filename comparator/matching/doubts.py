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
from comparator.matching.reasons import price_ratio
from extraction.titles import terms
from extraction.titles.quantities import Measure
from extraction.titles.variants import FLAVOUR, read_generation, read_specials, read_versions
from extraction.titles.words import compact, has_digit, pieces, words

SHORT_TITLE = 6  # pieces
MISSPELT_FROM = 75  # per cent alike
TELLING_FROM = 0.55  # rarity; a commoner word names the kind of goods, not the variant
MOST_SWAPPED = 2  # words; titles that differ in more are worded independently
SLOTTED_TITLE = 4  # words; shorter titles are alike by chance
TERSE_WORD = 3  # characters; longer words in one place are mostly synonyms
RARE_FROM = 0.75  # rarity
ADDED_WORD_PRICE_RATIO = 1.25
PART_PRICE_RATIO = 3
ADDED_PART_PRICE_RATIO = 2  # where one title is the other and a little more
_RATINGS = (Measure.POWER, Measure.VOLTAGE, Measure.SPIN, Measure.FREQUENCY)
_DIMENSIONS = re.compile(r"(\d+(?:\.\d+)?) ?x ?(\d+(?:\.\d+)?) ?[cm]?m\b")


def is_doubtful(first: Profile, second: Profile, rarity: Mapping[str, float]) -> bool:
    if first.mpn and first.mpn == second.mpn:
        return False
    doubts = _ALWAYS
    if not rules.share_a_model(first, second):
        if _swap_words(first, second, rarity) or any(
            _added_word(*pair, rarity) for pair in ((first, second), (second, first))
        ):
            return True
        doubts += _WITHOUT_A_MODEL
    return any(doubt(first, second) or doubt(second, first) for doubt in doubts)


def _own_pieces(one: Profile, other: Profile) -> list[str]:
    """What only this title says, apart from spelling, spacing and little words."""
    theirs = {terms.OTHER_SPELLINGS.get(piece, piece) for piece in other.pieces}
    return [
        piece
        for piece in dict.fromkeys(one.pieces)
        if terms.OTHER_SPELLINGS.get(piece, piece) not in theirs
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
    """The title opens or ends by naming a part, and the other does not mention it."""
    subject = terms.WITH.split(one.title)[0]
    part = terms.OUTER_PART.search(subject)
    return (
        part is not None
        and compact(part[0]).removesuffix("s") not in other.compact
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


def _version(one: Profile, other: Profile) -> bool:
    return bool(read_versions(one.words) - read_versions(other.words))


def _generation(one: Profile, other: Profile) -> bool:
    """A title that names none may be of the first. A long code tells, unless Mk 2 follows it."""
    ours = read_generation(one.title)
    if not ours or ours == (theirs := read_generation(other.title) or 1):
        return False
    code = rules.shared_code(one, other)
    follows_code = any(code + mark in one.compact for mark in ("mk", "mark", "v", "gen"))
    is_told = len(code) >= rules.FULL_CODE and not follows_code
    return theirs > 1 or not (is_told or str(ours) in other.pieces)


def _far_cheaper(one: Profile, other: Profile) -> bool:
    """Words of its own at a fraction of the price may name a part that no word list has."""
    ratio = price_ratio(one, other) or 1
    is_cheaper = (one.record.price or 0) < (other.record.price or 0)
    if not (is_cheaper and ratio >= ADDED_PART_PRICE_RATIO and _own_pieces(one, other)):
        return False
    if ratio >= PART_PRICE_RATIO:
        return not rules.same_part_number(one, other)
    return not _own_pieces(other, one)


def _one_slot(one: Profile, other: Profile) -> bool:
    """Word for word the same but for a terse word, as UK and US, or a code's last letter."""
    if len(one.words) != len(other.words):
        return False
    swaps = [pair for pair in zip(one.words, other.words, strict=True) if pair[0] != pair[1]]
    if len(swaps) != 1 or len(one.words) < SLOTTED_TITLE or swaps[0][0] in other.words:
        return False
    ours, theirs = swaps[0]
    if terms.OTHER_SPELLINGS.get(ours, ours) == terms.OTHER_SPELLINGS.get(theirs, theirs):
        return False
    is_longer_code = has_digit(theirs) and ours[:-1] == theirs
    return is_longer_code or max(len(ours), len(theirs)) <= TERSE_WORD


def _other_opening(one: Profile, other: Profile) -> bool:
    """Each opens with a make and a model that the other lacks, however alike they go on."""
    return all(
        len(a.words) > 2
        and not has_digit(a.words[0])
        and has_digit(a.words[1])
        and not _has_word(b, a.words[0])
        and a.words[1] not in b.words
        for a, b in ((one, other), (other, one))
    )


def _made_for_another(one: Profile, other: Profile) -> bool:
    """One thing is named, and then what it is for, in words that the other lacks."""
    (subject, *ours), (other_subject, *theirs) = (
        terms.FOR.split(each.title, maxsplit=1) for each in (one, other)
    )
    if not (ours and theirs) or set(pieces(subject)) != set(pieces(other_subject)):
        return False
    named = [word for word in words(ours[0]) if len(word) > 2]
    return bool(named) and not any(_has_word(other, word) for word in named)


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


def _added_word(one: Profile, other: Profile, rarity: Mapping[str, float]) -> bool:
    """The other's title with a rare word put in, as Isolate is in Whey Protein Isolate.

    Such a word mostly just describes, so it counts on groceries, or where the prices differ too.
    """
    is_grocery = one.is_consumable and len(one.pieces) == len(other.pieces) + 1
    if not (is_grocery or (price_ratio(one, other) or 1) >= ADDED_WORD_PRICE_RATIO):
        return False
    remaining = iter(one.pieces)
    if not all(piece in remaining for piece in other.pieces):
        return False
    own = _own_pieces(one, other)
    return (
        0 < len(own) <= MOST_SWAPPED
        and all(word.isalpha() and word != one.brand for word in own)
        and max(rarity.get(word, 1) for word in own) >= RARE_FROM
    )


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
    differing = [
        label
        for label in ours.keys() & theirs.keys()
        if not any(
            _is_rounding(a, b) or _is_rounding(b, a) for a in ours[label] for b in theirs[label]
        )
    ]
    return any(not ours[label].issubset(other.numbers) for label in differing)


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


def _other_rating(one: Profile, other: Profile) -> bool:
    return any(rules.differ_in(measure, one, other) for measure in _RATINGS)


def _other_rating_alone(one: Profile, other: Profile) -> bool:
    """A code that both share may be a standard's, as DDR4 is."""
    return one.pieces == other.pieces and _other_rating(one, other)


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
    _generation,
    _far_cheaper,
    _one_slot,
    _made_for_another,
    _other_rating_alone,
)
_WITHOUT_A_MODEL: _Doubts = (
    _says_too_little, _flavour, _colour_in_the_name, _other_number, _other_rating,
    _other_dimensions, _version, _other_opening,
)  # fmt: skip
