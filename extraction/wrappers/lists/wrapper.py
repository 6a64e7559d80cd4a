"""A learned list: where its records stand, and where their values stand in them."""

import hashlib
from dataclasses import dataclass, replace
from typing import Self

from extraction.money import page_locale
from extraction.page import Page
from extraction.values import Reading, Review
from extraction.wrappers.interface import Json, expect, expect_strings, opened, stamp
from extraction.wrappers.lists.categories import category_path
from extraction.wrappers.lists.offers import read_offer
from extraction.wrappers.lists.places import Locator, Path, follow
from extraction.wrappers.lists.records import Record, Slots
from extraction.wrappers.lists.reviews import marked_up_reviews, read_review
from extraction.wrappers.lists.surroundings import Surroundings

OFFERS, REVIEWS = "offers", "reviews"
MOST_RECORDS = 5_000
_KIND = "list wrapper"
_COMPARED_START = 60


@dataclass(frozen=True, slots=True)
class ListWrapper:
    wanted: str
    method: str
    pattern: str
    locator: Locator
    slots: Slots = Slots()  # noqa: RUF009 - frozen
    trail: Path = ()  # where the breadcrumbs stand
    shop_wide: frozenset[str] = frozenset()  # digests of reviews that many pages show
    taught: bool = False
    agreement: float = 0.0  # the share of the records in the samples that were read in full

    def apply(self, page: Page) -> list[Reading] | list[Review]:
        return self.offers(page) if self.wanted == OFFERS else self.reviews(page)

    def offers(self, page: Page) -> list[Reading]:
        """The main list's offers. A price that is in doubt is left out."""
        records = self.cut(page)[0]
        if not records:
            return []
        locale, category = page_locale(page), category_path(page, self.trail)
        read = (read_offer(page, record, self.slots, locale) for record in records)
        offers = [offer for offer in read if offer]
        for offer in offers:
            offer.category = category
        return offers

    def reviews(self, page: Page) -> list[Review]:
        """The product's reviews. Markup fills their gaps, or stands in if the page prints none."""
        marked_up = marked_up_reviews(page)
        by_start = {review.text[:_COMPARED_START]: review for review in marked_up}
        locale = page_locale(page)
        printed = [
            review
            for record in self.cut(page)[0]
            if (review := read_review(record, self.slots, locale))
        ]
        return [
            _completed(review, by_start.get(review.text[:_COMPARED_START]))
            for review in printed or marked_up
            if digest(review) not in self.shop_wide
        ]

    def cut(self, page: Page) -> tuple[list[Record], float]:
        """The records, and how surely they are the page's main list."""
        around = Surroundings(page)
        weigh = around.offers_weight if self.wanted == OFFERS else around.reviews_weight
        lists = [
            (blocks, 1.0 if self.taught else weigh(parent))
            for parent in follow(page.root, self.locator.path)
            if (blocks := self.locator.blocks(parent))
        ]
        best = max((weight for _, weight in lists), default=0.0)
        kept = [block for blocks, weight in lists if weight == best > 0 for block in blocks]
        return list(map(Record, kept[:MOST_RECORDS])), best

    def describe(self) -> str:
        return self.pattern

    def to_json(self) -> Json:
        body = {
            "wanted": self.wanted,
            "method": self.method,
            "pattern": self.pattern,
            "locator": self.locator.to_json(),
            "slots": self.slots.to_json(),
            "trail": list(self.trail),
            "shop_wide": sorted(self.shop_wide),
            "taught": self.taught,
            "agreement": self.agreement,
        }
        return stamp(_KIND, body)

    @classmethod
    def from_json(cls, data: object) -> Self:
        with opened(data, _KIND) as body:
            return cls(
                expect(str, body["wanted"]),
                expect(str, body["method"]),
                expect(str, body["pattern"]),
                Locator.from_json(body["locator"]),
                Slots.from_json(body["slots"]),
                expect_strings(body["trail"]),
                frozenset(expect_strings(body["shop_wide"])),
                expect(bool, body["taught"]),
                float(body["agreement"]),
            )


def digest(review: Review) -> str:
    return hashlib.blake2s(f"{review.date} {review.text}".encode(), digest_size=8).hexdigest()


def _completed(review: Review, witness: Review | None) -> Review:
    if witness is None:
        return review
    rated = witness if review.rating is None else review
    return replace(rated, text=review.text, date=review.date or witness.date)
