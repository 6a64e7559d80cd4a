"""Delivery terms that a template repeats, so that not every page is read in full for them."""

import re
from dataclasses import astuple, dataclass, replace
from decimal import Decimal
from typing import Self

from extraction.page import Page
from extraction.values import Evidence, Reading
from extraction.wrappers.interface import Json

_FIELDS = ("shipping", "free_shipping_from")


@dataclass(slots=True)
class DeliveryLine:
    """The rate and the threshold that single-page readings found in one line, or in two."""

    values: dict[str, tuple[Decimal, Evidence]]  # by field
    is_reliable: bool = True  # no page that shows the line was read otherwise

    @classmethod
    def of(cls, single: Reading) -> Self | None:
        """None unless the reading has delivery terms, all from the page's text."""
        values = _stated(single)
        is_printed = all(evidence.source == "text" for _, evidence in values.values())
        return cls(values) if values and is_printed else None

    def note(self, single: Reading) -> None:
        """Compare with the reading of a page that shows the line."""
        if single.price is not None and _stated(single) != self.values:
            self.is_reliable = False

    def added_to(self, reading: Reading) -> Reading:
        sources = {name: found for name, found in reading.sources.items() if name not in _FIELDS}
        completed = replace(reading, sources=sources)
        for name, (amount, evidence) in self.values.items():
            setattr(completed, name, amount)
            sources[name] = evidence
        return completed

    def cut_from(self, page: Page) -> str | None:
        """The page's source without the line, or None unless it stands there whole."""
        rest = page.html
        for printed in {evidence.text for _, evidence in self.values.values()}:
            before, line, after = rest.partition(printed)
            if not (line and before.rstrip().endswith(">") and re.match(r"\s*<", after)):
                return None
            rest = before + after
        return rest

    def to_json(self) -> Json:
        values = {name: [str(a), *astuple(found)] for name, (a, found) in self.values.items()}
        return {"values": values, "is_reliable": self.is_reliable}

    @classmethod
    def from_json(cls, data: Json) -> Self:
        saved = {name: data["values"][name] for name in _FIELDS if name in data["values"]}
        values = {name: (Decimal(each[0]), Evidence(*each[1:])) for name, each in saved.items()}
        return cls(values, bool(data["is_reliable"]))


def _stated(reading: Reading) -> dict[str, tuple[Decimal, Evidence]]:
    return {
        name: (getattr(reading, name), reading.sources[name])
        for name in _FIELDS
        if getattr(reading, name) is not None and name in reading.sources
    }
