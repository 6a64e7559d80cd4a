"""What a choice of offers costs. Plain values, all in one currency."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

FREE = Decimal(0)


@dataclass(frozen=True)
class Quote:
    """One way to buy one line of the basket, whole."""

    offer: int
    product: int
    shop: int
    amount: Decimal
    shipping: Decimal | None = None  # the offer's own; None leaves it to the shop's rule


@dataclass(frozen=True)
class ShippingRule:
    flat: Decimal = FREE
    free_from: Decimal | None = None

    def charge(self, quotes: Sequence[Quote]) -> Decimal:
        """An order ships as one parcel, at the highest rate that any of its lines needs."""
        is_free = self.free_from is not None and subtotal(quotes) >= self.free_from
        by_rule = FREE if is_free else self.flat
        return max(by_rule if quote.shipping is None else quote.shipping for quote in quotes)


def subtotal(quotes: Iterable[Quote]) -> Decimal:
    return sum((quote.amount for quote in quotes), FREE)


def by_shop(quotes: Iterable[Quote]) -> dict[int, list[Quote]]:
    grouped = defaultdict(list)
    for quote in quotes:
        grouped[quote.shop].append(quote)
    return grouped


def total_cost(chosen: Iterable[Quote], rules: Mapping[int, ShippingRule]) -> Decimal:
    orders = by_shop(chosen).items()
    return sum((subtotal(order) + rules[shop].charge(order) for shop, order in orders), FREE)
