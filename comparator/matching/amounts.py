"""When two amounts are one amount, written in two ways."""

from collections.abc import Sequence
from decimal import Decimal

from extraction.titles.quantities import Measure, Quantity

TOLERANCE = 0.03  # 1 TB is also written 1024 GB, and 55 inches 139 cm


def amounts_agree(ours: Sequence[float], theirs: Sequence[float]) -> bool:
    """Every amount on the side that names fewer is on the other side too."""
    fewer, more = sorted((ours, theirs), key=len)
    return all(any(abs(a - b) <= TOLERANCE * max(a, b) for b in more) for a in fewer)


def are_neighbours(ours: Quantity, theirs: Quantity) -> bool:
    """Within the tolerance, though neither a conversion nor rounding explains the gap."""
    if (ours.measure, ours.unit) != (theirs.measure, theirs.unit):
        return False
    low, high = sorted((each.amount / each.unit).normalize() for each in (ours, theirs))
    coarse, fine = sorted((_last_place(low), _last_place(high)), reverse=True)
    is_rounded = coarse > fine and high - low < coarse
    is_binary = ours.measure is Measure.STORAGE and low % 1000 == high % 1024 == 0
    return amounts_agree([float(low)], [float(high)]) and not (is_rounded or is_binary)


def _last_place(number: Decimal) -> Decimal:
    """1 for 40, and 0.1 for 13.3."""
    return Decimal(10) ** min(int(number.as_tuple().exponent), 0)
