"""How well a wrapper agrees with single-page readings."""

from collections.abc import Iterable

from extraction.values import PageKind, Reading
from extraction.wrappers.fields import FIELDS
from extraction.wrappers.product import TAUGHT
from extraction.wrappers.samples import stated

RELEARN_BELOW = 0.6
_AGREEMENT_WEIGHTS = {"name": 1, "price": 2}


def agreement(pairs: Iterable[tuple[Reading, Reading]]) -> float | None:
    """How many of the names and prices in single-page readings the wrapper gave too, 0 to 1.

    Takes (wrapper's reading, single-page reading) pairs. A taught value counts as right.
    """
    agreed = compared = 0
    for wrapped, single in pairs:
        for field, weight in _AGREEMENT_WEIGHTS.items():
            wanted, value = stated(single, field), stated(wrapped, field)
            if wanted is None or single.kind is not PageKind.PRODUCT:
                continue
            compared += weight
            if value is not None:
                taught = wrapped.sources[field].source == TAUGHT
                agreed += weight * (taught or FIELDS[field].same(value, wanted))
    return agreed / compared if compared else None
