"""Offers that are one product beyond doubt: by barcode, or because one title repeats another."""

from collections import defaultdict
from collections.abc import Hashable, Mapping

import numpy as np

from comparator.matching import rules
from comparator.matching.candidates import Index
from comparator.matching.clustering import CERTAIN, Edge
from comparator.matching.forest import Column
from comparator.matching.profiles import DISTINCTIVE_CODE, Profile
from extraction.titles import terms
from extraction.titles.quantities import Measure
from extraction.titles.words import compact, fold

# Too low to join two listings of one shop, unless another shop's offer matches them both.
PROBABLE = 0.45
DISPUTED = 0.3  # a repeat that breaks a rule is never joined, but the admin should see it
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


def listings(index: Index, repeats: Mapping[Edge, float]) -> Column:
    """A number for each offer, which a shop's repeats of one listing share."""
    numbers = np.arange(len(index.profiles))
    for (first, second), score in repeats.items():
        if score >= PROBABLE and index.shops[first] == index.shops[second]:
            numbers[second] = numbers[first]
    return numbers


def repeat_score(index: Index, first: int, second: int) -> float:
    """CERTAIN for one barcode or one telling title, PROBABLE for one shop's like listings."""
    one, other = index.profiles[first], index.profiles[second]
    is_one_shop = one.record.shop == other.record.shop
    if rules.same_gtin(one, other):
        score = CERTAIN
    elif _wording(one) != _wording(other):
        score = PROBABLE if is_one_shop and _same_model(one, other) else 0
    elif one.brand and other.brand and one.brand[:3] != other.brand[:3]:
        score = 0
    elif not is_one_shop:
        score = CERTAIN if _names_model(one) and not _may_differ(one, other) else 0
    elif index.is_cut[first] or index.is_cut[second]:
        score = 0
    else:
        score = _same_listing_score(one, other)
    return DISPUTED if score and rules.conflict(one, other) else score


def _wording(profile: Profile) -> Hashable:
    """What a title says, apart from word order, units and colours."""
    said = frozenset(profile.words + profile.joints * bool(profile.codes[1:]))
    return said, frozenset(profile.amounts.items()), profile.pack_size or 1


def _same_listing_score(one: Profile, other: Profile) -> float:
    """One title at two prices in one shop often hides a size or a pack that it leaves out."""
    ours, theirs = one.record, other.record
    if ours.page and ours.page == theirs.page:
        return CERTAIN
    if _have_own_part_numbers(one, other):
        return 0
    is_described = len(one.words) + bool(one.total.sure) > 4 or rules.are_colours(one, other)
    if not _names_model(one) and not is_described:
        return 0  # "Lip pencil" may be any of twenty shades
    is_told_apart = one.description and other.description and one.description != other.description
    if is_told_apart and not _names_model(one) and not rules.are_colours(one, other):
        return 0
    is_sure = ours.price == theirs.price and (ours.price or _names_model(one))
    return CERTAIN if is_sure and not _may_differ(one, other) else PROBABLE


def _have_own_part_numbers(one: Profile, other: Profile) -> bool:
    """Between one shop's listings, any stated difference counts, even without a digit."""
    ours, theirs = (p.mpn or compact(fold(p.record.mpn)) for p in (one, other))
    return ours not in theirs and theirs not in ours


def _may_differ(one: Profile, other: Profile) -> bool:
    return bool(one.mpn and other.mpn and one.mpn != other.mpn) or bool(terms.FOR.search(one.title))


def _names_model(profile: Profile) -> bool:
    """A short code may be that of a whole series."""
    has_code = any(
        len(code) >= DISTINCTIVE_CODE and not profile.total.sure for code in profile.codes
    )
    return has_code or (Measure.STORAGE in profile.amounts and len(profile.words) > 1)


def _same_model(one: Profile, other: Profile) -> bool:
    """One model code, and no number or lone letter that only one of the titles has."""
    unshared = set(one.words) ^ set(other.words)
    return (
        one.model == other.model
        and len(one.model) >= DISTINCTIVE_CODE
        and not one.total.sure
        and all(word.isalpha() and len(word) > 2 for word in unshared)
        and not terms.FOR.search(f"{one.title} {other.title}")
    )
