"""Checking a product wrapper against single-page readings of the same pages."""

from collections import deque
from dataclasses import dataclass, field

from comparator.visits.models import Address
from extraction.page import Page
from extraction.values import Reading
from extraction.wrappers.building import LONGEST_HINT
from extraction.wrappers.combining import RELEARN_BELOW, agreement, combine, unsure_fields
from extraction.wrappers.product import TAUGHT, ProductWrapper

CHECK_EVERY = 10

_TRUSTED_AFTER = 20  # pages in a row to which the single-page reading added nothing
_MOST_HINTS = 10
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

    def may_miss(self, page: Page) -> bool:
        return any(hint in page.html for hint in self.hints)

    def note_check(self, wrapped: Reading, single: Reading, page: Page) -> None:
        self.recent.append((wrapped, single))
        unnoticed = _CHECKED_FIELDS.difference(unsure_fields(wrapped))
        gaps = (name for name in unnoticed if getattr(single, name) and not getattr(wrapped, name))
        # A gap that a hint foretold costs no trust, since every page with that hint is checked.
        unforeseen = {_hint(single, name, page) for name in gaps} - self.hints
        if len(self.hints) < _MOST_HINTS:
            self.hints.update(filter(None, unforeseen))
        agrees = single.price in (None, wrapped.price) and not _ratings_conflict(wrapped, single)
        is_clean = agrees and not unforeseen
        self.clean_pages = self.clean_pages + 1 if is_clean else 0


def weigh(wrapped: Reading, single: Reading, row: Address) -> Reading:
    """Both readings combined. A price that the page and its listing both gainsay is disputed."""
    reading = combine(wrapped, single)
    if single.price is not None and row.listed_price == single.price != reading.price:
        reading.disputed = True
    if _ratings_conflict(wrapped, single):
        reading.rating = single.rating
        reading.sources.pop("rating", None)
    return reading


def _hint(single: Reading, name: str, page: Page) -> str:
    """The words by which the page shows this field, or "" if its source does not have them."""
    evidence = single.sources.get(name)
    if evidence is None or evidence.source != "text":
        return ""
    words = evidence.text[:LONGEST_HINT].partition(":")[0]
    return words if words in page.html else ""


def _ratings_conflict(wrapped: Reading, single: Reading) -> bool:
    """Few samples have reviews, so a learned rating slot may be a related product's."""
    if wrapped.rating is None or wrapped.sources["rating"].source == TAUGHT:
        return False
    if single.rating is None:
        return single.review_count == 0
    return abs(wrapped.rating - single.rating) > _RATING_ROUNDING
