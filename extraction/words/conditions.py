"""Whether goods are new, used or refurbished, from a code, a field's value or a product's name."""

import re
from functools import cache

from extraction.values import Condition
from extraction.words.vocabulary import fold, phrases

_CODES = {
    "newcondition": Condition.NEW,
    "refurbishedcondition": Condition.REFURBISHED,
    "usedcondition": Condition.USED,
    "damagedcondition": Condition.USED,
    "damaged": Condition.USED,
}
_WORST_FIRST = (Condition.REFURBISHED, Condition.USED, Condition.NEW)
_LONGEST_TEXT = 400
_OPENS_CLAUSE = re.compile(r"(?:^|[(,:;|\[*!]|\s[-–—/]|\.\s)\W*$")
_CLOSES_CLAUSE = re.compile(r"\W*$|\s?[(),;|\[\]*!]|\s[-–—/]\s|\.\s")
_OTHER_SENSE = re.compile(
    r"\b(?:(?:be|for) used|used (?:for|in|with|to|by|on)|(?:keeps?|looks?|makes?) (?:\w+ ){0,3}"
    r"(?:like new|\w+ condition))\b"
)
# A model's number or a device's words. Such goods are sold second-hand, and have no other grades.
_DEVICE = re.compile(
    r"\d{3}(?!\d|\s?(?:[mkc]?[gl]|oz|%|ct|count|pack|x)\b)|\d\s?(?:gb|tb|inch)\b"
    r"|phone\b|\b(?:tv|laptop|console|camera|unlocked)\b"
)
_GRADE = "grade a"


def read_condition(text: str) -> Condition | None:
    """Reads a shop's wording, a product's name or a schema.org code."""
    code = re.sub(r"[\s_-]", "", text.rstrip("/ ").rpartition("/")[2].lower())
    return _CODES.get(code) or split_condition(fold(text[:_LONGEST_TEXT]).replace("_", " "))[0]


def split_condition(folded: str) -> tuple[Condition | None, str]:
    """The condition that a folded text states, and the text without it."""
    found = [each for each in _any_phrase().finditer(folded) if _states_condition(each)]
    if not found:
        return None, folded
    stated = {each.lastgroup for each in found}
    for each in reversed(found):
        folded = f"{folded[: each.start()]} ; {folded[each.end() :]}"
    return next(condition for condition in _WORST_FIRST if condition in stated), folded


def _states_condition(phrase: re.Match[str]) -> bool:
    """Words with another meaning too, as in "Renewed Day Cream", need more than being there."""
    text, (start, end) = phrase.string, phrase.span()
    if any(start < other.end() and other.start() < end for other in _OTHER_SENSE.finditer(text)):
        return False
    if not _list_pattern("condition_or_name").fullmatch(phrase[0]):
        return True
    is_apart = bool(_OPENS_CLAUSE.search(text[:start]) and _CLOSES_CLAUSE.match(text, end))
    if phrase.lastgroup != Condition.NEW and _DEVICE.search(text):
        return True
    if phrase[0] == _GRADE:  # eggs and syrup have it too, and set it apart
        return is_apart and not start
    is_at_end = not start or end == len(text)
    return is_apart or (is_at_end and bool(_list_pattern("condition_at_end").fullmatch(phrase[0])))


def _alternatives(name: str) -> str:
    longest_first = sorted(set(phrases(name)), key=lambda phrase: (-len(phrase), phrase))
    pattern = "|".join(map(re.escape, longest_first))
    return pattern.replace(r"\*", r"[^\W\d]*").replace(r"\ ", r"(?:[-'’/]|:? )?")


@cache
def _list_pattern(name: str) -> re.Pattern[str]:
    return re.compile(_alternatives(name))


@cache
def _any_phrase() -> re.Pattern[str]:
    groups = "|".join(f"(?P<{each}>{_alternatives(each)})" for each in _WORST_FIRST)
    return re.compile(rf"\b(?:{groups})\b")
