"""Amounts that hold only for several pieces: "2 for £8", "£4 each when you buy 6"."""

import re

from extraction.flow import plain
from extraction.words import exact_labels, labels

_PIECE_COUNT = re.compile(r"(?<![\w.,])[1-9]\d{0,2}(?![\w.,%])")
_SEVERAL_FOR = re.compile(
    r"(?:(?:any|buy|kaufe?|koop) )?(?:[2-9]|1\d) (?:for|für|voor|pour|por|za|för)",
    re.IGNORECASE,
)
_LONGEST_CLAUSE = 90


def quantity_labels(head: str, tail: str) -> set[str]:
    """What the words before and after an amount say of how many pieces one must buy to get it."""
    if _SEVERAL_FOR.fullmatch(plain(head)):
        return {"multi_buy"}
    for clause in map(plain, (head, tail)):
        if "%" in clause or "saving" in labels(clause):  # "Save 10% if you buy 2" is no price
            continue
        for count in _PIECE_COUNT.finditer(clause[:_LONGEST_CLAUSE]):
            before, after = clause[: count.start()].split(), clause[count.end() :].split()
            is_counted = bool(after) and "pieces" in exact_labels(after[0])
            is_least = is_counted and "from" in labels(" ".join(before[-3:])) and count[0] != "1"
            if is_least or "on_buying" in labels(" ".join(before[-4:])):
                return {"in_full" if count[0] == "1" else "multi_buy"}
    return set()
