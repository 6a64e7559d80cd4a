"""A title cut into its size and the words that every size of the same goods shares."""

import re
from functools import lru_cache
from typing import NamedTuple

from extraction.titles.quantities import Measure, listed, listed_words, unit_pattern
from extraction.titles.totals import unit_quantity
from extraction.titles.words import fold, words

_UNIT = unit_pattern(Measure.WEIGHT, Measure.VOLUME, Measure.STORAGE, Measure.LENGTH)
_MEASURED = (
    r"(?<![\w.])(?<![a-z]-)(?![2-5]g\b|\d+ in\b)(?:\d+ ?[x*] ?)*\d+(?:\.\d+)?[ -]?"
    rf"{_UNIT}(?: ?[x*] ?\d+\b)?(?!\w)"
    rf"|\b{listed('size')}:? ?(?:\d+(?:[.-]\d+)?(?: plus)?|x*[sml])\b|\bw\d\d ?/? ?l\d\d\b"
)
_COUNTED = (
    rf"\b{listed('pack_of')} \d+\b|\b{listed('two', 'three', 'six')}\b"
    rf"|(?<![\w.])x?(?:\d+ ?x ?)?\d+[ /-]?{listed('pieces', 'containers', 'portions', 'washes')}\b"
    rf"|(?<![\w.])x\d+\b|(?<![\w./])\d+/1\b"
    rf"|(?<![\w.])\d\d+ (?:[^\W\d]+ ){{1,3}}{listed('portions')}\b"
)
_SIZE = re.compile(_MEASURED)
_SIZE_OR_COUNT = re.compile(f"{_MEASURED}|(?P<count>{_COUNTED})")
_PACKAGING = listed_words("pieces", "containers", "packaging", "pack_of", "two", "three", "six")
_COUNT = re.compile(r"\bx?\d+(?: ?x ?\d+)?")

_TIMES = re.compile(r"(?<=\d) ?[x*] ?(?=\d)")
_UNSPACED = re.compile(r"(?<=\d)(?=[^\W\d])")
_CAPITALS = re.compile(r"\b[gmt]b\b|\b[wl]\d\d\b|(?<!\d )\bx*[sml]$")


class SizedTitle(NamedTuple):
    size: str  # such as "4 × 330 ml"; empty if the title states none
    words: frozenset[str]


@lru_cache(maxsize=4096)
def split_size(title: str) -> SizedTitle:
    sizes = []

    def take(found: re.Match[str]) -> str:
        sizes.append(found[0])
        # "80 tea bags" still says that they are tea bags.
        return f" {_COUNT.sub(' ', found[0])} " if found.lastgroup == "count" else " "

    # Without a total, "X20" is a model's name.
    rest = (_SIZE_OR_COUNT if unit_quantity(title) else _SIZE).sub(take, fold(title))
    size = " ".join(dict.fromkeys(map(_spelled, sizes)))
    return SizedTitle(size, frozenset(words(_PACKAGING.sub(" ", rest))))


def _spelled(size: str) -> str:
    """One spelling of "4x330ml" and "4 x 330 ml", with capitals where they are usual."""
    spaced = _UNSPACED.sub(" ", _TIMES.sub(" × ", size))
    return _CAPITALS.sub(lambda found: found[0].upper(), spaced)
