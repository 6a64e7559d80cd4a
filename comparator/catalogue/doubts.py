"""Which prices are held back, and what counts as a second reading of one."""

from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from enum import StrEnum
from typing import Any, Self

from comparator.catalogue.models import Offer, PriceObservation
from comparator.core.money import plain
from extraction.values import Reading

IMPLAUSIBLE_FACTOR = 3
GLITCH_LASTS = timedelta(hours=1)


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


def find_doubt(price: Price, accepted: Price | None, reading: Reading) -> Doubt | None:
    if price == accepted:
        return None
    if reading.disputed:
        return Doubt.DISPUTED
    if accepted is None:
        return None
    if accepted.currency and price.currency != accepted.currency:
        return Doubt.CURRENCY
    if price.amount >= accepted.amount * IMPLAUSIBLE_FACTOR:
        return Doubt.RISE
    is_announced_sale = reading.old_price == accepted.amount and price.amount * 10 > accepted.amount
    if price.amount * IMPLAUSIBLE_FACTOR <= accepted.amount and not is_announced_sale:
        return Doubt.FALL
    return None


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


def confirms(
    held: PriceObservation, doubt: Doubt, reading: Reading, origin: Origin, now: datetime
) -> bool:
    """Whether this reading of the held price is independent of the first.

    Reading a page the same way again repeats a misreading, so time alone confirms only what a
    feed states outright, or a rise, which cannot make an offer the cheapest.
    """
    first = held.doubt or {}
    if doubt == Doubt.STRUCK_BEFORE:
        return False
    if origin != first.get("origin"):
        return not (reading.disputed and first.get("reason") == Doubt.DISPUTED)
    if reading.disputed:
        return False
    sources = (
        first.get("evidence", {}).get("source"),
        getattr(reading.sources.get("price"), "source", ""),
    )
    if all(sources) and sources[0] != sources[1]:
        return True
    is_later = now - held.observed_at >= GLITCH_LASTS
    return is_later and (origin == Origin.FEED or doubt == Doubt.RISE)
