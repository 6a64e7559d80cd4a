"""What "the same product" means. These rules outrank any score."""

import re
from collections.abc import Callable
from itertools import pairwise

from comparator.matching.amounts import amounts_agree, are_neighbours
from comparator.matching.profiles import Profile
from extraction.titles import terms
from extraction.titles.quantities import APPLIANCES, Measure
from extraction.titles.words import compact, has_digit

LARGEST_MULTIPACK = 24  # a larger count is the usual contents, which titles often leave out
DISTINCTIVE_CODE = 6  # characters
FULL_CODE = 5
SHORTEST_MODEL = 4
_DEFINING = (Measure.STORAGE, Measure.MEMORY, Measure.VOLUME, Measure.WEIGHT, Measure.LENGTH)
_EDITIONS = terms.EDITIONS | terms.LOOSE_EDITIONS
_NOT_AN_EDITION = re.compile(
    r"\bultra[ -]?(?:u?hd|slim|thin|quiet|efficient)|\bcompact (?:digital|system|camera)"
    r"|\bxt ?\d|(?<!\d{4} )\bsuper"
)
_LAST_CODE = re.compile(r"(?: - |\()([\w/-]{4,})\)?$")
_DIGITS = re.compile(r"\d+")


def conflict(first: Profile, second: Profile) -> str | None:
    """Why two offers cannot be one product, if they cannot."""
    rules = _ON_CONTENTS if same_gtin(first, second) else _ON_CONTENTS + _ON_WORDING
    for rule in rules:
        if reason := rule(first, second) or rule(second, first):
            return reason
    return None


def same_gtin(first: Profile, second: Profile) -> bool:
    return bool(first.gtin) and first.gtin == second.gtin


def are_colours(first: Profile, second: Profile) -> bool:
    """The titles are the same but for the colour that each names."""
    differ = first.colours and second.colours and set(first.colours) != set(second.colours)
    are_names = first.naming_colours or second.naming_colours
    return bool(differ) and not are_names and _same_wording(first, second)


def shared_code(first: Profile, second: Profile) -> str:
    """The longest model code of either offer that the other has too."""
    found = [code for code in (*first.codes, first.mpn) if code in second.compact]
    found += [code for code in (*second.codes, second.mpn) if code in first.compact]
    return max(found, key=len, default="")


def share_a_model(first: Profile, second: Profile) -> bool:
    """They share a code or a long number. On groceries a short code, as SPF 100, is no model."""
    shortest = DISTINCTIVE_CODE if first.is_consumable or second.is_consumable else SHORTEST_MODEL
    return (
        len(shared_code(first, second)) >= shortest
        or any(len(number) >= FULL_CODE and number in second.numbers for number in first.numbers)
        or same_part_number(first, second)
    )


def same_part_number(first: Profile, second: Profile) -> bool:
    return _has_part_number(first, second) or _has_part_number(second, first)


def differ_in(measure: Measure, first: Profile, second: Profile) -> bool:
    ours, theirs = first.amounts.get(measure), second.amounts.get(measure)
    return bool(ours and theirs and not amounts_agree(ours, theirs))


def _condition(one: Profile, other: Profile) -> str | None:
    if one.condition != other.condition:
        return f"One is {one.condition} and the other {other.condition}"
    return None


def _pack_size(one: Profile, other: Profile) -> str | None:
    if not one.pack_size or one.pack_size == (other.pack_size or 1):
        return None
    if other.pack_size:
        return f"The packs hold {one.pack_size} and {other.pack_size}"
    is_implied = same_gtin(one, other) or str(one.pack_size) in other.pieces
    is_multipack = one.pack_size <= LARGEST_MULTIPACK or Measure.VOLUME in one.amounts
    if is_multipack and not is_implied:
        return f"Only one is a pack of {one.pack_size}"
    return None


def _quantities(one: Profile, other: Profile) -> str | None:
    for measure, ours in one.amounts.items():
        if measure not in _DEFINING or other.amounts.get(measure, ours) == ours:
            continue
        if differ_in(measure, one, other) and not _one_appliance(one, other):
            return f"They differ in {measure}"
    if one.size and other.size and one.size != other.size:
        return f"The sizes are {one.size.upper()} and {other.size.upper()}"
    return None


def _memory(one: Profile, other: Profile) -> str | None:
    """Of two capacities, the smaller is the memory, even where the title does not say so."""
    memory, theirs = one.amounts.get(Measure.MEMORY), other.amounts.get(Measure.STORAGE, ())
    if not memory or len(theirs) != 2 or Measure.MEMORY in other.amounts:
        return None
    is_other = theirs[0] not in memory and one.amounts.get(Measure.STORAGE) == theirs[1:]
    return f"They differ in {Measure.MEMORY}" if is_other else None


def _near_quantity(one: Profile, other: Profile) -> str | None:
    """The tolerance is for converted and rounded amounts, which 40 mm and 41 mm are not."""
    for ours in one.quantities:
        if ours.measure not in _DEFINING or ours in other.quantities:
            continue
        for theirs in other.quantities:
            if (
                are_neighbours(ours, theirs)
                and theirs not in one.quantities
                and (len(shared_code(one, other)) < DISTINCTIVE_CODE or _same_wording(one, other))
            ):
                return f"They differ in {ours.measure}"
    return None


def _one_appliance(one: Profile, other: Profile) -> bool:
    """One title may give its width or net volume, and the other its height or gross volume."""
    return (
        len(shared_code(one, other)) >= DISTINCTIVE_CODE
        and bool(APPLIANCES.search(one.title + other.title))
        and Measure.STORAGE not in one.amounts
        and not _same_wording(one, other)
    )


