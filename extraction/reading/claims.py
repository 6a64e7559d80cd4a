"""What a page's markup claims about its product, one `Claim` for each syntax."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from decimal import Decimal
from urllib.parse import parse_qsl, unquote

from extraction.identifiers import read_gtin
from extraction.money import Locale, read_currency
from extraction.page import Page
from extraction.reading.breadcrumbs import marked_breadcrumbs
from extraction.reading.markup import Item, children, page_items, text, types
from extraction.reading.names import likeness
from extraction.reading.offers import (
    MACHINE_NUMBER,
    has_expired,
    is_on_terms,
    prices_on_terms,
    read_offer,
    stated_price,
)
from extraction.values import Availability, Condition, Reading
from extraction.words import read_availability, read_condition

_PRODUCT_TYPES = frozenset(
    ["product", "productgroup", "individualproduct", "productmodel", "someproducts"]
)
_OTHER_PRODUCTS = ("isrelatedto", "issimilarto", "isaccessoryorsparepartfor", "itemlistelement")
_GTIN_KEYS = ("gtin", "gtin13", "gtin12", "gtin14", "gtin8", "isbn", "ean", "barcode")
_VARIANT_KEYS = ("sku", "mpn", "color", "offers", *_GTIN_KEYS)
_ZERO = re.compile(r"0(?:[.,]0*)?")
_MOST_ITEMS = 300


@dataclass(slots=True)
class Claim:
    source: str
    reading: Reading
    other_prices: set[Decimal] = field(default_factory=set)  # of variants not chosen
    is_selected: bool = False  # the address or the form names this very variant
    is_aggregate: bool = False  # sums up offers that it does not list
    is_elsewhere: bool = False  # the product has another page's address
    prices_on_terms: set[Decimal] = field(default_factory=set)  # for members, or for many pieces
    has_expired: bool = False  # its price is past its last day
    offer: Item = field(default_factory=dict)  # the markup that the reading came from


@dataclass(slots=True)
class Markup:
    """The products that each syntax describes, before one of them is chosen."""

    products: dict[str, list[Item]] = field(default_factory=dict)
    breadcrumbs: tuple[str, ...] = ()
    page_types: set[str] = field(default_factory=set)
    names_zero: bool = False  # some price is given as 0, which is how shops say "ask us"


def read_markup(page: Page) -> Markup:
    stated = (page.meta.get(f"{prefix}:price:amount", "") for prefix in ("product", "og"))
    markup = Markup(names_zero=any(map(_ZERO.fullmatch, stated)))
    if "product" in page.meta.get("og:type", "").lower().replace("product.group", ""):
        markup.page_types.add("og:product")
    for source, items in page_items(page):
        _gather_variants(items)
        typed = [(item, types(item)) for item in items]
        markup.page_types.update(*(kinds for _, kinds in typed))
        markup.names_zero |= any(
            _ZERO.fullmatch(text(item, "price") or "") for item, kinds in typed if "offer" in kinds
        )
        products = [item for item, kinds in typed if kinds & _PRODUCT_TYPES or "offers" in item]
        products = [item for item in products if "aggregateoffer" not in types(item)]
        # Microdata often marks an offer and no product around it.
        loose = [{"offers": item} for item, kinds in typed if "offer" in kinds]
        subordinate = _subordinate_ids(items)
        main = [item for item in products if id(item) not in subordinate]
        markup.products[source] = (main if products else loose)[:_MOST_ITEMS]
        trail = next((item for item, kinds in typed if "breadcrumblist" in kinds), {})
        markup.breadcrumbs = markup.breadcrumbs or marked_breadcrumbs(page, trail)
    return markup


def _gather_variants(items: list[Item]) -> None:
    """Lists each product that names its group by `isVariantOf` in that group's `hasVariant`."""
    members: dict[int, list[Item]] = {}
    for item in items:
        for group in children(item, "isvariantof")[:1]:
            if "hasvariant" not in group and "name" in group:
                members.setdefault(id(group), []).append(item)
    for group in items:
        if len(members.get(id(group), ())) > 1:
            group["hasvariant"] = members[id(group)]


def _subordinate_ids(items: list[Item]) -> set[int]:
    keys = (*_OTHER_PRODUCTS, "hasvariant", "item")
    return {
        id(child) for item in items for key in keys if key in item for child in children(item, key)
    }


