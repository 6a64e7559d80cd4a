"""Comparing two wordings of a product's name."""

import re
from functools import lru_cache

from extraction.words import fold

_WORD = re.compile(r"[^\W\u3040-\u9fff]+|\w")  # Chinese and Japanese: one character a word


@lru_cache(maxsize=1024)
def _words(name: str) -> frozenset[str]:
    return frozenset(_WORD.findall(fold(name)))


def likeness(one: str, other: str) -> float:
    """From 0 to 1. A name that is wholly inside the other scores above a half."""
    first, second = _words(one[:300]), _words(other[:300])
    if not first or not second:
        return 0.0
    shared = len(first & second)
    return (shared / len(first) + shared / len(second)) / 2
