"""Pairs that are left to the admin, however alike the scorer finds them.

The scorer learns that a little difference matters from a rival that lacks it. Often there is none.
"""

from collections.abc import Callable, Mapping

from comparator.matching import rules
from comparator.matching.doubts import contents, figures, wording
from comparator.matching.profiles import Profile

_Doubts = tuple[Callable[[Profile, Profile], bool], ...]
# A third offer whose title is vaguer does not lift these.
_FIRM: _Doubts = (
    contents.part,
    contents.special,
    contents.left_out,
    figures.lettered_model,
    figures.generation,
    figures.other_battery,
    figures.other_percentage,
    figures.other_fit,
    contents.negated,
)
_ALWAYS: _Doubts = (
    *_FIRM,
    wording.one_character,
    wording.other_brand,
    wording.one_slot,
    wording.sub_model,
    contents.made_for,
    contents.made_for_another,
    contents.far_cheaper,
    contents.more_in_the_box,
    contents.named_edition,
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
    if _state_one_part_number(first, second):
        return False
    return _any_of(_ALWAYS, first, second) or (
        not rules.share_a_model(first, second)
        and (
            wording.swap_words(first, second, rarity)
            or wording.other_line(first, second, rarity)
            or wording.added_word(first, second, rarity)
            or wording.added_word(second, first, rarity)
            or _any_of(_WITHOUT_A_MODEL, first, second)
        )
    )


def is_firmly_doubtful(first: Profile, second: Profile) -> bool:
    """Whether the two must stay apart even when other offers match them both."""
    return not _state_one_part_number(first, second) and _any_of(_FIRM, first, second)


def _state_one_part_number(first: Profile, second: Profile) -> bool:
    return bool(first.mpn) and first.mpn == second.mpn


def _any_of(doubts: _Doubts, first: Profile, second: Profile) -> bool:
    return any(doubt(first, second) or doubt(second, first) for doubt in doubts)
