"""A page's schema.org items as plain dictionaries, from JSON-LD, microdata or RDFa."""

import html
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from lxml.html import HtmlElement

from extraction.page import Page

Item = dict[str, Any]

JSON_DECODER = json.JSONDecoder(strict=False, parse_float=Decimal)
_MOST_VALUES_IN_BLOCK = 20
_JSON_START = re.compile(r"\{|\[\s*\{")
# Strings are matched too, so that nothing inside them is taken for a fault.
# A quote ends a string only if JSON can go on after it.
_NEXT_KEY = r'\s*+"[\w@]{1,40}"\s*+:'
_STRING_OR_FAULT = re.compile(
    rf"""(?: "(?P<double> (?: [^"\\]++ | \\. | "(?! \s*+[,:}}\]/] | {_NEXT_KEY} ) )*+ )"?
           | '(?P<single> (?: [^'\\]++ | \\. | '(?! \s*+[,:}}\]/] ) )*+ )'?
           | (?P<closing> [\d}}\]] ) ) (?P<no_comma> (?={_NEXT_KEY}) )?
      | (?P<no_value> : (?=\s*+[,}}]) )
      | ,(?=\s*+[,}}\]]) | //[^\n]* | /\*.*?(?:\*/|\Z)""",
    re.DOTALL | re.VERBOSE,
)
_QUOTE = re.compile(r'(\\.)|"', re.DOTALL)
_ESCAPE = re.compile(r'(\\["\\/bfnrtu])|\\')
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\ud800-\udfff]")  # JSON can spell what no database will take
_ADDRESS_PROPERTIES = frozenset(["url", "image", "availability", "itemcondition", "item"])


@dataclass(frozen=True, slots=True)
class _Syntax:
    scope: str
    type: str
    property: str

    def is_used(self, root: HtmlElement) -> bool:
        return bool(root.xpath(f"boolean(descendant-or-self::*/@{self.type})"))


_SYNTAXES = {
    "microdata": _Syntax("itemscope", "itemtype", "itemprop"),
    "rdfa": _Syntax("typeof", "typeof", "property"),
}


def page_items(page: Page) -> Iterator[tuple[str, list[Item]]]:
    """Each syntax's name with all of its items, nested ones included. Keys are lower case."""
    yield "json-ld", _json_ld_items(page)
    for name, syntax in _SYNTAXES.items():
        if syntax.is_used(page.root):
            yield name, _attribute_items(page, syntax)


def values(item: Item, key: str) -> list[Any]:
    """A property's values, whether it has none, one or several."""
    value = item.get(key)
    return [each for each in (value if isinstance(value, list) else [value]) if each is not None]


def children(item: Item, key: str) -> list[Item]:
    return [value for value in values(item, key) if isinstance(value, dict)]


def text(item: Item, *keys: str) -> str | None:
    """The first of these properties that has a value, as plain text. An item gives its name."""
    for key in keys:
        for value in values(item, key)[:3]:
            if isinstance(value, dict):
                inner = (values(value, name) for name in ("name", "@value", "url", "@id"))
                value = next((found[0] for found in inner if found), None)
            if isinstance(value, str | int | Decimal) and not isinstance(value, bool):
                unescaped = str(value)[:5000] if key in _ADDRESS_PROPERTIES else _plain(value)
                if words := _UNPRINTABLE.sub(" ", unescaped).split():
                    return " ".join(words)
    return None


def _plain(value: object) -> str:
    """Shops escape what is escaped already, and leave tags in."""
    return _TAG.sub(" ", html.unescape(html.unescape(str(value)[:5000])))


def types(item: Item) -> set[str]:
    names = " ".join(name for name in values(item, "@type") if isinstance(name, str))
    return set(map(_local_name, names.split()))


def _local_name(name: str) -> str:
    return name.rstrip("/").rpartition("/")[2].rpartition(":")[2].rpartition("#")[2].lower()


