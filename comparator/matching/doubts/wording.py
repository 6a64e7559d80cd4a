"""Doubts from a word or two that differ, in titles that are otherwise alike."""

from collections.abc import Mapping
from itertools import pairwise

from comparator.matching import rules
from comparator.matching.doubts.differences import has_word, own_pieces
from comparator.matching.profiles import Profile
from comparator.matching.reasons import price_ratio
from extraction.titles import terms
from extraction.titles.variants import FLAVOUR
from extraction.titles.words import has_digit

SHORT_TITLE = 6  # pieces
TELLING_FROM = 0.55  # rarity; a commoner word names the kind of goods, not the variant
MOST_SWAPPED = 2  # words; titles that differ in more are worded independently
SLOTTED_TITLE = 4  # words; shorter titles are alike by chance
TERSE_WORD = 3  # characters; longer words in one place are mostly synonyms
NAME_LENGTH = 4  # pieces; a maker and a product line stand within these
RARE_FROM = 0.75  # rarity
ADDED_WORD_PRICE_RATIO = 1.25


def one_character(one: Profile, other: Profile) -> bool:
    return _are_short(one, other) and len("".join(set(one.pieces) ^ set(other.pieces))) == 1


def says_too_little(one: Profile, other: Profile) -> bool:
    is_vague = len(one.pieces) <= 2 and not (one.numbers or one.record.brand)
    return is_vague and set(one.pieces) == set(other.pieces)


def other_brand(one: Profile, other: Profile) -> bool:
    """The titles are the same but for their first words."""
    is_alike = len(one.words) > 2 and one.words[1:] == other.words[1:]
    return is_alike and not (has_word(other, one.words[0]) or has_word(one, other.words[0]))


def one_slot(one: Profile, other: Profile) -> bool:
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


def other_opening(one: Profile, other: Profile) -> bool:
    """Each opens with a make and a model that the other lacks, however alike they go on."""
    return all(
        len(a.words) > 2
        and not has_digit(a.words[0])
        and has_digit(a.words[1])
        and not has_word(b, a.words[0])
        and a.words[1] not in b.words
        for a, b in ((one, other), (other, one))
    )


def flavour(one: Profile, other: Profile) -> bool:
    return one.variants.get(FLAVOUR) != other.variants.get(FLAVOUR)


def colour_in_the_name(one: Profile, other: Profile) -> bool:
    """A Red Garden is not a Blue Garden, and a Gold coffee is not the plain one."""
    if not one.naming_colours or not set(one.naming_colours).isdisjoint(other.colours):
        return False
    return bool(other.naming_colours) or (one.is_consumable and not own_pieces(one, other))


def swap_words(one: Profile, other: Profile, rarity: Mapping[str, float]) -> bool:
    """Other words in the same place, or in a short title, name another model or flavour."""
    if len(set(one.pieces) - set(other.pieces)) > MOST_SWAPPED + 1:
        return False
    ours, theirs = own_pieces(one, other), own_pieces(other, one)
    if not (0 < len(ours) <= MOST_SWAPPED and 0 < len(theirs) <= MOST_SWAPPED):
        return False
    if any(max(rarity.get(word, 1) for word in own) < TELLING_FROM for own in (ours, theirs)):
        return False
    is_single = len(ours) == len(theirs) == 1 and _are_short(one, other)
    return is_single or not _places(one, ours).isdisjoint(_places(other, theirs))


def other_line(one: Profile, other: Profile, rarity: Mapping[str, float]) -> bool:
    """Both open alike and then part at a telling word, which is all that one of them adds."""
    openings = zip(one.pieces[:NAME_LENGTH], other.pieces, strict=False)
    fork = next((pair for pair in openings if pair[0] != pair[1]), None)
    if fork is None or one.pieces[0] != other.pieces[0]:
        return False
    if not all(word.isalpha() and rarity.get(word, 1) >= TELLING_FROM for word in fork):
        return False
    ours, theirs = own_pieces(one, other), own_pieces(other, one)
    return fork[0] in ours and fork[1] in theirs and 1 in (len(ours), len(theirs))


def sub_model(one: Profile, other: Profile) -> bool:
    """A word such as Fusion or Classic follows the model's number in only one title."""
    return not terms.SUB_MODELS.isdisjoint(one.pieces) and any(
        word in terms.SUB_MODELS
        and number.isdecimal()
        and number in other.pieces
        and word not in other.compact
        and len(rules.shared_code(one, other)) < rules.DISTINCTIVE_CODE
        for number, word in pairwise(one.pieces)
    )


def added_word(one: Profile, other: Profile, rarity: Mapping[str, float]) -> bool:
    """The other's title with a rare word put in, as Isolate is in Whey Protein Isolate.

    Such a word mostly just describes, so it counts on groceries, or where the prices differ too.
    """
    is_grocery = one.is_consumable and len(one.pieces) == len(other.pieces) + 1
    if not (is_grocery or (price_ratio(one, other) or 1) >= ADDED_WORD_PRICE_RATIO):
        return False
    remaining = iter(one.pieces)
    if not all(piece in remaining for piece in other.pieces):
        return False
    own = own_pieces(one, other)
    return (
        0 < len(own) <= MOST_SWAPPED
        and all(word.isalpha() and word != one.brand for word in own)
        and max(rarity.get(word, 1) for word in own) >= RARE_FROM
    )


def _are_short(one: Profile, other: Profile) -> bool:
    return max(len(one.pieces), len(other.pieces)) <= SHORT_TITLE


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
