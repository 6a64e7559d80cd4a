"""Which of a page's many lists is the wanted one. No labels: the values themselves tell."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from statistics import fmean, median
from typing import NamedTuple

from lxml.html import HtmlElement

from extraction.money import Locale, find_amounts, page_locale
from extraction.page import Page
from extraction.words import labels, name_words
from extraction.wrappers.lists.blocks import Block
from extraction.wrappers.lists.offers import read_offer
from extraction.wrappers.lists.places import Locator
from extraction.wrappers.lists.records import Record
from extraction.wrappers.lists.reviews import read_review
from extraction.wrappers.lists.surroundings import Surroundings
from extraction.wrappers.lists.wrapper import OFFERS, REVIEWS, ListWrapper, digest

_REVIEW_WORDS = frozenset(["review", "reviews", "feedback", "opinion", "avis", "bewertung"])
_BARE_PRICE = re.compile(r"[\n\x1e\x1f]\W?\w?[\d.,]{1,12}[.,]\d\d(?=[\n\x1e\x1f]|$)")
_JUDGED_RECORDS = 16
_LEAST_PRICED = 0.4  # a menu may name a price or two
_SHORTEST_REVIEW_BLOCK = 20
_LONGEST_BLOCKS = {OFFERS: 4_000, REVIEWS: 15_000}  # characters
# Below 1, so that a list of rows, each of several records, loses to the list of those records.
_SIZE_POWER = 0.4


class Verdict(NamedTuple):
    score: float = 0.0
    complete: float = 0.0  # the share of the records that were read in full
    records: int = 0


class Sample:
    """A page, with what judging many lists on it needs once."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.locale: Locale = page_locale(page)
        self.around = Surroundings(page)
        self._cuts: dict[Locator, tuple[list[Record], float]] = {}

    @cached_property
    def _price_starts(self) -> list[int]:
        text = self.page.flow.text
        signed = [amount.start for amount in find_amounts(text, self.locale)]
        return sorted(signed + [match.start() for match in _BARE_PRICE.finditer(text)])

    def may_hold(self, block: Block, wanted: str) -> bool:
        """A quick test that spares reading the menus."""
        start, end = self.page.flow.span(block[0])[0], self.page.flow.span(block[-1])[1]
        if end - start > _LONGEST_BLOCKS[wanted]:
            return False
        if wanted != OFFERS:
            runs = self.page.flow.starts
            has_parts = bisect_left(runs, end) - bisect_left(runs, start) > 1
            return has_parts and end - start > _SHORTEST_REVIEW_BLOCK
        return bisect_left(self._price_starts, start) < bisect_left(self._price_starts, end)

    def cut(self, wrapper: ListWrapper) -> tuple[list[Record], float]:
        if wrapper.locator not in self._cuts:
            self._cuts[wrapper.locator] = wrapper.cut(self.page)
        return self._cuts[wrapper.locator]


def judge(wrapper: ListWrapper, samples: Sequence[Sample]) -> Verdict:
    verdicts = [verdict for sample in samples if (verdict := _judge_page(wrapper, sample)).score]
    if not verdicts:
        return Verdict()
    scores, shares, counts = zip(*verdicts, strict=True)
    return Verdict(sum(scores), fmean(shares), sum(counts))


def _judge_page(wrapper: ListWrapper, sample: Sample) -> Verdict:
    records, weight = sample.cut(wrapper)
    if not records:
        return Verdict()
    judged = records[:: len(records) // _JUDGED_RECORDS + 1]
    merit = _offers_merit if wrapper.wanted == OFFERS else _reviews_merit
    complete, quality = merit(wrapper, sample, judged)
    size = median(len(record.flow.text) for record in judged)
    score = len(records) * complete * quality * weight * size**_SIZE_POWER
    return Verdict(score, complete, len(records))


def _offers_merit(
    wrapper: ListWrapper, sample: Sample, records: list[Record]
) -> tuple[float, float]:
    """The share of distinct offers with a name and a price, and a factor for links and pictures."""
    read = (read_offer(sample.page, record, wrapper.slots, sample.locale) for record in records)
    offers = {(each.name, each.url): each for each in read if each and each.price}.values()
    if len(offers) < _LEAST_PRICED * len(records):
        return 0.0, 0.0
    linked = len({offer.url for offer in offers if offer.url}) / len(offers)
    pictured = fmean(offer.image is not None for offer in offers)
    # Rows of one product's sizes or prices have neither links of their own nor pictures.
    if linked <= 0.5 and pictured < 0.5 and not wrapper.taught:
        return 0.0, 0.0
    return len(offers) / len(records), (0.3 + 0.7 * linked) * (0.6 + 0.4 * pictured)


def _reviews_merit(
    wrapper: ListWrapper, sample: Sample, records: list[Record]
) -> tuple[float, float]:
    """Prose is a review if two signs agree: a rating, a date, or being called one."""
    read = [(record, read_review(record, wrapper.slots, sample.locale)) for record in records]
    reviews = [
        review
        for record, review in read
        if review and digest(review) not in wrapper.shop_wide and not _is_for_sale(record, sample)
    ]
    if not reviews:
        return 0.0, 0.0
    rated = fmean(review.rating is not None for review in reviews)
    dated = fmean(review.date is not None for review in reviews)
    wordy = fmean(min(len(review.text) / 60, 1) for review in reviews)
    is_named = _is_named_review(records[0].element)
    signs = rated + dated + (is_named or _is_among_reviews(records[0].element, sample))
    is_convincing = signs >= 1.5 and (rated > 0 or len(records) > 1)
    if not (is_convincing or wrapper.taught or (is_named and len(reviews) > 2 and wordy > 0.6)):
        return 0.0, 0.0
    return len(set(reviews)) / len(records), (0.5 + signs) * wordy


def _is_for_sale(record: Record, sample: Sample) -> bool:
    short_lines = [line for _, line in record.lines() if len(line) < 30]
    return next(record.element.iter("h1"), None) is not None or any(
        find_amounts(line, sample.locale) and not line.endswith((".", "!")) for line in short_lines
    )


def _is_named_review(element: HtmlElement) -> bool:
    """Whether the element, or the first one in it, is called a review."""
    return any(
        part.get("itemprop") == "review" or name_words(part) & _REVIEW_WORDS
        for part in islice(element.iter("*"), 3)
    )


def _is_among_reviews(element: HtmlElement, sample: Sample) -> bool:
    holders = list(islice(element.iterancestors(), 5))
    return (
        "review" in sample.page.url.lower()
        or any(name_words(holder) & _REVIEW_WORDS for holder in holders)
        or any("reviews" in labels(sample.around.heading_before(each)) for each in holders[:1])
    )
