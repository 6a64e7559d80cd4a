"""Combining a wrapper's values with a single-page reading."""

from dataclasses import replace

from extraction.page import Page
from extraction.reading.claims import product_claims, read_markup
from extraction.reading.facts import labelled_facts
from extraction.values import Availability, Evidence, PageKind, PriceCandidate, Reading
from extraction.wrappers.fields import FIELDS
from extraction.wrappers.product import TAUGHT, UNSURE
from extraction.wrappers.samples import locale_for, stated

_PRICE_FIELDS = ("price", "currency", "old_price", "price_is_from")
# Doubt about these alone is not worth the cost of a single-page reading.
_MINOR_FIELDS = frozenset({"sku", "colour", "description", "specs", "review_count"})
_SUPPLEMENT_CONFIDENCE = 0.8
_MARKUP_SOURCES = ("json-ld", "microdata", "rdfa", "opengraph")


def unsure_fields(wrapped: Reading) -> list[str]:
    """The fields that a wrapper left empty although the page may well have them."""
    return [field for field, source in wrapped.sources.items() if source.confidence == UNSURE]


def needs_reading(wrapped: Reading) -> bool:
    incomplete = wrapped.name is None or wrapped.price is None
    minor = _MINOR_FIELDS if wrapped.rating is None else _MINOR_FIELDS - {"review_count"}
    return incomplete or not minor.issuperset(unsure_fields(wrapped))


def supplemented(wrapped: Reading, page: Page) -> Reading:
    """With what no slot holds but is quickly found: facts in the specifications, a marked GTIN."""
    full = replace(wrapped, sources=dict(wrapped.sources))
    if "gtin" in unsure_fields(wrapped) and wrapped.name:
        locale = locale_for(wrapped.currency)
        claims = product_claims(page, read_markup(page), wrapped.name, locale)
        if claim := next((claim for claim in claims if claim.reading.gtin), None):
            full.gtin = claim.reading.gtin
            full.sources["gtin"] = Evidence(claim.source, full.gtin or "", _SUPPLEMENT_CONFIDENCE)
    for field, ((value, printed), *_) in labelled_facts(wrapped.specs.items()).items():
        if field not in full.sources:
            setattr(full, field, value)
            full.sources[field] = Evidence("text", printed, _SUPPLEMENT_CONFIDENCE)
    return full


def combine(wrapped: Reading, single: Reading, is_vouched_for: bool = False) -> Reading:
    """The wrapper wins where it is sure, and the single-page reading fills the gaps.

    With `is_vouched_for`, another witness has the single-page reading's price.
    """
    if wrapped.kind is not PageKind.PRODUCT:
        return single
    if wrapped.price is None and single.kind is not PageKind.PRODUCT:
        return single
    combined = replace(single, kind=PageKind.PRODUCT, sources=dict(single.sources))
    for field in FIELDS.keys() - _PRICE_FIELDS:
        if stated(wrapped, field) is not None:
            _copy(field, wrapped, combined)
    combined.specs = wrapped.specs | single.specs
    if wrapped.price is not None:
        _take_wrapper_price(wrapped, single, combined)
    elif not _may_trust_price(wrapped, combined, is_vouched_for):
        for field in _PRICE_FIELDS:
            _copy(field, wrapped, combined)
    return combined


def _copy(field: str, origin: Reading, target: Reading) -> None:
    setattr(target, field, getattr(origin, field))
    target.sources.pop(field, None)
    if field in origin.sources and stated(origin, field) is not None:
        target.sources[field] = origin.sources[field]


def _take_wrapper_price(wrapped: Reading, single: Reading, combined: Reading) -> None:
    agreed = wrapped.price == single.price
    for field in _PRICE_FIELDS:
        # The page's own currency is better founded than the one that most samples had.
        page_knows = getattr(single, field) and (field == "currency" or not getattr(wrapped, field))
        if not (agreed and page_knows):
            _copy(field, wrapped, combined)
    is_learned = wrapped.sources["price"].source != TAUGHT
    combined.disputed = is_learned and (single.disputed if agreed else _is_marked_up(single))
    if not agreed and single.price is not None and "price" in single.sources:
        loser = PriceCandidate(single.price, single.currency, single.sources["price"])
        combined.rivals = [loser, *(r for r in single.rivals if r.amount != wrapped.price)]


def _is_marked_up(reading: Reading) -> bool:
    evidence = reading.sources.get("price")
    return evidence is not None and any(name in evidence.source for name in _MARKUP_SOURCES)


def _may_trust_price(wrapped: Reading, combined: Reading, is_vouched_for: bool) -> bool:
    """Where a sold-out page's price slot is empty, a price elsewhere is another product's."""
    if "price" not in wrapped.sources:
        return True  # the wrapper has no slot for it
    if wrapped.sources["price"].source == TAUGHT:
        return is_vouched_for  # the admin taught the price because single pages get it wrong
    return (
        combined.availability is not Availability.OUT_OF_STOCK
        or _is_marked_up(combined)
        or any(rival.amount == combined.price for rival in wrapped.rivals)
    )
