"""Sizes as search terms, so that `1.7 litre`, `1,7L` and `1700 ml` find each other."""

import re
from decimal import Decimal

from comparator.analysis.search.language import LISTS

_UNITS = {
    spelling: (kind, Decimal(size))
    for kind, sizes in LISTS["units"].items()
    for size, spellings in sizes.items()
    for spelling in spellings.split()
}
# Titles often give these without a unit, as in `UE55NU7100` and `80 Tea Bags`.
_OFTEN_BARE = {"inch", "count"}

_NUMBER = r"(?<![\d.])(\d{1,6}(?:\.\d{1,3})?)(?!\.?\d)"
_UNIT = "|".join(map(re.escape, sorted(_UNITS, key=len, reverse=True)))
# `2 in 1` is no length, and `8x330ml` and `330mlx8` each have two measures.
_WITH_UNIT = rf"(?!(?<!\d\d)(?<!\.\d) in\b)[ -]?({_UNIT})(?:(?<=x)(?=\d)|(?=x\d)|(?!\w))"
_STATED = re.compile(rf"{_NUMBER}(?:{_WITH_UNIT})?")

# In a query a measure stands alone: the end of `K200L` belongs to a model code.
TYPED_MEASURE = re.compile(rf"(?:(?<!\S)|(?<=\dx)){_NUMBER}{_WITH_UNIT}")


def measure_terms(folded: str, with_bare_numbers: bool = True) -> set[str]:
    return {
        _term(number, unit)
        for number, unit in _STATED.findall(folded)
        if unit or (with_bare_numbers and Decimal(number) < 1000)
    }


def terms_for(number: str, unit: str) -> list[str]:
    """The terms that a product of this size may have, the surest first."""
    is_often_bare = _UNITS[unit][0] in _OFTEN_BARE
    return [_term(number, unit), _term(number, "")] if is_often_bare else [_term(number, unit)]


def _term(number: str, unit: str) -> str:
    kind, size = _UNITS.get(unit, ("number", 1))
    return f"_{kind}_{(Decimal(number) * size).normalize():f}".replace(".", "_")