def _same_wording(one: Profile, other: Profile) -> bool:
    return set(one.pieces) == set(other.pieces)


def _gtin(one: Profile, other: Profile) -> str | None:
    """Each colour of a model has a barcode of its own."""
    return (
        "The barcodes differ" if one.gtin and other.gtin and not are_colours(one, other) else None
    )


def _variant(one: Profile, other: Profile) -> str | None:
    for kind, ours in one.variants.items():
        theirs = other.variants.get(kind, ours)
        if ours - theirs and theirs - ours:
            return f"They differ in {kind}: {min(ours - theirs)} and {min(theirs - ours)}"
    return None


def _ink(one: Profile, other: Profile) -> str | None:
    differ = one.colours and other.colours and set(one.colours).isdisjoint(other.colours)
    return "The inks or paints differ in colour" if differ and terms.INK.search(one.title) else None


def _metal(one: Profile, other: Profile) -> str | None:
    differ = one.colours == ("gold",) and other.colours == ("silver",)
    return (
        "One is gold and the other silver" if differ and terms.JEWELLERY.search(one.title) else None
    )


def _has_part_number(one: Profile, other: Profile) -> bool:
    """A code that is set off at a title's end is the item's own, unless it says what it is for."""
    if one.mpn and one.mpn == other.mpn:
        return True
    last = _LAST_CODE.search(one.title)
    code = compact(last[1]) if last and not terms.FOR.search(one.title + other.title) else ""
    return has_digit(code) and code in other.compact


def _accessory(one: Profile, other: Profile) -> str | None:
    if not one.accessories or one.accessories.keys() & other.accessories.keys():
        return None
    is_named = any(word in other.words for word in one.accessories.values()) and not other.extras
    if is_named or same_part_number(one, other):
        return None
    return f"Only one is a {min(one.accessories)}"


def _bundle(one: Profile, other: Profile) -> str | None:
    if terms.BUNDLE.search(one.title) and not (terms.BUNDLE.search(other.title) or other.extras):
        return "Only one is a bundle"
    if one.extras and not (other.extras or other.accessories or _has_part_number(one, other)):
        return f"Only one comes with a {min(one.extras)}"
    return None


def _kit(one: Profile, other: Profile) -> str | None:
    if terms.BODY_ONLY.search(other.title) and _has_lens(one) and not _has_lens(other):
        return "One is a body and the other a kit"
    if any(not set(lens) <= set(other.numbers) for lens in one.lenses):
        return "They do not have the same lens"
    return None


def _has_lens(profile: Profile) -> bool:
    return bool(profile.lenses or terms.KIT.search(profile.title))


def _edition(one: Profile, other: Profile) -> str | None:
    """A word such as Pro counts where it follows a word that both titles have."""
    if _EDITIONS.isdisjoint(one.pieces):
        return None
    for before, word in pairwise(one.pieces):
        if word not in _EDITIONS or word in other.pieces or before not in other.pieces:
            continue
        if terms.OTHER_SPELLINGS.get(word) in other.pieces:
            continue
        if before + word in other.compact or word not in _NOT_AN_EDITION.sub("", one.title):
            continue
        code = shared_code(one, other)
        is_strict = word in terms.EDITIONS
        is_telling = len(code) >= (DISTINCTIVE_CODE if is_strict else FULL_CODE)
        if not is_telling or (is_strict and code + word in one.compact):
            return f"Only one is the {word.title()} model"
    return None


def _sibling_code(one: Profile, other: Profile) -> str | None:
    """Codes of one series have the same letters and other digits."""
    for code in one.codes:
        if code in other.compact or code.isdigit():
            continue
        for rival in other.codes:
            is_sibling = _DIGITS.sub("0", code) == _DIGITS.sub("0", rival)
            if is_sibling and rival not in one.compact and len(shared_code(one, other)) < len(code):
                return f"The model codes are {code.upper()} and {rival.upper()}"
    return None


def _sibling_number(one: Profile, other: Profile) -> str | None:
    """The titles are the same but for a number."""
    ours, theirs = set(one.pieces) - set(other.pieces), set(other.pieces) - set(one.pieces)
    if len(ours) == len(theirs) == 1 and all(map(has_digit, ours | theirs)):
        return f"One says {ours.pop()} where the other says {theirs.pop()}"
    return None


def _turned_round(one: Profile, other: Profile) -> str | None:
    """The same words say something else in another order."""
    if one.pieces == other.pieces or not _same_wording(one, other):
        return None
    ours, theirs = _counts(one), _counts(other)
    changes = {(ours[noun], theirs[noun]) for noun in ours.keys() & theirs.keys()}
    if any(first != second and (second, first) in changes for first, second in changes):
        return "Two numbers have changed places"
    start, other_start = _starting_points(one), _starting_points(other)
    if start and other_start and start.isdisjoint(other_start):
        return "They lead in opposite directions"
    return None


def _counts(profile: Profile) -> dict[str, str]:
    return {noun: number for number, noun in pairwise(profile.words) if number.isdecimal()}


def _starting_points(profile: Profile) -> set[str]:
    """HDMI, of an HDMI to VGA adapter."""
    return {before for before, word in pairwise(profile.words) if word in terms.TOWARDS}


_Rules = tuple[Callable[[Profile, Profile], str | None], ...]
_ON_CONTENTS: _Rules = (_condition, _pack_size, _quantities)
_ON_WORDING: _Rules = (
    _gtin, _memory, _near_quantity, _variant, _ink, _metal, _accessory, _bundle, _kit, _edition,
    _sibling_code, _sibling_number, _turned_round,
)  # fmt: skip
