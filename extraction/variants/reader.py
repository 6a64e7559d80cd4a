"""Adds to a product page's reading its variants, its stated size and its printed unit price."""

from dataclasses import replace

from extraction.page import Page
from extraction.values import Evidence, PageKind, Reading
from extraction.variants import beside, choices
from extraction.variants.data import variants_in_data
from extraction.variants.drafts import Draft, Found
from extraction.variants.offers import MAX_VARIANTS, limit_notice, name_variant, without_choice
from extraction.variants.ownership import url_slug
from extraction.variants.product_page import ProductPage
from extraction.variants.sizes import contradict_name, first_size, stated_size
from extraction.variants.tables import variants_in_tables
from extraction.variants.words import comparable

_CONFIDENCE = 0.9
_OWN_FIELDS = ("price", "old_price", "availability", "sku", "gtin", "image")


def with_variants(page: Page, reading: Reading, *, use_markup: bool = True) -> Reading:
    """A copy of the reading. Its other fields stay those of the variant that the page shows."""
    if reading.kind is PageKind.OTHER:
        return _from_data_alone(page, reading, use_markup)
    if reading.kind is not PageKind.PRODUCT or not reading.name:
        return reading
    seen = ProductPage(page, reading)
    runs = beside.runs_after_title(seen)
    product = replace(reading, printed_unit_price=beside.printed_unit_price(runs, seen))
    found = _find(seen, use_markup)
    if len(found.drafts) > 1:
        return _with_drafts(product, found, page)
    only = next(iter(found.drafts), None)
    sizes = [*(only.options.values() if only else filter(None, [found.shown_size]))]
    product.variant_id = only.id if only else None
    if only and found.source == choices.SOURCE:  # the last one left may have a surcharge
        product.price, product.old_price = only.price, only.old_price
    if found.has_unpriced_sizes or contradict_name(seen.name, sizes):
        product.price_is_from = product.price is not None
    else:
        product.size = first_size(seen.name, sizes) or beside.size_line(runs, seen.name)
        product.size = stated_size(product)
    return product


def _from_data_alone(page: Page, reading: Reading, use_markup: bool) -> Reading:
    """A page that a script draws is a product's if its data has variants under the page's slug."""
    slug = url_slug(page.url)
    if not slug or f'"{slug}' not in page.html:
        return reading
    found = variants_in_data(ProductPage(page, reading), use_markup)
    if not (found and found.name and found.currency and len(found.drafts) > 1):
        return reading
    lowest = min(found.drafts, key=lambda draft: draft.price)
    product = Reading(url=reading.url, name=found.name, price=lowest.price, currency=found.currency)
    product.price_is_from = any(draft.price != lowest.price for draft in found.drafts)
    for name in ("name", "price"):
        product.sources[name] = Evidence(found.source, str(getattr(product, name)), _CONFIDENCE)
    return _with_drafts(product, found, page)


def _find(seen: ProductPage, use_markup: bool) -> Found:
    """The engine's own data is surer than what it prints, even where it lists one variant."""
    in_data = variants_in_data(seen, use_markup)
    if in_data and in_data.drafts:
        return in_data
    printed = choices.variants_in_controls(seen)
    if not (printed and printed.drafts):
        printed = variants_in_tables(seen) or printed
    if in_data and in_data.has_unpriced_sizes:
        has_prices = printed and len({draft.price for draft in printed.drafts}) > 1
        return printed if printed and has_prices else in_data
    return printed or Found("")


def _with_drafts(product: Reading, found: Found, page: Page) -> Reading:
    drafts = [draft for draft in found.drafts if draft.price > 0]
    name = _shared_name(product.name or "", drafts)
    shown = [draft for draft in drafts if draft.price == product.price]
    variants = []
    for draft in drafts[:MAX_VARIANTS]:
        variant = _variant(product, draft, found, is_shown=shown == [draft])
        variant.name, variant.page_url = name, without_choice(page.url) or None
        variant.url = draft.url or variant.page_url
        name_variant(variant, draft.options)
        variants.append(variant)
    product.variants = variants
    product.variants_left_out = found.unread + len(drafts[MAX_VARIANTS:])
    if notice := limit_notice(product):
        for variant in product.variants:
            variant.sources["options"] = Evidence(found.source, notice, _CONFIDENCE)
    return product


def _variant(product: Reading, draft: Draft, found: Found, is_shown: bool) -> Reading:
    """Codes, sizes and unit prices on the page are those of one variant, so none is handed down."""
    sources = {
        name: evidence
        for name, evidence in product.sources.items()
        if name not in (*_OWN_FIELDS, "mpn", "colour")
    }
    for name in _OWN_FIELDS:
        if (value := getattr(draft, name)) is not None:
            sources[name] = Evidence(found.source, str(value), _CONFIDENCE)
    # Free delivery that the page promises at its own price may not hold for a cheaper variant.
    is_waived = product.shipping == 0 and draft.price < (product.price or 0)
    return replace(
        product,
        price=draft.price,
        currency=product.currency or found.currency,
        old_price=draft.old_price or (product.old_price if is_shown else None),
        price_is_from=draft.is_price_assumed,
        availability=draft.availability or (product.availability if is_shown else None),
        shipping=None if is_waived else product.shipping,
        sku=draft.sku,
        gtin=draft.gtin,
        mpn=None,
        image=draft.image or product.image,
        specs={
            label: value
            for label, value in product.specs.items()
            if comparable(label) not in map(comparable, draft.options)
        },
        variant_id=draft.id,
        printed_unit_price=product.printed_unit_price if is_shown else None,
        sources=sources,
        rivals=[],
        disputed=False,
        variants=[],
    )


def _shared_name(name: str, drafts: list[Draft]) -> str:
    """The product's name without the shown variant's values, which some pages put after it."""
    for draft in drafts:
        for joint in (" / ", ", ", " - ", " "):
            ending = joint.join(draft.options.values())
            rest = name[: -len(ending)]
            is_ending = name.casefold().endswith(ending.casefold())
            if is_ending and rest.endswith((" - ", " – ", ", ", " / ")):
                return rest.rstrip(" -–,/")
    return name
