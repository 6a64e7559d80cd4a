"""Which prices are held back, and what counts as independent evidence for one."""

from dataclasses import asdict, dataclass
from decimal import Decimal
from enum import StrEnum
from typing import Any, Self

from comparator.catalogue.models import Offer, PriceObservation
from comparator.core.money import plain
from extraction.values import Reading

IMPLAUSIBLE_FACTOR = 3
WRONG_UNIT_FACTOR = 9  # a decimal point that slipped one place, and then some rounding
SHIPPING_FIELDS = ("shipping", "free_shipping_from")


class Origin(StrEnum):
    """What was read. Pages and feeds describe an offer in full, a listing only in part."""

    PAGE = "page"
    FEED = "feed"
    LISTING = "listing"


class Doubt(StrEnum):
    STRUCK_BEFORE = "struck_before"
    DISPUTED = "disputed"
    CURRENCY = "currency"
    FALL = "fall"
    RISE = "rise"
    NEW_IN_JUMP = "new_in_jump"


JUMPS = (Doubt.CURRENCY, Doubt.FALL, Doubt.RISE)
DOUBTS_IN_WORDS = {
    Doubt.STRUCK_BEFORE: "An admin struck this same price before.",
    Doubt.DISPUTED: "The page names different prices in different places.",
    Doubt.CURRENCY: "The currency changed.",
    Doubt.FALL: "The price fell to a third or less.",
    Doubt.RISE: "The price tripled or more.",
    Doubt.NEW_IN_JUMP: "The offer first appeared while most of its shop's prices had jumped.",
}


@dataclass(frozen=True, slots=True)
class Price:
    amount: Decimal
    currency: str

    def __str__(self) -> str:
        return f"{plain(self.amount, self.currency)} {self.currency}"

    @classmethod
    def parse(cls, text: str) -> Self:
        amount, _, currency = text.partition(" ")
        return cls(Decimal(amount), currency)

    @classmethod
    def of(cls, row: Offer | PriceObservation) -> Self | None:
        return None if row.price is None else cls(row.price, row.currency)


def find_doubt(price: Price, offer: Offer, reading: Reading) -> Doubt | None:
    accepted = Price.of(offer)
    if price == accepted:
        return None
    if reading.disputed:
        return Doubt.DISPUTED
    if accepted is None:
        return None
    if accepted.currency and price.currency != accepted.currency:
        return Doubt.CURRENCY
    if offer.rival_price and _are_close(price.amount, offer.rival_price):
        return None  # it was the last price that was wrong
    if _are_close(price.amount, accepted.amount):
        return None
    if price.amount > accepted.amount:
        return Doubt.RISE
    is_announced_sale = reading.old_price == accepted.amount and price.amount * 10 > accepted.amount
    return None if is_announced_sale else Doubt.FALL


def _are_close(one: Decimal, other: Decimal) -> bool:
    return max(one, other) < min(one, other) * IMPLAUSIBLE_FACTOR


def describe_doubt(doubt: Doubt, reading: Reading, origin: Origin) -> dict[str, Any]:
    evidence = reading.sources.get("price")
    return {
        "reason": doubt,
        "origin": origin,
        "evidence": asdict(evidence) if evidence else {},
        "terms": {
            "is_from": reading.price_is_from,
            **{name: _as_text(getattr(reading, name)) for name in SHIPPING_FIELDS},
        },
        "rivals": [
            {"amount": str(rival.amount), "currency": rival.currency, **asdict(rival.evidence)}
            for rival in reading.rivals
        ],
    }


def _as_text(amount: Decimal | None) -> str | None:
    return None if amount is None else str(amount)


def _reason(held: PriceObservation) -> str:
    return (held.doubt or {}).get("reason", "")


def awaits_admin(held: PriceObservation) -> bool:
    """Whether no reading of this price can release it, only an answer for the whole shop."""
    is_new = bool(held.shop_answer) and _reason(held) == Doubt.NEW_IN_JUMP
    return is_new or held.shop_answer == PriceObservation.ShopAnswer.WRONG


def held_origin(held: PriceObservation) -> str:
    return (held.doubt or {}).get("origin", "")


def confirms(held: PriceObservation, offer: Offer, reading: Reading, origin: Origin) -> bool:
    """Whether this reading of the held price is independent of the first.

    Only another origin is. A page or a feed repeats its mistake, however and whenever it is read,
    and a shop's listings share a wrong currency or decimal point with its pages.
    """
    first = held_origin(held)
    if first in ("", origin) or (reading.disputed and _reason(held) == Doubt.DISPUTED):
        return False
    return Origin.FEED in (origin, first) or not _may_be_in_other_unit(held, offer)


def _may_be_in_other_unit(held: PriceObservation, offer: Offer) -> bool:
    if offer.price is None:
        return False
    low, high = sorted([held.price, offer.price])
    return offer.currency not in ("", held.currency) or high > low * WRONG_UNIT_FACTOR
