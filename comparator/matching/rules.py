"""Hard facts that keep two offers apart, whatever their score."""

import re
from collections.abc import Callable
from itertools import combinations, product

from rapidfuzz.distance import Hamming

from comparator.matching.amounts import amounts_agree, are_neighbours
from comparator.matching.common_words import TOWARDS
from comparator.matching.profiles import DISTINCTIVE_CODE, Profile
from extraction.titles import terms
from extraction.titles.quantities import APPLIANCES, Measure

LARGEST_MULTIPACK = 24  # a larger count is the usual contents, which titles often leave out
FULL_CODE = 5
SHORTEST_MODEL = 4
CONTENTS = (Measure.VOLUME, Measure.WEIGHT)
_DEFINING = (*CONTENTS, Measure.STORAGE, Measure.MEMORY, Measure.LENGTH)
_LETTERED = re.compile(r"[^\W\dx]\d+")  # W32 or M8; an x is a multiplier
_WITH_LETTER = re.compile(r"\b\d+[a-z]\b")
_COUNT = re.compile(r"([\d.]+)(\D{4})")
_DIGITS = re.compile(r"\d+")


def conflict(first: Profile, second: Profile) -> str | None:
    """Why two offers cannot be one product, if they cannot."""
    rules = _ON_CONTENTS if same_gtin(first, second) else _ON_CONTENTS + _WITHOUT_A_BARCODE
    for rule in rules:
        if reason := rule(first, second) or rule(second, first):
            return reason
    return None


def same_gtin(first: Profile, second: Profile) -> bool:
    return bool(first.gtin) and first.gtin == second.gtin


def are_colours(first: Profile, second: Profile) -> bool:
    """Whether the titles are the same but for the colour that each names."""
    differ = first.colours and second.colours and set(first.colours) != set(second.colours)
    return bool(differ) and _same_wording(first, second)


def shared_code(first: Profile, second: Profile) -> str:
    """The longest model code of either offer that the other has too."""
    found = [code for code in (*first.codes, first.mpn) if code in second.compact]
    found += [code for code in (*second.codes, second.mpn) if code in first.compact]
    return max(found, key=len, default="")


def share_a_model(first: Profile, second: Profile, shortest: int) -> bool:
    """On goods that are sold by weight or volume, a code such as SPF50 is no model."""
    is_measured = first.is_measured or second.is_measured
    return not is_measured and len(shared_code(first, second)) >= shortest


def _same_wording(one: Profile, other: Profile) -> bool:
    return set(one.words) == set(other.words)


def _same_total(one: Profile, other: Profile) -> bool:
    """Whether both surely buy one amount, as 4 x 415 g and 1.66 kg do."""
    ours, theirs = one.total.sure, other.total.sure
    return bool(ours and theirs and ours.agrees_with(theirs))


def _condition(one: Profile, other: Profile) -> str | None:
    if one.condition != other.condition:
        return f"One is {one.condition} and the other {other.condition}"
    return None


def _pack_size(one: Profile, other: Profile) -> str | None:
    if not one.pack_size or one.pack_size == (other.pack_size or 1):
        return None
    if other.pack_size:
        return f"The packs hold {one.pack_size} and {other.pack_size}"
    is_implied = same_gtin(one, other) or str(one.pack_size) in other.said | other.details
    # "10 tortillas" may be what "tortillas 275 g" holds.
    is_contents = Measure.WEIGHT in other.amounts.keys() - one.amounts.keys()
    is_multipack = Measure.VOLUME in one.amounts or (
        one.pack_size <= LARGEST_MULTIPACK and not is_contents
    )
    if is_multipack and not is_implied and not _same_total(one, other):
        return f"Only one is a pack of {one.pack_size}"
    return None


def _total(one: Profile, other: Profile) -> str | None:
    ours, theirs = one.total.sure, other.total.sure
    if not (ours and theirs and ours.unit == theirs.unit) or _is_one_appliance(one, other):
        return None
    agree = amounts_agree([float(ours.amount)], [float(theirs.amount)])
    return None if agree else "They buy different amounts"


def _quantities(one: Profile, other: Profile) -> str | None:
    for measure, ours in one.amounts.items():
        if amounts_agree(ours, other.amounts.get(measure, ours)):
            continue
        # Shops quote other ratings loosely, so those only count where nothing else differs.
        if measure not in _DEFINING and not _same_wording(one, other):
            continue
        is_restated = measure in CONTENTS and _may_be_total(one, other)
        if not is_restated and not _is_one_appliance(one, other):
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


def _may_be_total(one: Profile, other: Profile) -> bool:
    """Whether one title's amount may be that of an item, and the other's that of the pack."""
    ours, theirs = ([p.total.sure, *p.total.possible] for p in (one, other))
    return any(a and b and a.unit != "piece" and a.agrees_with(b) for a in ours for b in theirs)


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


def _is_one_appliance(one: Profile, other: Profile) -> bool:
    """One title may give its width or net volume, and the other its height or gross volume."""
    return (
        len(shared_code(one, other)) >= DISTINCTIVE_CODE
        and bool(APPLIANCES.search(one.title + other.title))
        and Measure.STORAGE not in one.amounts
        and not _same_wording(one, other)
    )


def _unknown_size(one: Profile, other: Profile) -> str | None:
    is_definite = other.amounts.keys() - one.amounts.keys() or (other.size and not one.size)
    if one.record.is_size_unknown and (is_definite or other.record.options):
        return "One comes in several sizes, and does not say which"
    return None