def product_claims(
    page: Page, markup: Markup, heading: str, locale: Locale, shown: Collection[Decimal] = ()
) -> list[Claim]:
    """The claim of the product that the page is about, in each syntax that has one.

    `shown` are the amounts by the title. They tell which variant is on display.
    """
    selection = selected_codes(page) if markup.products else set()
    claims = []
    for source, products in markup.products.items():
        fits = [(_fit(page, product, heading, selection), product) for product in products]
        fits.sort(key=lambda pair: -pair[0])
        if not fits or fits[0][0] < (0.5 if len(fits) > 1 else 0):
            continue
        # Review widgets and themes each describe the same product in a block of their own.
        twins = [product for fit, product in fits[:3] if fit >= fits[0][0] - 0.15]
        alike = [product for fit, product in fits if fit >= fits[0][0] - 0.01]
        if len({text(product, "sku") for product in alike} - {None}) > 1:
            shared = {key: value for key, value in alike[0].items() if key not in _VARIANT_KEYS}
            twins = [shared | {"hasvariant": alike}]
        claims += [_claim(page, source, twin, selection, locale, shown) for twin in twins]
    return claims


def _fit(page: Page, product: Item, heading: str, selection: set[str]) -> float:
    name = text(product, "name")
    fit = max(likeness(name, heading), 0.8 * likeness(name, page.title)) if name else 0.3
    if (is_here := _is_here(page, product)) is not None:
        fit += 0.4 if is_here else -0.4
    return fit + 0.3 * _is_selected(product, selection) + 0.1 * ("offers" in product)


def _is_here(page: Page, product: Item) -> bool | None:
    """Whether the product's address is the page's; None if either is unknown."""
    address = page.absolute(text(product, "url") or "")
    if not (address and page.url):
        return None
    return _path(address) in {_path(page.url), _path(page.canonical or page.url)}


def _path(address: str) -> str:
    return unquote(re.sub(r"^\w+://[^/]*|[?#].*", "", address)).rstrip("/").lower()


def selected_codes(page: Page) -> set[str]:
    """The values by which the address, or else the page's form, names a variant."""
    query = page.url.partition("#")[0].partition("?")[2][:2000]
    in_address = {value.lower() for _, value in parse_qsl(query)}
    if any("variant" in name.lower() or "sku" in name.lower() for name, _ in parse_qsl(query)):
        return in_address
    chosen = [
        field.get("value", "").lower()
        for field in page.root.iter("option", "input")
        if field.get("selected") is not None
        or field.get("checked") is not None
        or field.get("name") == "id"
    ]
    return in_address | {value for value in chosen if len(value) > 2}


def _is_selected(item: Item, selection: set[str]) -> bool:
    query = (text(item, "url", "@id") or "").partition("#")[0].partition("?")[2]
    named = {value.lower() for _, value in parse_qsl(query)}
    return bool(named and named <= selection) or (text(item, "sku") or "").lower() in selection


def _claim(
    page: Page,
    source: str,
    product: Item,
    selection: set[str],
    locale: Locale,
    shown: Collection[Decimal],
) -> Claim:
    variants = children(product, "hasvariant")[:_MOST_ITEMS]
    pairs = [(owner, offer) for owner in variants or [product] for offer in _offers(owner)]
    pairs = pairs[:_MOST_ITEMS] or [(product, offer) for offer in _offers(product) or [{}]]
    on_terms = set().union(*(prices_on_terms(offer, locale) for _, offer in pairs))
    pairs = [pair for pair in pairs if not is_on_terms(pair[1])] or pairs
    offers = [read_offer(offer, locale) for _, offer in pairs]
    selected = [any(_is_selected(item, selection) for item in pair) for pair in pairs]
    best = min(range(len(pairs)), key=lambda n: _preference(offers[n], selected[n], locale, shown))
    reading, (variant, offer) = offers[best], pairs[best]
    is_selected = selected[best] and not all(selected)
    rivals = [each for each in offers if each.condition == reading.condition]
    other_prices = {each.price for each in rivals if each.price and each.price != reading.price}
    if not is_selected:
        reading.price_is_from |= any(
            each.currency == reading.currency for each in rivals if each.price in other_prices
        )
        if any(each.availability is Availability.IN_STOCK for each in rivals):
            reading.availability = Availability.IN_STOCK
    # One variant's codes must not pass for those of a page that shows no particular variant.
    is_displayed = [each for each in offers if each.price in shown] == [reading]
    is_particular = is_selected or is_displayed or len(pairs) == 1
    own = {**offer, "name": None, **variant} if is_particular else {}
    if is_selected:
        own |= {key: offer[key] for key in ("sku", *_GTIN_KEYS) if key in offer}
    _describe(
        page, reading, product | {key: value for key, value in own.items() if value is not None}
    )
    is_elsewhere = False in (_is_here(page, product), _is_here(page, offer))
    claim = Claim(source, reading, other_prices, is_selected, "lowprice" in offer, is_elsewhere)
    claim.prices_on_terms = on_terms - other_prices - {reading.price}
    claim.has_expired = has_expired(offer, page.fetched_on)
    claim.offer = offer
    return claim


