"""Pairs that are left to the admin, however alike the scorer finds them.

The scorer learns that a little difference matters from a rival that lacks it. Often there is none.
"""

from collections.abc import Callable, Mapping

from comparator.matching import rules
from comparator.matching.doubts import contents, figures, wording
from comparator.matching.profiles import Profile

_Doubts = tuple[Callable[[Profile, Profile], bool], ...]
_ALWAYS: _Doubts = (
    wording.one_character,
    wording.other_brand,
    wording.one_slot,
    contents.part,
    contents.made_for,
    contents.made_for_another,
    contents.far_cheaper,
    contents.more_in_the_box,
    contents.special,
    figures.generation,
    figures.other_battery,
    figures.other_rating_alone,
)
_WITHOUT_A_MODEL: _Doubts = (
    wording.says_too_little,
    wording.other_opening,
    wording.flavour,
    wording.colour_in_the_name,
    contents.version,
    figures.other_number,
    figures.other_rating,
    figures.other_dimensions,
)


def is_doubtful(first: Profile, second: Profile, rarity: Mapping[str, float]) -> bool:
    if first.mpn and first.mpn == second.mpn:
        return False
    doubts = _ALWAYS
    if not rules.share_a_model(first, second):
        if (
            wording.swap_words(first, second, rarity)
            or wording.added_word(first, second, rarity)
            or wording.added_word(second, first, rarity)
        ):
            return True
        doubts += _WITHOUT_A_MODEL
    return any(doubt(first, second) or doubt(second, first) for doubt in doubts)
