"""What an offer costs by the kilogram, litre or piece."""

from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import cast

from comparator.catalogue.models import Offer
from comparator.core.money import UnitPrice
from extraction.titles.totals import Unit, UnitQuantity, read_total

# Shops round the unit price that they print to two places.
_PRINTED_ROUNDING = Decimal("0.005")


def quantities_bought(offers: Sequence[Offer]) -> list[UnitQuantity | None]:
    """What the price of each of one product's offers buys.

    A doubtful title is settled by the unit price that its shop prints, or else by its rivals.
    """
    totals = [read_total(offer.sized_name) for offer in offers]
    printed = [
        total.settle(_printed_quantities(offer, total.possible))
        for offer, total in zip(offers, totals, strict=True)
    ]
    evidence = set(filter(None, printed))
    return [
        total.settle(evidence) if own == total.sure else own
        for total, own in zip(totals, printed, strict=True)
    ]


def lowest_unit_price(unit_prices: Iterable[UnitPrice | None]) -> UnitPrice | None:
    """The lowest of those in the commonest unit."""
    known = [one for one in unit_prices if one]
    uses = Counter(one.unit for one in known)
    return min(known, key=lambda one: (-uses[one.unit], one.unit, one.amount), default=None)


def _printed_quantities(offer: Offer, possible: Iterable[UnitQuantity]) -> list[UnitQuantity]:
    """Those of the possible quantities that give the unit price which the shop prints."""
    if not (offer.price and offer.printed_unit_price):
        return []
    implied = UnitQuantity(offer.price / offer.printed_unit_price, cast(Unit, offer.printed_unit))
    return [
        one
        for one in possible
        if one.unit == implied.unit
        and (
            one.agrees_with(implied)
            or abs(offer.price / one.amount - offer.printed_unit_price) <= _PRINTED_ROUNDING
        )
    ]
