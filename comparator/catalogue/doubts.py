"""Which prices are held back, and what counts as independent evidence for one."""

from dataclasses import asdict, dataclass
from decimal import Decimal
from enum import StrEnum
from typing import Any, Self

from comparator.catalogue.models import Offer, PriceObservation
from comparator.core.money import plain
from extraction.values import Reading

IMPLAUSIBLE_FACTOR = 3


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


JUMPS = (Doubt.CURRENCY, Doubt.FALL, Doubt.RISE)
DOUBTS_IN_WORDS = {
    Doubt.STRUCK_BEFORE: "An admin struck this same price before.",
    Doubt.DISPUTED: "The page names different prices in different places.",
    Doubt.CURRENCY: "The currency changed.",
    Doubt.FALL: "The price fell to a third or less.",
    Doubt.RISE: "The price tripled or more.",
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
        "rivals": [
            {"amount": str(rival.amount), "currency": rival.currency, **asdict(rival.evidence)}
            for rival in reading.rivals
        ],
    }


def held_origin(held: PriceObservation) -> str:
    return (held.doubt or {}).get("origin", "")


def confirms(held: PriceObservation, reading: Reading, origin: Origin) -> bool:
    """Whether this reading of the held price is independent of the first.

    Only another origin is. A page or a feed repeats its mistake, however and whenever it is read.
    """
    are_both_disputed = reading.disputed and (held.doubt or {}).get("reason") == Doubt.DISPUTED
    return origin != held_origin(held) and not are_both_disputed
