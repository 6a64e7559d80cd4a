"""A delivery line that a template repeats, so that not every page is read in full for it."""

import re
from dataclasses import astuple, dataclass
from decimal import Decimal
from typing import Self

from extraction.page import Page
from extraction.values import Evidence, Reading
from extraction.wrappers.interface import Json


@dataclass(slots=True)
class DeliveryLine:
    """What single-page readings made of one line. No line gets dearer as the price goes up."""

    evidence: Evidence
    fee: Decimal | None = None
    free_from: Decimal | None = None
    dearest_charged: Decimal = Decimal(0)
    cheapest_free: Decimal = Decimal("Infinity")
    is_reliable: bool = True

    def cost_at(self, price: Decimal) -> Decimal | None:
        """None where the readings so far do not settle it."""
        if not self.is_reliable:
            return None
        if price <= self.dearest_charged:
            return self.fee
        return Decimal(0) if price >= self.cheapest_free else None

    def note(self, single: Reading) -> None:
        """Learn from the reading of a page that shows the line."""
        if single.price is None:
            return
        self.free_from = single.free_shipping_from
        is_its_cost = single.sources.get("shipping") == self.evidence
        if not is_its_cost or self.cost_at(single.price) not in (None, single.shipping):
            self.is_reliable = False
        elif single.shipping:
            self.fee = single.shipping
            self.dearest_charged = max(self.dearest_charged, single.price)
        else:
            self.cheapest_free = min(self.cheapest_free, single.price)

    def cut_from(self, page: Page) -> str | None:
        """The page's source without the line, or None unless it stands there whole."""
        before, line, after = page.html.partition(self.evidence.text)
        is_whole = line and before.rstrip().endswith(">") and re.match(r"\s*<", after)
        return before + after if is_whole else None

    def to_json(self) -> Json:
        amounts = (self.fee, self.free_from, self.dearest_charged, self.cheapest_free)
        return {
            "evidence": list(astuple(self.evidence)),
            "amounts": [None if amount is None else str(amount) for amount in amounts],
            "is_reliable": self.is_reliable,
        }

    @classmethod
    def from_json(cls, data: Json) -> Self:
        fee, free_from, dearest, cheapest = data["amounts"]
        return cls(
            Evidence(*data["evidence"]),
            None if fee is None else Decimal(fee),
            None if free_from is None else Decimal(free_from),
            Decimal(dearest),
            Decimal(cheapest),
            bool(data["is_reliable"]),
        )
