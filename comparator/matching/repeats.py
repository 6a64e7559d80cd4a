"""Offers that repeat each other, whatever their prices and rivals say."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from itertools import combinations

import numpy as np

from comparator.matching import rules
from comparator.matching.candidates import Index
from comparator.matching.clustering import CERTAIN, Edge
from comparator.matching.forest import Column
from comparator.matching.profiles import Profile
from comparator.matching.reasons import price_ratio
from extraction.titles import terms
from extraction.titles.quantities import Measure

# Too low to join two listings of one shop, unless another shop's offer matches them both.
PROBABLE = 0.45
DISPUTED = 0.3  # a repeat that breaks a rule is never joined, but the admin should see it
RARE_WORD = 0.65
PRICE_RATIO = 1.25
NAMESAKE_PRICE_RATIO = 1.6  # beyond it, the cheaper one may be a part for the other
PARTNERS = 10  # with one identity that an offer is paired with, so that the work stays linear


def repeated_pairs(index: Index) -> dict[Edge, float]:
    holders: dict[Hashable, list[int]] = defaultdict(list)
    pairs: set[Edge] = set()
    for position, profile in enumerate(index.profiles):
        model = profile.model and (profile.record.shop, profile.model)
        for identity in filter(None, (profile.gtin, _wording(profile), model)):
            pairs.update((earlier, position) for earlier in holders[identity][-PARTNERS:])
            holders[identity].append(position)
    return {pair: score for pair in sorted(pairs) if (score := repeat_score(index, *pair))}


def namesakes(index: Index) -> Iterator[Edge]:
    """Offers of one brand and full model code, where no shop has a second one to choose from.

    Their other words may be in two languages, which the scorer takes for a difference.
    """
    holders: dict[Hashable, list[int]] = defaultdict(list)
    for position, profile in enumerate(index.profiles):
        if len(profile.model) >= rules.FULL_CODE and not terms.FOR.search(profile.title):
            holders[profile.model].append(position)
    for positions in holders.values():
        shops = {index.profiles[position].record.shop for position in positions}
        if len(shops) == len(positions) <= PARTNERS:
            for first, second in combinations(positions, 2):
                if _are_namesakes(index.profiles[first], index.profiles[second]):
                    yield first, second


def _are_namesakes(one: Profile, other: Profile) -> bool:
    is_one_brand = any(
        len(a.brand) > 2 and a.brand not in a.model and a.brand in (b.brand, *b.words)
        for a, b in ((one, other), (other, one))
    )
    return (
        is_one_brand
        and {*one.codes, one.model} == {*other.codes, other.model}
        and (price_ratio(one, other) or 1) <= NAMESAKE_PRICE_RATIO
        and not rules.conflict(one, other)
    )


def listings(index: Index, repeats: Mapping[Edge, float]) -> Column:
    """A number for each offer, which a shop's repeats of one listing share."""
    numbers = np.arange(len(index.profiles))
    for (first, second), score in repeats.items():
        one, other = index.profiles[first].record, index.profiles[second].record
        if score >= PROBABLE and one.shop == other.shop:
            numbers[second] = numbers[first]
    return numbers


def repeat_score(index: Index, first: int, second: int) -> float:
    """CERTAIN for one barcode or one telling title, PROBABLE for one shop's like listings."""
    one, other = index.profiles[first], index.profiles[second]
    if rules.same_gtin(one, other):
        return DISPUTED if rules.conflict(one, other) else CERTAIN
    if _wording(one) == _wording(other):
        score = _same_wording_score(index, one, other)
    else:
        score = PROBABLE if one.record.shop == other.record.shop and _same_model(one, other) else 0
    return DISPUTED if score and rules.conflict(one, other) else score


def _wording(profile: Profile) -> Hashable:
    """What a title says, apart from word order, units and colours."""
    said = frozenset(profile.pieces + profile.naming_colours)
    return said, frozenset(profile.amounts.items()), profile.pack_size or 1


def _same_wording_score(index: Index, one: Profile, other: Profile) -> float:
    if one.record.brand and other.record.brand and one.brand != other.brand:
        return 0
    names_model = _names_model(one)
    if not (names_model or _has_rare_word(one, index)):
        return 0  # "Washing machine" names no product, however often it is repeated
    ratio = price_ratio(one, other)
    part_numbers_differ = one.mpn and other.mpn and one.mpn != other.mpn
    is_doubtful = part_numbers_differ or terms.FOR.search(one.title)
    if one.record.shop != other.record.shop:
        is_sure = names_model or (ratio and ratio <= PRICE_RATIO)
        return CERTAIN if is_sure and not is_doubtful else 0
    # One title at two prices in one shop often hides a size or a pack that the title leaves out.
    is_sure = one.record.price == other.record.price and (names_model or ratio)
    return CERTAIN if is_sure and not is_doubtful else PROBABLE


def _names_model(profile: Profile) -> bool:
    """A short code may be that of a whole series."""
    has_code = any(len(code) >= rules.DISTINCTIVE_CODE for code in profile.codes)
    return has_code or (Measure.STORAGE in profile.amounts and len(profile.words) > 1)


def _has_rare_word(profile: Profile, index: Index) -> bool:
    rarities = [index.rarity.get(word, 0) for word in profile.words]
    return len(rarities) > 1 and max(rarities) >= RARE_WORD


def _same_model(one: Profile, other: Profile) -> bool:
    """One model code, and no number or lone letter that only one of the titles has."""
    unshared = set(one.pieces) ^ set(other.pieces)
    return (
        one.model == other.model
        and len(one.model) >= rules.DISTINCTIVE_CODE
        and all(piece.isalpha() and len(piece) > 2 for piece in unshared)
        and not terms.FOR.search(f"{one.title} {other.title}")
    )
