"""Checking a product wrapper against single-page readings of the same pages."""

from collections import deque
from dataclasses import dataclass, field, replace

from comparator.visits.delivery import DeliveryLine
from comparator.visits.models import Address
from extraction.page import Page
from extraction.values import Reading
from extraction.wrappers.building import LONGEST_HINT
from extraction.wrappers.combining import (
    RELEARN_BELOW,
    agreement,
    combine,
    needs_reading,
    unsure_fields,
)
from extraction.wrappers.product import TAUGHT, ProductWrapper

CHECK_EVERY = 10

_TRUSTED_AFTER = 20  # pages in a row to which the single-page reading added nothing
_MOST_HINTS = 10
_MOST_DELIVERY_LINES = 5
_RECENT_CHECKS = 5
_LEAST_CHECKS = 3
_RATING_ROUNDING = 0.5
_CHECKED_FIELDS = {
    "name", "price", "old_price", "availability", "gtin", "brand", "rating", "review_count",
    "category", "shipping", "mpn",
}  # fmt: skip


@dataclass(slots=True)
class Fit:
    """A product wrapper, and how it has lately compared with single-page readings."""

    wrapper: ProductWrapper | None
    clean_pages: int = 0
    hints: set[str] = field(default_factory=set)  # opening words of what the wrapper has missed
    delivery_lines: list[DeliveryLine] = field(default_factory=list)
    recent: deque[tuple[Reading, Reading]] = field(
        default_factory=lambda: deque(maxlen=_RECENT_CHECKS)
    )

    @property
    def is_due_check(self) -> bool:
        return self.clean_pages < _TRUSTED_AFTER or self.clean_pages % CHECK_EVERY == 0

    @property
    def has_drifted(self) -> bool:
        score = agreement(self.recent)
        return len(self.recent) >= _LEAST_CHECKS and score is not None and score < RELEARN_BELOW

    def complete(self, wrapped: Reading, page: Page) -> Reading | None:
        """With the cost of a known delivery line. None if the page needs a single-page reading."""
        unexplained = page.html
        if wrapped.price and self.wrapper and (found := self._delivery_line(page)):
            line, rest = found
            hint = self.wrapper.lacks.get("shipping")
            cost = line.cost_at(wrapped.price)
            if cost is None or (hint is not None and hint in rest):
                return None
            sources = wrapped.sources | {"shipping": line.evidence}
            wrapped, unexplained = replace(wrapped, shipping=cost, sources=sources), rest
        may_miss = needs_reading(wrapped) or any(hint in unexplained for hint in self.hints)
        return None if may_miss else wrapped

    def note_check(self, wrapped: Reading, single: Reading, page: Page) -> None:
        self.recent.append((wrapped, single))
        self._note_delivery(single, page)
        unnoticed = _CHECKED_FIELDS.difference(unsure_fields(wrapped))
        gaps = (name for name in unnoticed if _has(single, name) and not _has(wrapped, name))
        # A gap that a hint foretold costs no trust, since every page with that hint is checked.
        unforeseen = {_hint(single, name, page) for name in gaps} - self.hints
        if len(self.hints) < _MOST_HINTS:
            self.hints.update(filter(None, unforeseen))
        agrees = single.price in (None, wrapped.price) and not _ratings_conflict(wrapped, single)
        is_clean = agrees and not unforeseen
        self.clean_pages = self.clean_pages + 1 if is_clean else 0

    def _delivery_line(self, page: Page) -> tuple[DeliveryLine, str] | None:
        """A known line that the page shows, and the rest of the page's source."""
        cut = ((line, rest) for line in self.delivery_lines if (rest := line.cut_from(page)))
        return next(cut, None)

    def _note_delivery(self, single: Reading, page: Page) -> None:
        if found := self._delivery_line(page):
            found[0].note(single)
            return
        evidence = single.sources.get("shipping")
        has_room = len(self.delivery_lines) < _MOST_DELIVERY_LINES
        if evidence and evidence.source == "text" and has_room:
            line = DeliveryLine(evidence)
            if line.cut_from(page):
                line.note(single)
                self.delivery_lines.append(line)


def weigh(wrapped: Reading, single: Reading, row: Address) -> Reading:
    """Both readings combined. A price that the page and its listing both gainsay is disputed."""
    reading = combine(wrapped, single)
    if single.price is not None and row.listed_price == single.price != reading.price:
        reading.disputed = True
    if _ratings_conflict(wrapped, single):
        reading.rating = single.rating
        reading.sources.pop("rating", None)
    return reading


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


def _ratings_conflict(wrapped: Reading, single: Reading) -> bool:
    """Few samples have reviews, so a learned rating slot may be a related product's."""
    if wrapped.rating is None or wrapped.sources["rating"].source == TAUGHT:
        return False
    if single.rating is None:
        return single.review_count == 0
    return abs(wrapped.rating - single.rating) > _RATING_ROUNDING
