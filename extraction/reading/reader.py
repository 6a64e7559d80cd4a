"""Puts the witnesses together into one reading."""

from extraction.page import Page
from extraction.reading import details
from extraction.reading.blocks import is_block_page
from extraction.reading.breadcrumbs import shown_breadcrumbs, without_product
from extraction.reading.categories import category_steps
from extraction.reading.facts import read_facts, read_specs
from extraction.reading.kinds import page_kind
from extraction.reading.names import likeness
from extraction.reading.price import set_price
from extraction.reading.shipping import set_shipping
from extraction.reading.skus import listing_number, stated_sku
from extraction.reading.stock import read_stock
from extraction.reading.title import title_parts
from extraction.reading.witnesses import Witnesses, gather_witnesses
from extraction.values import Condition, Evidence, PageKind, Reading
from extraction.words import read_condition

_CLAIMED_FIELDS = (
    *("brand", "gtin", "mpn", "colour", "condition", "image", "description"),
    *("rating", "review_count"),
)
_CONFIDENCES = {"text": 0.8, "title": 0.5, "address": 0.5}
_MARKUP_CONFIDENCE = 0.9
_LONGEST_EVIDENCE = 200


def read_page(
    page: Page, *, use_markup: bool = True, is_product: bool = False, country: str = ""
) -> Reading:
    """What the page says by itself. A listing gives only its category, and other kinds nothing.

    Without `use_markup`, JSON-LD, microdata, RDFa and OpenGraph are ignored. With `is_product`,
    the caller knows the page's kind. `country` is the ISO code of where shipping is to.
    """
    url = page.url or None
    if is_block_page(page):
        return Reading(PageKind.BLOCKED, url)
    seen = gather_witnesses(page, use_markup)
    reading = Reading(url=url)
    _set_name(reading, seen)
    winner = set_price(reading, seen.price_candidates(), seen.claims, seen.locale)
    price_position = winner.mention.amount.start if winner and winner.mention else None
    if stock := read_stock(seen.layout, seen.claims, seen.button, price_position):
        reading.availability, reading.sources["availability"] = stock
    if reading.price or reading.availability:
        _set_facts(reading, seen)
    kind = PageKind.PRODUCT if is_product else page_kind(seen, reading, price_position)
    if kind is not PageKind.PRODUCT:
        return Reading(kind, url, category=_trail(seen)[0] if kind is PageKind.LISTING else ())
    if not (reading.price or reading.availability):
        _set_facts(reading, seen)
    _set_category(reading, seen)
    _set_details(reading, seen)
    if reading.price:
        set_shipping(reading, seen, price_position, country)
    return reading


def _suggest(reading: Reading, field: str, value: object, source: str, printed: str = "") -> None:
    """Gives a field a value, unless a better witness already has."""
    if value not in (None, "", (), {}) and field not in reading.sources:
        setattr(reading, field, value)
        confidence = _CONFIDENCES.get(source, _MARKUP_CONFIDENCE)
        text = (printed or str(value))[:_LONGEST_EVIDENCE]
        reading.sources[field] = Evidence(source, text, confidence)


def _set_name(reading: Reading, seen: Witnesses) -> None:
    page, heading = seen.layout.page, seen.layout.name
    is_headline = seen.layout.title is not None and seen.layout.title.tag == "h1"
    for claim in seen.claims:
        name = claim.reading.name or ""
        adds_size = heading in name and any(map(str.isdigit, name.replace(heading, "")))
        is_heading_padded = name in heading and likeness(name, heading) > 0.8
        drops_number = any(map(str.isdigit, heading.replace(name, "")))
        if (
            not is_headline
            or (claim.is_selected and adds_size)
            or (is_heading_padded and not drops_number)
        ):
            _suggest(reading, "name", name, claim.source)
    _suggest(reading, "name", heading, "text")
    _suggest(reading, "name", title_parts(page)[0], "title", page.title)


def _set_facts(reading: Reading, seen: Witnesses) -> None:
    # Themes mark everything up as new, so a name that says otherwise outranks them.
    names = " | ".join(dict.fromkeys([reading.name or "", seen.layout.name]))
    if (named := read_condition(names)) in (Condition.USED, Condition.REFURBISHED):
        _suggest(reading, "condition", named, "text", names)
    for claim in seen.claims:
        for field in _CLAIMED_FIELDS:
            _suggest(reading, field, getattr(claim.reading, field), claim.source)
    specs = read_specs(seen.layout)
    facts = read_facts(seen.layout, specs)
    if sku := stated_sku(seen.layout, seen.claims, facts.pop("sku", [])):
        _suggest(reading, "sku", *sku)
    for field, ((value, printed), *_) in facts.items():
        _suggest(reading, field, value, "text", printed)
    for claim in seen.claims:
        specs = claim.reading.specs | specs
    _suggest(reading, "specs", specs, "text", ", ".join(specs))


def _trail(seen: Witnesses, name: str = "") -> tuple[tuple[str, ...], str]:
    """The categories in the page's breadcrumbs, and their source. Markup often skips them."""
    if marked := category_steps(without_product(seen.markup.breadcrumbs, name)):
        return marked, "markup"
    return category_steps(without_product(shown_breadcrumbs(seen.layout.page), name)), "text"


def _set_category(reading: Reading, seen: Witnesses) -> None:
    paths = [_trail(seen, reading.name or "")]
    paths += [(category_steps(each.reading.category), each.source) for each in seen.claims]
    if not any(path for path, _ in paths):
        paths = [(category_steps(details.linked_categories(seen.layout))[:1], "text")]
    for path, source in paths:
        _suggest(reading, "category", path, source, " > ".join(path))


def _set_details(reading: Reading, seen: Witnesses) -> None:
    layout = seen.layout
    if reading.sku is None:
        _suggest(reading, "sku", listing_number(layout), "address", layout.page.url)
    if reading.rating is None:
        rating, count, printed = details.shown_rating(layout)
        _suggest(reading, "rating", rating, "text", printed)
        _suggest(reading, "review_count", count, "text", printed)
    if reading.image is None:
        _suggest(reading, "image", details.shown_image(layout), "text")
    if reading.description is None:
        _suggest(reading, "description", details.shown_description(layout), "text")