def _json_ld_items(page: Page) -> list[Item]:
    items: list[Item] = []
    for script in page.root.iter("script"):
        if script.text and "ld+json" in script.get("type", "").lower():
            is_escaped = "&quot;@type&quot;" in script.text
            block = html.unescape(script.text) if is_escaped else script.text
            items += nested_items(_decode_block(block))
    _follow_references(items)
    return items


def _decode_block(block: str) -> list[Any]:
    """The JSON values in a block, whatever wrapping, stray commas or comments surround them."""
    decoded: list[Any] = []
    position, repaired = 0, False
    while len(decoded) < _MOST_VALUES_IN_BLOCK and (start := _JSON_START.search(block, position)):
        try:
            value, position = JSON_DECODER.raw_decode(block, start.start())
            decoded.append(value)
        except (ValueError, ArithmeticError, RecursionError):
            if repaired:
                break
            block = _ESCAPE.sub(lambda match: match[1] or "", block[start.start() :])
            block = _STRING_OR_FAULT.sub(_mended, block)
            position, repaired = 0, True
    return decoded


def _mended(match: re.Match[str]) -> str:
    comma = "" if match["no_comma"] is None else ","
    string = match["single"] if match["double"] is None else match["double"]
    if string is not None:
        return '"' + _QUOTE.sub(lambda quote: quote[1] or '\\"', string) + '"' + comma
    return ":null" if match["no_value"] else (match["closing"] or "") + comma


def nested_items(value: object) -> list[Item]:
    """Every object in a JSON value, in document order, with its keys made lower case in place."""
    items: list[Item] = []
    pending = [value]
    while pending:
        current = pending.pop()
        if isinstance(current, dict):
            pairs = [(key.rpartition(":")[2].lower(), inner) for key, inner in current.items()]
            current.clear()
            current.update(pairs)
            items.append(current)
            pending.extend(reversed(current.values()))
        elif isinstance(current, list):
            pending.extend(reversed(current))
    return items


def _follow_references(items: list[Item]) -> None:
    defined = {
        item["@id"]: item for item in items if isinstance(item.get("@id"), str) and len(item) > 2
    }
    if not defined:
        return

    def resolved(value: object) -> object:
        if isinstance(value, dict) and len(value) <= 2 and isinstance(value.get("@id"), str):
            return defined.get(value["@id"], value)
        return value

    for item in items:
        for key, value in item.items():
            item[key] = list(map(resolved, value)) if isinstance(value, list) else resolved(value)


def _attribute_items(page: Page, syntax: _Syntax) -> list[Item]:
    """Items keep their element under "@element". A property outside any item has no meaning."""
    items: dict[HtmlElement, Item] = {}
    owners: dict[HtmlElement | None, HtmlElement | None] = {None: None}

    def item_of(element: HtmlElement) -> Item:
        return items.setdefault(element, {"@type": element.get(syntax.type), "@element": element})

    def is_scope(element: HtmlElement) -> bool:
        return element.get(syntax.scope) is not None or element.get(syntax.type) is not None

    for names in page.root.xpath(f"descendant::*/@{syntax.property}"):
        element = names.getparent()
        path, above = [], element.getparent()
        while above not in owners and not is_scope(above):
            path.append(above)
            above = above.getparent()
        owner = owners.get(above, above)
        owners.update(dict.fromkeys(path, owner))
        if owner is None:
            continue
        for name in map(_local_name, names.split()[:5]):
            value = item_of(element) if is_scope(element) else _property_value(page, element, name)
            item_of(owner).setdefault(name, []).append(value)
            if name == "price" and element.get("content") is None:
                item_of(owner).setdefault("@price_elements", []).append(element)
    return list(items.values())


def _property_value(page: Page, element: HtmlElement, name: str) -> str:
    attributes = ["content", "value"]
    if name in _ADDRESS_PROPERTIES:
        attributes += ["href", "src", "resource"]
    stated = next(filter(None, map(element.get, attributes)), None)
    return stated or page.flow.text_of(element, 2000 if name == "description" else 300)
