"""How far a wrapper is trusted, from comparing it with single-page readings of the same pages."""

from dataclasses import dataclass, field
from typing import Self

from extraction.page import Page
from extraction.shop_reader.combining import needs_reading, unsure_fields
from extraction.shop_reader.delivery import DeliveryLine
from extraction.values import Reading
from extraction.wrappers.agreement import RELEARN_BELOW, agreement
from extraction.wrappers.building import LONGEST_HINT
from extraction.wrappers.interface import Json, expect, expect_strings
from extraction.wrappers.product import ProductWrapper, is_taught

CHECK_EVERY = 10
TRUSTED_AFTER = 20  # pages in a row to which the single-page reading added nothing

_RECENT_CHECKS = 5
_LEAST_CHECKS = 3
_MOST_HINTS = 10
_MOST_DELIVERY_LINES = 5
_ALIKE_COUNTS, _RECENT_COUNTS, _MANY_REVIEWS = 6, 20, 10
_RATING_ROUNDING = 0.5
_REFUSAL = "doesNotShip"  # in markup, which no wrapper reads
_CHECKED_FIELDS = {
    "name", "price", "old_price", "availability", "gtin", "brand", "rating", "review_count",
    "category", "shipping", "free_shipping_from", "mpn",
}  # fmt: skip


@dataclass(slots=True)
class Trust:
    clean_pages: int = 0
    hints: set[str] = field(default_factory=set)  # opening words of what the wrapper has missed
    delivery_lines: list[DeliveryLine] = field(default_factory=list)
    recent: list[float] = field(default_factory=list)  # the agreement at each of the last checks
    review_counts: dict[str, int] = field(default_factory=dict)  # of the last products, by name

    @property
    def counts_shops_reviews(self) -> bool:
        """Whether product after product shows the same many reviews, which are then the shop's."""
        counts = self.review_counts.values()
        return len(counts) >= _ALIKE_COUNTS and _MANY_REVIEWS <= min(counts) >= 0.95 * max(counts)

    def note_review_count(self, reading: Reading) -> None:
        others = [pair for pair in self.review_counts.items() if pair[0] != reading.name]
        latest = [*others, (reading.name or "", reading.review_count or 0)]
        self.review_counts = dict(latest[-_RECENT_COUNTS:])

    @property
    def is_due_check(self) -> bool:
        return self.clean_pages < TRUSTED_AFTER or self.clean_pages % CHECK_EVERY == 0

    @property
    def has_drifted(self) -> bool:
        checks = len(self.recent)
        return checks >= _LEAST_CHECKS and sum(self.recent) / checks < RELEARN_BELOW

    def complete(self, wrapper: ProductWrapper, wrapped: Reading, page: Page) -> Reading | None:
        """Add the terms of a known delivery line. None if the page needs a single-page reading."""
        unexplained = page.html
        if wrapped.price and (found := self._delivery_line(page)):
            line, unexplained = found
            hint = wrapper.lacks.get("shipping")
            if not line.is_reliable or (hint is not None and hint in unexplained):
                return None
            wrapped = line.added_to(wrapped)
        hints = (*self.hints, _REFUSAL)
        may_miss = needs_reading(wrapped) or any(hint in unexplained for hint in hints)
        return None if may_miss else wrapped

    def note_check(self, wrapped: Reading, single: Reading, page: Page) -> None:
        if (score := agreement([(wrapped, single)])) is not None:
            self.recent = [*self.recent, score][-_RECENT_CHECKS:]
        self._note_delivery(single, page)
        unnoticed = _CHECKED_FIELDS.difference(unsure_fields(wrapped))
        missed = (name for name in unnoticed if _has(single, name) and not _has(wrapped, name))
        # Misses that a hint predicted don't count, since every page with that hint is checked.
        unforeseen = {_hint(single, name, page) for name in missed} - self.hints
        if len(self.hints) < _MOST_HINTS:
            self.hints.update(filter(None, unforeseen))
        has_same_price = single.price in (None, wrapped.price) or is_taught(wrapped, "price")
        is_clean = has_same_price and not ratings_conflict(wrapped, single) and not unforeseen
        self.clean_pages = self.clean_pages + 1 if is_clean else 0

    def _delivery_line(self, page: Page) -> tuple[DeliveryLine, str] | None:
        """A known line that the page shows, and the rest of the page's source."""
        cut = ((line, rest) for line in self.delivery_lines if (rest := line.cut_from(page)))
        return next(cut, None)

    def _note_delivery(self, single: Reading, page: Page) -> None:
        if found := self._delivery_line(page):
            found[0].note(single)
            return
        line = DeliveryLine.of(single)
        if line and len(self.delivery_lines) < _MOST_DELIVERY_LINES and line.cut_from(page):
            self.delivery_lines.append(line)

    def to_json(self) -> Json:
        return {
            "clean_pages": self.clean_pages,
            "hints": sorted(self.hints),
            "delivery_lines": [line.to_json() for line in self.delivery_lines],
            "recent": self.recent,
            "review_counts": self.review_counts,
        }

    @classmethod
    def from_json(cls, data: Json) -> Self:
        return cls(
            expect(int, data["clean_pages"]),
            set(expect_strings(data["hints"])),
            [DeliveryLine.from_json(line) for line in data["delivery_lines"]],
            [float(score) for score in data["recent"]],
            dict(data.get("review_counts", {})),
        )


def ratings_conflict(wrapped: Reading, single: Reading) -> bool:
    """Whether the ratings differ. Few samples have one, so the slot may be a related product's."""
    if wrapped.rating is None or is_taught(wrapped, "rating"):
        return False
    if single.rating is None:
        return single.review_count == 0
    return abs(wrapped.rating - single.rating) > _RATING_ROUNDING


def _has(reading: Reading, name: str) -> bool:
    """Free delivery is worth knowing; a count of no reviews is not."""
    return reading.shipping is not None if name == "shipping" else bool(getattr(reading, name))


def _hint(single: Reading, name: str, page: Page) -> str:
    """The words by which the page shows this field, or "" if its source does not have them."""
    evidence = single.sources.get(name)
    if evidence is None or evidence.source != "text":
        return ""
    words = evidence.text[:LONGEST_HINT].partition(":")[0]
    # Where they open an element, the same words in the middle of a teaser's text are no hint.
    return next((hint for hint in (f">{words}", words) if words and hint in page.html), "")