def _preference(
    offer: Reading, is_selected: bool, locale: Locale, shown: Collection[Decimal]
) -> tuple[object, ...]:
    return (
        not is_selected,
        offer.price is None,
        offer.condition in (Condition.USED, Condition.REFURBISHED),
        offer.currency != locale.currency,
        offer.price not in shown,
        offer.availability is Availability.OUT_OF_STOCK,
        offer.price or 0,
    )


def _offers(product: Item) -> list[Item]:
    offers: list[Item] = []
    for offer in children(product, "offers")[:_MOST_ITEMS]:
        inherited = {key: offer[key] for key in ("pricecurrency", "availability") if key in offer}
        listed = children(offer, "offers")[: _MOST_ITEMS - min(len(offers), _MOST_ITEMS)]
        offers += [inherited | inner for inner in listed] or [offer]
    return offers or ([product] if "price" in product else [])


def _describe(page: Page, reading: Reading, product: Item) -> None:
    reading.name = text(product, "name")
    reading.brand = text(product, "brand", "manufacturer")
    reading.sku = text(product, "sku", "productid")
    reading.mpn = text(product, "mpn")
    reading.gtin = next(filter(None, (read_gtin(text(product, key)) for key in _GTIN_KEYS)), None)
    reading.colour = text(product, "color")
    reading.description = text(product, "description")
    reading.condition = reading.condition or read_condition(text(product, "itemcondition") or "")
    pictures = (text(picture, "url", "contenturl") for picture in children(product, "image"))
    reading.image = page.absolute(next(pictures, None) or text(product, "image") or "")
    if (category := text(product, "category")) and "://" not in category:
        reading.category = tuple(filter(None, map(str.strip, re.split(r">| / ", category))))
    for entry in children(product, "additionalproperty")[:_MOST_ITEMS]:
        if (label := text(entry, "name")) and (value := text(entry, "value")):
            reading.specs[label] = value
    for rating in children(product, "aggregaterating")[:1]:
        score, best = _number(rating, "ratingvalue"), _number(rating, "bestrating") or 5
        reading.rating = round(score * 5 / best, 2) if 0 < score <= best else None
        reading.review_count = int(_number(rating, "reviewcount") or _number(rating, "ratingcount"))


def _number(item: Item, key: str) -> float:
    stated = text(item, key) or ""
    stated = re.sub(r"[ ,.](?=\d{3}\b)", "", stated) if "count" in key else stated.replace(",", ".")
    number = MACHINE_NUMBER.search(stated)
    return float(number[0]) if number else 0.0


def open_graph_claim(page: Page, locale: Locale) -> Claim:
    def stated(*names: str) -> str | None:
        keys = (f"{prefix}:{name}" for name in names for prefix in ("product", "og"))
        return next(filter(None, map(page.meta.get, keys)), None)

    currency = read_currency(stated("price:currency", "sale_price:currency") or "", locale)
    reading = Reading(
        price=stated_price(stated("sale_price:amount"), currency, locale)
        or stated_price(stated("price:amount"), currency, locale),
        currency=currency,
        availability=read_availability(stated("availability") or ""),
        condition=read_condition(stated("condition") or ""),
        brand=stated("brand"),
        sku=stated("retailer_item_id", "retailer_part_no"),
        gtin=read_gtin(stated("gtin", "ean", "upc", "isbn")),
        mpn=stated("mfr_part_no"),
        colour=stated("color"),
        image=page.absolute(stated("image") or ""),
        description=stated("description"),
    )
    return Claim("opengraph", reading)
