"""What a choice of offers costs. Plain values, all in one currency."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from comparator.catalogue.shipping import FREE, ShippingRule


@dataclass(frozen=True)
class Quote:
    """One way to buy one line of the basket, whole."""

    offer: int
    product: int
    shop: int
    amount: Decimal
    rule: ShippingRule

    def shipping(self, order: Decimal) -> Decimal:
        """What this line needs in an order of that value. An unknown rate adds nothing."""
        return self.rule.charge(order) or FREE


def subtotal(quotes: Iterable[Quote]) -> Decimal:
    return sum((quote.amount for quote in quotes), FREE)


def by_shop(quotes: Iterable[Quote]) -> dict[int, list[Quote]]:
    grouped = defaultdict(list)
    for quote in quotes:
        grouped[quote.shop].append(quote)
    return grouped


def shipping(order: Sequence[Quote]) -> Decimal:
    """An order ships as one parcel, at the highest rate that any of its lines needs."""
    value = subtotal(order)
    return max(quote.shipping(value) for quote in order)


def total_cost(chosen: Iterable[Quote]) -> Decimal:
    return sum((subtotal(order) + shipping(order) for order in by_shop(chosen).values()), FREE)
