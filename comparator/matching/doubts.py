"""Pairs that are left to the admin, however alike the scorer finds them.

A small catalogue has no rivals to show that a little difference matters.
"""

from rapidfuzz import fuzz

from comparator.matching import rules
from comparator.matching.profiles import Profile

SHORT_TITLE = 6  # pieces
MISSPELT_FROM = 70  # per cent alike


def is_doubtful(one: Profile, other: Profile) -> bool:
    if max(len(one.pieces), len(other.pieces)) > SHORT_TITLE or (one.mpn and one.mpn == other.mpn):
        return False
    ours, theirs = set(one.pieces) - set(other.pieces), set(other.pieces) - set(one.pieces)
    if len(ours) == len(theirs) == 1:
        return _is_another_name(ours.pop(), theirs.pop(), rules.shared_code(one, other))
    unshared = "".join(ours | theirs)
    return len(unshared) == 1 or (not unshared and _says_too_little(one))


def _is_another_name(ours: str, theirs: str, code: str) -> bool:
    """A swapped word names another model or flavour, unless a model code says otherwise."""
    return len(code) < rules.DISTINCTIVE_CODE and fuzz.ratio(ours, theirs) < MISSPELT_FROM


def _says_too_little(profile: Profile) -> bool:
    return len(profile.pieces) <= 2 and not (profile.numbers or profile.record.brand)
