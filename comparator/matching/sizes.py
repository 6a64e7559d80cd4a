"""Offers that do not say which size they are, of goods that come in several."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product

from comparator.matching import rules
from comparator.matching.amounts import amounts_agree
from comparator.matching.profiles import Profile, read_profile
from comparator.matching.records import Record

SIZES_CHECKED = 50  # offers of one wording or one product, so that the work stays linear


class SizeRanges:
    """The sizes that a catalogue has under each wording."""

    def __init__(self, profiles: Sequence[Profile]) -> None:
        self._sized: dict[frozenset[str], list[Profile]] = defaultdict(list)
        for profile in filter(_is_sized, profiles):
            self._sized[frozenset(profile.words)].append(profile)

    def leave_size_open(self, first: Profile, second: Profile) -> bool:
        """Whether only one title has a size, and other offers have its words with another."""
        if _is_sized(first) == _is_sized(second):
            return False
        if len(rules.shared_code(first, second)) >= rules.FULL_CODE:
            return False
        sized = first if _is_sized(first) else second
        alike = (self._sized.get(frozenset(each.words), []) for each in (first, second))
        return any(_differ(sized, other) for others in alike for other in others[:SIZES_CHECKED])


def hold_other_sizes(ours: Sequence[Profile], theirs: Sequence[Profile]) -> bool:
    """Whether two groups state different sizes, though some pair between them may not."""
    sized = ([*filter(_is_sized, group[:SIZES_CHECKED])] for group in (ours, theirs))
    return any(_differ(*pair) and rules.conflict(*pair) for pair in product(*sized))


def differ_in_size(ours: Sequence[Record], theirs: Sequence[Record]) -> bool:
    """Whether the offers of two products state different weights or volumes."""
    return hold_other_sizes(*([*map(read_profile, g[:SIZES_CHECKED])] for g in (ours, theirs)))


def _is_sized(profile: Profile) -> bool:
    return not profile.amounts.keys().isdisjoint(rules.CONTENTS)


def _differ(one: Profile, other: Profile) -> bool:
    shared = (m for m in rules.CONTENTS if m in one.amounts and m in other.amounts)
    return not all(amounts_agree(one.amounts[m], other.amounts[m]) for m in shared)
