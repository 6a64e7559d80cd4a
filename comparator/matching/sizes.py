"""Offers that do not say which size they are, of goods that come in several."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice, product

from comparator.matching import rules
from comparator.matching.amounts import amounts_agree
from comparator.matching.profiles import Profile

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


def hide_other_sizes(
    first: Profile, second: Profile, ours: Iterable[Profile], theirs: Iterable[Profile]
) -> bool:
    """Whether the groups behind a pair state different sizes, which the pair does not show."""
    return _hold_other_sizes(ours, theirs) and not _hold_other_sizes([first], [second])


def _hold_other_sizes(ours: Iterable[Profile], theirs: Iterable[Profile]) -> bool:
    sized = (filter(_is_sized, islice(group, SIZES_CHECKED)) for group in (ours, theirs))
    return any(_differ(*pair) and rules.conflict(*pair) for pair in product(*sized))


def _is_sized(profile: Profile) -> bool:
    return not profile.amounts.keys().isdisjoint(rules.CONTENTS)


def _differ(one: Profile, other: Profile) -> bool:
    shared = (m for m in rules.CONTENTS if m in one.amounts and m in other.amounts)
    return not all(amounts_agree(one.amounts[m], other.amounts[m]) for m in shared)
