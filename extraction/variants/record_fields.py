"""A record's price, stock, codes, picture and URL, by what its keys are called."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from extraction.identifiers import read_gtin
from extraction.money import Locale, find_amounts
from extraction.reading.offers import is_on_terms
from extraction.values import Availability
from extraction.variants.records import Record, first_text, plain_key, plain_keys, scalar
from extraction.words import read_availability

_OTHER_AMOUNT = re.compile(
    r"unit(?!pricespec)|tier|member|club|cost|wholesale|m(?:in|ax)(?:imum)?(?:price|\.|$)|varies"
    r"|subscri|plan|saving|percent|diff|instal|excl|withouttax|extax|net(?:\.|$|price)|taxamount"
    r"|discount(?!ed)|specific|precision|digits|decimals|quantity|html|valid|date|ship|id$|type"
)
_FORMER = re.compile(r"compar|regular|old|list|was|original|rrp|msrp|full|strike|before|retail")
_REDUCED = re.compile(r"sale|special|final|current|discounted|promo|now|selling|best|display")
_AMOUNT_KEY = re.compile(r"pric|amount|value|gross|current|sale|regular|list|was|now|final|withtax")
_NUMBER = re.compile(r"-?\d{1,12}(?:\.\d{1,20})?")
_STOCK_FLAGS = (
    "available", "availableforsale", "isinstock", "isonstock", "instock", "isavailable", "salable",
)  # fmt: skip
_SOLD_OUT_FLAGS = ("soldout", "issoldout", "outofstock", "isoutofstock")
_STOCK_WORDS = ("availability", "stockstatus", "inventorystatus", "status")
_STOCK_COUNTS = ("quantity", "qty", "stock", "qtyinstock", "stocklevel", "quantityavailable")
_GTIN_KEYS = ("gtin", "gtin13", "gtin12", "gtin14", "gtin8", "barcode", "ean", "ean13", "upc")
_DEEPEST_PRICE = 4


class Prices(NamedTuple):
    """As the record states them, which may be in cents."""

    current: Decimal | None
    former: Decimal | None
    is_whole: bool = False  # a number without a point, so perhaps cents

    def lower_first(self) -> "Prices":
        is_reduced = self.current and self.former and self.former < self.current
        return Prices(self.former, self.current, self.is_whole) if is_reduced else self


def stated_prices(record: Record, locale: Locale) -> Prices:
    found: dict[str, tuple[Decimal, bool]] = {}
    stated = list(_price_fields(record, "", 0))
    if any("final" in path for path, _ in stated):  # beside it, a base price is the one before tax
        stated = [(path, text) for path, text in stated if "base" not in path]
    numbers = [(path, text) for path, text in stated if _NUMBER.fullmatch(text)]
    for path, text in numbers or stated:
        amounts = [Decimal(text)] if numbers else [a.value for a in find_amounts(text, locale)]
        kind = _price_kind(path)
        if amounts and (kind not in found or not found[kind][0]):
            found[kind] = amounts[0], bool(numbers) and "." not in text
    is_on_sale = record.get("onsale", record.get("isonsale")) is not False
    plain, reduced, former = (found.get(kind) for kind in ("plain", "reduced", "former"))
    if reduced and reduced[0] > 0 and (not plain or (is_on_sale and not 0 < plain[0] < reduced[0])):
        return Prices(reduced[0], max(each[0] for each in found.values()), reduced[1])
    if current := plain or former:
        prices = Prices(current[0], former[0] if former else None, current[1])
        return prices.lower_first() if record.get("hasdiscount") is True else prices
    return Prices(None, None)


@lru_cache(maxsize=1024)
def _price_kind(path: str) -> str:
    return "former" if _FORMER.search(path) else "reduced" if _REDUCED.search(path) else "plain"


@lru_cache(maxsize=4096)
def _leads_to_price(path: str, key: str) -> bool:
    if key == "pricespecification":
        return True
    is_named = _AMOUNT_KEY.search(key) if "pric" in path else "pric" in key or key == "offers"
    return bool(is_named) and not _OTHER_AMOUNT.search(key)


def _price_fields(record: Record, path: str, depth: int) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        key = plain_key(key)
        if not _leads_to_price(path, key):
            continue
        for inner in value[:3] if isinstance(value, list) else [value]:
            if not isinstance(inner, dict):
                if text := scalar(inner):
                    yield f"{path}.{key}", text
            elif depth < _DEEPEST_PRICE and not _is_conditional(inner):
                kind = first_text(inner, "pricetype") or ""
                yield from _price_fields(inner, f"{path}.{key}{kind.lower()}", depth + 1)


def _is_conditional(price: Record) -> bool:
    return "referencequantity" in price or is_on_terms(price)


def stated_currency(record: Record) -> str | None:
    parts = [record, *_parts(record, "offers", "price", "pricemoney")]
    parts += [inner for part in parts for inner in _parts(part, "pricespecification")]
    for part in parts:
        if code := first_text(part, "pricecurrency", "currencycode", "currency"):
            return code if re.fullmatch("[A-Z]{3}", code) else None
    return None


def stated_stock(record: Record) -> Availability | None:
    parts = [record, *_parts(record, "offers", "stock", "inventory", "availability")]
    for part in parts:
        for key in (*_STOCK_FLAGS, *_SOLD_OUT_FLAGS):
            if isinstance(flag := part.get(key), bool):
                return _stock(flag == (key in _STOCK_FLAGS))
        if said := read_availability(first_text(part, *_STOCK_WORDS) or ""):
            return said
    for part in parts:
        if part.get("unlimited") is True:
            return Availability.IN_STOCK
        if _NUMBER.fullmatch(count := first_text(part, *_STOCK_COUNTS) or ""):
            return _stock(Decimal(count) > 0)
    return None


def is_on_public_sale(record: Record) -> bool:
    flags = ("variationisactive", "variationisvisible", "isvisible", "visible")
    return not is_on_terms(record) and all(record.get(flag) is not False for flag in flags)


def stated_sku(record: Record) -> str | None:
    return first_text(record, "sku", "reference", "skucode", "itemnumber")


def stated_gtin(record: Record) -> str | None:
    return next(filter(None, (read_gtin(scalar(record.get(key))) for key in _GTIN_KEYS)), None)


def stated_image(record: Record) -> str | None:
    keys = ("featuredimage", "image", "imageurl", "mainimage", "images")
    nested = (first_text(part, "src", "url", "contenturl") for part in _parts(record, *keys))
    stated = next(filter(None, nested), None) or first_text(record, *keys)
    return stated if stated and "/" in stated else None


def stated_url(record: Record) -> str | None:
    parts = (record, *_parts(record, "offers"))
    urls = [url for part in parts if (url := first_text(part, "url", "permalink", "link", "@id"))]
    return max(urls, key=lambda url: ("?" in url, "#" not in url), default=None)


def _parts(record: Record, *keys: str) -> Iterator[Record]:
    for key in keys:
        value: Any = record.get(key)
        value = value[0] if isinstance(value, list) and value else value
        if isinstance(value, dict):
            yield plain_keys(value)


def _stock(in_stock: bool) -> Availability:
    return Availability.IN_STOCK if in_stock else Availability.OUT_OF_STOCK
