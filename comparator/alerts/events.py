"""Deciding which alert, if any, a product's ranking calls for."""

from dataclasses import dataclass, replace
from decimal import Decimal

from comparator.alerts.models import Alert
from comparator.catalogue.ranking import Exclusion, Ranking
from extraction.values import Availability

UNSURE = (Exclusion.HELD, Exclusion.STALE, Exclusion.NO_PRICE, Exclusion.NO_RATE, Exclusion.MISSING)


@dataclass(frozen=True)
class Wishes:
    target_price: Decimal | None  # in the ranking's currency
    drop_percent: int | None
    back_in_stock: bool


@dataclass(frozen=True)
class Memory:
    high_price: Decimal | None = None  # the highest since the last alert
    price_basis: str = ""  # prices compare only in one currency, and with or without shipping
    is_target_met: bool = False
    was_sold_out: bool = False


def next_event(wishes: Wishes, seen: Memory, ranking: Ranking) -> tuple[Alert.Kind | None, Memory]:
    """At most one alert for one change, and what to remember of it."""
    exclusions = {priced.exclusion for priced in ranking.unranked}
    # While a rival is held or stale, a higher price is no news: its return would not be a drop.
    is_sure = not exclusions.intersection(UNSURE)
    if ranking.winner is None:
        is_sold_out = is_sure and Exclusion.SOLD_OUT in exclusions
        return None, replace(seen, was_sold_out=seen.was_sold_out or is_sold_out)

    price = ranking.cost(ranking.winner)
    basis = ranking.currency + (" with shipping" if ranking.includes_shipping else "")
    high = seen.high_price if seen.high_price and seen.price_basis == basis else price
    meets_target = wishes.target_price is not None and price <= wishes.target_price
    has_dropped = bool(wishes.drop_percent and price * 100 <= high * (100 - wishes.drop_percent))
    is_sold = any(priced.availability == Availability.IN_STOCK for priced in ranking.ranked)
    events = {
        Alert.Kind.TARGET: meets_target and not seen.is_target_met,
        Alert.Kind.BACK_IN_STOCK: wishes.back_in_stock and seen.was_sold_out and is_sold,
        Alert.Kind.DROP: has_dropped,
    }
    kind = next((kind for kind, happened in events.items() if happened), None)
    return kind, Memory(
        high_price=price if kind else max(high, price) if is_sure else high,
        price_basis=basis,
        is_target_met=meets_target or (seen.is_target_met and not is_sure),
        was_sold_out=seen.was_sold_out and not is_sold,
    )
