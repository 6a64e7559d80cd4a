"""Product data inside ordinary scripts and data attributes."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice

from extraction.identifiers import read_gtin
from extraction.money import Locale, read_currency
from extraction.page import Page
from extraction.reading.claims import Claim, selected_codes
from extraction.reading.markup import JSON_DECODER, Item, children, nested_items, text
from extraction.reading.offers import stated_price
from extraction.values import Availability, Reading

_PRICE_FIELD = re.compile(r"""rice\w{0,12}\\?["']?\s?[:=]\s?\\?["']?(\d{1,9}(?:\.\d{1,4})?)\b""")
_NAME_KEY = re.compile(r'(?:[nN]ame|[tT]itle)"\s?:\s?$')
_ESCAPE = re.compile(r'\\(["\\])')
_PRICE_KEYS = ("saleprice", "sale_price", "currentprice", "current_price", "finalprice", "price")
_CURRENT_KEY = re.compile(
    r"(?:formatted_?)?(?:current|sale|final|selling)_?(?:price|retail|value)?"
)
_MOST_OCCURRENCES = 6
_BRACE = re.compile(r"[{}]")
_MOST_BRACES, _MOST_LEVELS = 600, 3
_LONGEST_OBJECT = 150_000


def script_prices(page: Page) -> set[Decimal]:
    """Every number that a script calls a price. A whole number may also count cents."""
    stated = set(_PRICE_FIELD.findall(page.scripts))
    in_cents = {Decimal(number) / 100 for number in stated if "." not in number}
    return set(map(Decimal, stated)) | in_cents


def script_claim(page: Page, name: str, locale: Locale) -> Claim | None:
    """The claim of a JSON object that bears the product's name and has a price."""
    # Up to the first character that scripts escape in different ways.
    opening = re.split(r"""[^ -~]|[/&<>'"\\]""", name)[0]
    quoted = json.dumps(name) if len(opening) < 4 else f'"{opening}'
    objects = (_named_object(source, name, quoted) for source in _json_sources(page, quoted))
    if (product := next(filter(None, objects), None)) is None:
        return None
    variants = children(product, "variants")[:300]
    selection = selected_codes(page) if variants else set()
    selected = [variant for variant in variants if text(variant, "id") in selection]
    chosen = selected or (variants if len(variants) == 1 else [{}])
    fields = product | chosen[0]
    fields |= _unwrapped_price(fields)
    currency = read_currency(text(fields, "currency", "currencycode") or "", locale)
    reading = Reading(
        price=_price(fields, currency, locale),
        currency=currency,
        brand=text(fields, "brand", "brandname", "vendor"),
        sku=text(fields, "sku"),
        gtin=read_gtin(text(fields, "gtin", "ean", "upc", "barcode")),
    )
    if isinstance(in_stock := fields.get("available", fields.get("instock")), bool):
        reading.availability = Availability.IN_STOCK if in_stock else Availability.OUT_OF_STOCK
    return Claim("script", reading, is_selected=bool(selected) and len(variants) > 1)


def _json_sources(page: Page, quoted: str) -> Iterator[str]:
    """Where the quoted name may be in JSON: in a script, in a script's string, in an attribute."""
    yield page.scripts
    if (position := page.scripts.find(f"\\{quoted}")) >= 0:
        around = page.scripts[max(position - _LONGEST_OBJECT, 0) : position + _LONGEST_OBJECT]
        yield _ESCAPE.sub(r"\1", around)
    if f"&quot;{quoted[1:20]}" in page.html or "='{\"" in page.html:
        holding = page.root.xpath("//@*[contains(., $quoted)]", quoted=quoted)
        yield from holding[:_MOST_OCCURRENCES]


def _unwrapped_price(fields: Item) -> Item:
    """The current price under "price", with its currency if an object holds the two."""
    key = next((key for key in _PRICE_KEYS if fields.get(key)), "price")
    found = {"price": fields.get(key)}
    for _ in range(2):
        if isinstance(inner := found["price"], dict):
            keys = [*filter(_CURRENT_KEY.fullmatch, inner), "gross", "amount", "value"]
            found |= {name: inner[name] for name in ("currency", "currencycode") if name in inner}
            found["price"] = next(filter(None, map(inner.get, keys)), None)
    return found


def _price(fields: Item, currency: str | None, locale: Locale) -> Decimal | None:
    price = fields["price"]
    if isinstance(price, dict):
        return None
    stated = stated_price(text(fields, "price"), currency, locale)
    if stated and isinstance(price, int):
        # A whole number may count cents. It does beside "compare_at_price"; otherwise who knows.
        return stated / 100 if "compare_at_price" in fields else None
    return stated


def _named_object(scripts: str, name: str, quoted: str) -> Item | None:
    """The object that has the name and a price. The name may lie a few levels down in it."""
    position = -1
    for _ in range(_MOST_OCCURRENCES):
        if (position := scripts.find(quoted, position + 1)) < 0:
            break
        if not _NAME_KEY.search(scripts, max(position - 10, 0), position):
            continue
        for level, item in enumerate(islice(_enclosing_objects(scripts, position), _MOST_LEVELS)):
            stated = text(item, "name", "title", "productname")
            if stated != name and (stated or not level):
                break
            if not item.keys().isdisjoint(_PRICE_KEYS):
                return item
    return None


def _enclosing_objects(scripts: str, position: int) -> Iterator[Item]:
    """From the innermost outwards. Braces in strings may mislead, and then decoding fails."""
    depth = 0
    backwards = scripts[max(position - _LONGEST_OBJECT, 0) : position][::-1]
    for brace in islice(_BRACE.finditer(backwards), _MOST_BRACES):
        depth += 1 if brace[0] == "}" else -1
        if depth < 0:
            depth, start = 0, position - brace.end()
            try:
                value, _ = JSON_DECODER.raw_decode(scripts[start : start + _LONGEST_OBJECT])
            except (ValueError, ArithmeticError, RecursionError):
                return
            yield nested_items(value)[0]
