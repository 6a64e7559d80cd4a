"""Puts the witnesses together into one reading."""

from extraction.page import Page
from extraction.reading import details
from extraction.reading.blocks import is_block_page
from extraction.reading.breadcrumbs import shown_breadcrumbs, without_home, without_product
from extraction.reading.facts import listing_number, read_facts, read_specs
from extraction.reading.kinds import page_kind
from extraction.reading.names import likeness
from extraction.reading.price import set_price
from extraction.reading.price_features import price_candidates
from extraction.reading.stock import read_stock
from extraction.reading.title import title_parts
from extraction.reading.witnesses import Witnesses, gather_witnesses
from extraction.values import Condition, Evidence, PageKind, Reading
from extraction.words import read_condition

_CLAIMED_FIELDS = (
    *("brand", "sku", "gtin", "mpn", "colour", "condition", "image", "description"),
    *("rating", "review_count"),
)
_CLAIM_CONFIDENCE, _TEXT_CONFIDENCE = 0.9, 0.8


def read_page(page: Page, *, use_markup: bool = True) -> Reading:
    """What the page says by itself. Only a product's page gives anything but its kind.

    Without `use_markup`, JSON-LD, microdata, RDFa and OpenGraph are ignored.
    """
    url = page.url or None
    if is_block_page(page):
        return Reading(PageKind.BLOCKED, url)
    seen = gather_witnesses(page, use_markup)
    reading = Reading(url=url)
    _set_name(reading, seen)
    candidates = price_candidates(seen.layout, seen.mentions, seen.claims, seen.button)
    winner = set_price(reading, candidates, seen.claims, seen.locale)
    price_position = winner.mention.amount.start if winner and winner.mention else None
    if stock := read_stock(seen.layout, seen.claims, seen.button, price_position):
        reading.availability, reading.sources["availability"] = stock
    _set_facts(reading, seen)
    kind = page_kind(seen, reading, price_position)
    if kind is not PageKind.PRODUCT:
        return Reading(kind, url)
    _set_details(reading, seen, price_position)
    return reading


def _offer(reading: Reading, field: str, value: object, evidence: Evidence) -> None:
    """Gives a field a value, unless a better witness already has."""
    if value not in (None, "", (), {}) and field not in reading.sources:
        setattr(reading, field, value)
        reading.sources[field] = evidence


def _shown(printed: object) -> Evidence:
    return Evidence("text", str(printed)[:200], _TEXT_CONFIDENCE)


def _set_name(reading: Reading, seen: Witnesses) -> None:
    heading = seen.layout.name
    is_headline = seen.layout.title is not None and seen.layout.title.tag == "h1"
    for claim in seen.claims:
        if name := claim.reading.name:
            names_variant = (
                claim.is_selected
                and heading in name
                and any(map(str.isdigit, name.replace(heading, "")))
            )
            is_heading_padded = name in heading and likeness(name, heading) > 0.8
            if not is_headline or names_variant or is_heading_padded:
                _offer(reading, "name", name, Evidence(claim.source, name, _CLAIM_CONFIDENCE))
    _offer(reading, "name", heading, _shown(heading))
    page = seen.layout.page
    _offer(reading, "name", title_parts(page)[0], Evidence("title", page.title[:200], 0.5))


def _set_facts(reading: Reading, seen: Witnesses) -> None:
    for claim in seen.claims:
        for field in _CLAIMED_FIELDS:
            if (value := getattr(claim.reading, field)) is not None:
                evidence = Evidence(claim.source, str(value)[:200], _CLAIM_CONFIDENCE)
                _offer(reading, field, value, evidence)
    specs = read_specs(seen.layout)
    for field, (value, printed) in read_facts(seen.layout, specs).items():
        _offer(reading, field, value, _shown(printed))
    for claim in seen.claims:
        specs = claim.reading.specs | specs
    _offer(reading, "specs", specs, _shown(f"{len(specs)} rows"))
    # Themes mark everything up as new, so a name that says otherwise outranks them.
    named = read_condition(reading.name or "")
    if named in (Condition.USED, Condition.REFURBISHED):
        reading.condition, reading.sources["condition"] = named, _shown(reading.name)


def _set_details(reading: Reading, seen: Witnesses, price_position: int | None) -> None:
    layout, name = seen.layout, reading.name or ""
    path = without_product(without_home(seen.markup.breadcrumbs), name)
    _offer(reading, "category", path, Evidence("markup", " > ".join(path), _CLAIM_CONFIDENCE))
    if not reading.category:
        path = without_product(shown_breadcrumbs(layout.page), name)
        _offer(reading, "category", path, _shown(" > ".join(path)))
    for claim in seen.claims:
        stated = claim.reading
        _offer(
            reading,
            "category",
            stated.category,
            Evidence(claim.source, " > ".join(stated.category), _CLAIM_CONFIDENCE),
        )
        _offer(
            reading,
            "shipping",
            stated.shipping,
            Evidence(claim.source, str(stated.shipping), _CLAIM_CONFIDENCE),
        )
    if reading.sku is None:
        _offer(reading, "sku", listing_number(layout), Evidence("address", layout.page.url, 0.5))
    if reading.rating is None:
        rating, count, printed = details.shown_rating(layout)
        _offer(reading, "rating", rating, _shown(printed or rating))
        _offer(reading, "review_count", count, _shown(printed))
    if reading.image is None:
        image = details.shown_image(layout)
        _offer(reading, "image", image, _shown(image))
    if reading.description is None:
        description = details.shown_description(layout)
        _offer(reading, "description", description, _shown(description))
    if reading.price and price_position:
        if shipping := details.shown_shipping(layout, seen.mentions, reading.price, price_position):
            _offer(reading, "shipping", shipping[0], _shown(shipping[1]))