def _variants(one: Profile, other: Profile) -> str | None:
    ours, theirs = one.record, other.record
    if ours.page and (ours.shop, ours.page) == (theirs.shop, theirs.page):
        return None if are_colours(one, other) else "They are two variants on one page"
    return None


def _gtin(one: Profile, other: Profile) -> str | None:
    """Each colour of a model has a barcode of its own."""
    if one.gtin and other.gtin and not are_colours(one, other):
        return "The barcodes differ"
    return None


def _gift_card(one: Profile, other: Profile) -> str | None:
    if one.is_gift_card and one.record.shop != other.record.shop:
        return "A gift card is good in one shop only"
    return None


def _accessory(one: Profile, other: Profile) -> str | None:
    """An accessory's title has the model code of what it is made for."""
    if not one.accessories or one.accessories & other.accessories or not shared_code(one, other):
        return None
    if any(code and code in other.compact for code in (one.mpn, one.last_code)):
        return None
    if len(other.mpn) >= FULL_CODE and other.mpn in one.mpn:
        return None
    return f"Only one is a {min(one.accessories)}"


def _sibling_code(one: Profile, other: Profile) -> str | None:
    for code in one.codes:
        if code in other.compact or code.isdigit():
            continue
        for rival in other.codes:
            is_sibling = rival not in one.compact and _are_of_one_series(code, rival)
            if is_sibling and len(shared_code(one, other)) < len(code):
                return f"The model codes are {code.upper()} and {rival.upper()}"
    return None


def _are_of_one_series(code: str, rival: str) -> bool:
    """Whether two codes have the same letters or, being long, the same digits."""
    if _DIGITS.sub("0", code) == _DIGITS.sub("0", rival):
        return True
    is_long = min(len(code), len(rival)) >= FULL_CODE
    return is_long and code[0] == rival[0] and _DIGITS.findall(code) == _DIGITS.findall(rival)


def _format(one: Profile, other: Profile) -> str | None:
    for kind, ours in one.formats.items():
        if ours.isdisjoint(theirs := other.formats.get(kind, ours)):
            return f"They differ in {kind}: {min(ours)} and {min(theirs)}"
    return None


def _bundle(one: Profile, other: Profile) -> str | None:
    if one.is_bundle and not (other.is_bundle or terms.WITH.search(other.title)):
        return "Only one is a set or a bundle"
    return None


def _sibling_number(one: Profile, other: Profile) -> str | None:
    """The titles are the same but for a number, or for which letter a number belongs to."""
    for word in one.words:
        if word not in other.said and not word[0].isdigit():
            return None
    ours, theirs = set(one.words) - other.said, set(other.words) - one.said
    if not all(word[0].isdigit() for word in theirs):
        return None
    if len(ours) == len(theirs) == 1:
        number, rival = ours.pop(), theirs.pop()
        # An article number is no other value of a short one.
        if abs(len(number) - len(rival)) < SHORTEST_MODEL:
            return f"One says {number} where the other says {rival}"
    for joint in set(one.joints) - other.said:
        for rival in set(other.joints) - one.said:
            if _LETTERED.fullmatch(joint) and _LETTERED.fullmatch(rival) and joint[0] == rival[0]:
                return f"One says {joint.upper()} where the other says {rival.upper()}"
    return None


def _sibling_letter(one: Profile, other: Profile) -> str | None:
    """The titles are the same but for a number's letter, which may pass for a unit, as in 91V."""
    if len(one.title) != len(other.title) or Hamming.distance(one.title, other.title) != 1:
        return None
    ours, theirs = (set(_WITH_LETTER.findall(profile.title)) for profile in (one, other))
    for word, rival in product(ours - theirs, theirs - ours):
        if word[:-1] == rival[:-1]:
            return f"One says {word.upper()} where the other says {rival.upper()}"
    return None


def _swapped_counts(one: Profile, other: Profile) -> str | None:
    """Two things have each other's numbers, as in "1 device 2 years" and "2 devices 1 year"."""
    if len(ours := _own_counts(one, other)) > 1:
        theirs = _own_counts(other, one)
        for first, second in combinations(ours, 2):
            if ours[first] == theirs.get(second) != ours[second] == theirs.get(first):
                return f"The numbers {ours[first]} and {ours[second]} count different things"
    return None


def _own_counts(one: Profile, other: Profile) -> dict[str, str]:
    """By a word's stem, the number before it, where the other title has them otherwise."""
    found = (_COUNT.match(joint) for joint in one.joints if joint not in other.said)
    return {count[2]: count[1] for count in found if count}


def _direction(one: Profile, other: Profile) -> str | None:
    for pivot in TOWARDS.intersection(one.words).intersection(other.words):
        ours, theirs = one.words.index(pivot), other.words.index(pivot)
        if 0 < ours < len(one.words) - 1:
            source, target = one.words[ours - 1], one.words[ours + 1]
            if source in other.words[theirs:] and target in other.words[:theirs]:
                return f"One goes from {source} to {target}, and the other back"
    return None


_Rules = tuple[Callable[[Profile, Profile], str | None], ...]
_ON_CONTENTS: _Rules = (_condition, _pack_size, _quantities, _total, _unknown_size, _variants)
_WITHOUT_A_BARCODE: _Rules = (
    _gtin, _memory, _near_quantity, _gift_card, _accessory, _bundle, _format,
    _sibling_code, _sibling_number, _sibling_letter, _swapped_counts, _direction,
)  # fmt: skip
