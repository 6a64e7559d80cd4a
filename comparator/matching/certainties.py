"""Pairs that are one product by definition, whatever their prices and rivals."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from comparator.matching import rules
from comparator.matching.candidates import Index
from comparator.matching.clustering import Edge
from comparator.matching.profiles import Profile
from extraction.titles import terms
from extraction.titles.quantities import Measure

RARE_WORD = 0.65
PARTNERS = 30  # of one identity that an offer is paired with, so that the work stays linear


def certain_pairs(index: Index) -> list[Edge]:
    """One barcode, or one listing repeated in another shop, wording, unit or colour."""
    holders: dict[Hashable, list[int]] = defaultdict(list)
    pairs: set[Edge] = set()
    for position, profile in enumerate(index.profiles):
        for identity in _identities(profile, index):
            pairs.update((earlier, position) for earlier in holders[identity][-PARTNERS:])
            holders[identity].append(position)
    return sorted(pair for pair in pairs if _agree(*(index.profiles[side] for side in pair)))


def _identities(profile: Profile, index: Index) -> Iterator[Hashable]:
    if profile.gtin:
        yield profile.gtin
    if _names_a_product(profile, index):
        yield (
            "title",
            profile.brand,
            frozenset(profile.pieces),
            tuple(sorted(profile.amounts.items())),
        )
    if len(profile.model) >= rules.DISTINCTIVE_CODE and not terms.FOR.search(profile.title):
        yield "model", profile.brand, profile.model, frozenset(profile.codes)


def _names_a_product(profile: Profile, index: Index) -> bool:
    """A title such as "Washing machine" names none, however often it is repeated."""
    if profile.codes or (Measure.STORAGE in profile.amounts and len(profile.words) > 1):
        return True
    return (
        len(profile.words) > 2 and max(index.rarity.get(w, 0) for w in profile.words) >= RARE_WORD
    )


def _agree(one: Profile, other: Profile) -> bool:
    part_numbers_differ = one.mpn and other.mpn and one.mpn != other.mpn
    is_same = rules.same_gtin(one, other) or not part_numbers_differ
    return is_same and not rules.conflict(one, other)
