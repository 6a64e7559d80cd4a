"""Doubts about what is sold: a part, more in the box, or a special version."""

import re
from itertools import pairwise

from comparator.matching import rules
from comparator.matching.doubts.differences import has_word, own_pieces
from comparator.matching.profiles import Profile
from comparator.matching.reasons import price_ratio
from extraction.titles import terms
from extraction.titles.quantities import Measure
from extraction.titles.words import pieces, words

PART_PRICE_RATIO = 3
ADDED_PART_PRICE_RATIO = 2  # where one title is the other and a little more


def part(one: Profile, other: Profile) -> bool:
    """The title opens or ends by naming a part, and the other does not mention it."""
    return one.part not in other.compact and not (other.extras or other.accessories)


def made_for(one: Profile, other: Profile) -> bool:
    """The other's brand is named only as what this one is for."""
    subject, purpose = one.subject_and_purpose
    return (
        purpose.startswith(other.brand)
        and other.brand not in subject
        and not other.subject_and_purpose[1]
    )


def made_for_another(one: Profile, other: Profile) -> bool:
    """One thing is named, and then what it is for, in words that the other lacks."""
    (subject, ours), (other_subject, theirs) = one.subject_and_purpose, other.subject_and_purpose
    if not (ours and theirs) or set(pieces(subject)) != set(pieces(other_subject)):
        return False
    named = [word for word in words(ours) if len(word) > 2]
    return bool(named) and not any(has_word(other, word) for word in named)


def far_cheaper(one: Profile, other: Profile) -> bool:
    """Words of its own at a fraction of the price may name a part that no word list has."""
    ratio = price_ratio(one, other) or 1
    is_cheaper = (one.record.price or 0) < (other.record.price or 0)
    if not (is_cheaper and ratio >= ADDED_PART_PRICE_RATIO and own_pieces(one, other)):
        return False
    if ratio >= PART_PRICE_RATIO:
        return not rules.same_part_number(one, other)
    return not own_pieces(other, one)


def more_in_the_box(one: Profile, other: Profile) -> bool:
    """All of the other's title, and then something that is added to it."""
    if terms.BARE.search(other.title) and not terms.BARE.search(one.title):
        has_battery = Measure.CHARGE in one.amounts and Measure.CHARGE not in other.amounts
        return has_battery or bool(terms.WITH.search(one.title) or terms.KIT.search(one.title))
    return one.title.startswith(other.title) and bool(
        terms.ADDITION.match(one.title, len(other.title))
    )


def special(one: Profile, other: Profile) -> bool:
    return bool(one.specials - other.specials)


def named_edition(one: Profile, other: Profile) -> bool:
    """All of the other's words, and an edition of which it says nothing."""
    if "edition" not in one.words or "edition" in other.words or own_pieces(other, one):
        return False
    name = one.title.partition(" edition")[0].rpartition(" ")[2].lstrip("(")
    return name in one.words and name != "standard" and name not in other.words


def left_out(one: Profile, other: Profile) -> bool:
    """One is without what the other is with."""
    return not terms.WITHOUT.isdisjoint(one.words) and any(
        word in terms.WITHOUT and re.search(rf"(?:{terms.WITH.pattern}) ?{thing}\b", other.title)
        for word, thing in pairwise(one.words)
    )


def negated(one: Profile, other: Profile) -> bool:
    """Non-bio is not bio."""
    return (
        "non" in one.words
        and "non" not in other.words
        and any(first == "non" and word in other.words for first, word in pairwise(one.words))
    )


def version(one: Profile, other: Profile) -> bool:
    return bool(one.versions - other.versions)
