"""Finding the lists of like records with a price, wherever a page's data has them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

from extraction.page import Page
from extraction.reading.markup import children, page_items, types
from extraction.variants.embedded import embedded_values
from extraction.variants.matrices import matrix_list
from extraction.variants.records import Record, RecordList, plain_key, plain_keys
from extraction.variants.words import words_of

_NOT_VARIANTS = re.compile(
    r"related|recommend|upsell|cross ?sell|similar|recent|accessor|add ?on|bundle|selling plan"
    r"|subscription|tier|quantity|shipping|^cart|line ?items|review|impression"
)
_PLAIN_HOLDERS = ("edges", "nodes", "node", "data", "items")
_MOST_LISTS = 200


def scripted_lists(page: Page) -> Iterator[RecordList]:
    found = (each for name, value in embedded_values(page) for each in _lists_in(name, value))
    return islice(found, _MOST_LISTS)


def marked_lists(page: Page) -> Iterator[RecordList]:
    """A group's variants, the products that name one group, and the offers of one product."""
    html = page.html
    if not ("Variant" in html or "ProductGroup" in html or html.count('Offer"') > 1):
        return
    for source, items in page_items(page):
        members = [
            item for item in items if "isvariantof" in item or "inproductgroupwithid" in item
        ]
        if members and not any("hasvariant" in item for item in items):
            group = next(iter(children(members[0], "isvariantof")), {})
            yield RecordList(source, "variants", members, group, group)
        for item in items[: _MOST_LISTS * 10]:
            if variants := children(item, "hasvariant"):
                yield RecordList(source, "variants", variants, item, item)
            elif types(item) & {"product", "productgroup"}:
                offers = children(item, "offers")
                listed = [
                    inner for offer in offers for inner in children(offer, "offers")
                ] or offers
                if len(listed) > 1:
                    records = [_with_item_offered(offer) for offer in listed]
                    yield RecordList(source, "offers", records, item, item)


def _with_item_offered(offer: Record) -> Record:
    return next(iter(children(offer, "itemoffered")), {}) | offer


def _lists_in(name: str, root: Any) -> Iterator[RecordList]:
    pending: list[tuple[str, Any, Record, Record]] = [(name, root, {}, {})]
    while pending:
        name, value, owner, holder = pending.pop()
        words = _key_words(name)
        if words is None:
            continue
        members = list(value.values()) if isinstance(value, dict) else value
        if members and all(isinstance(each, dict) for each in members):
            members = [_node(each) for each in members]
            if any("price" in plain_key(key) or "pricing" in key for key in members[0]):
                keys = list(value) if isinstance(value, dict) else []
                records = [plain_keys(each) for each in members]
                yield RecordList("script", words, records, plain_keys(owner), holder, keys)
        if isinstance(value, dict):
            is_named = any(isinstance(value.get(key), str) for key in ("title", "name", "handle"))
            owner = value if is_named else owner
            if ("attributes" in value or "options" in value) and (matrix := matrix_list(value)):
                yield matrix
            pending += [
                (name, inner, owner, holder)
                if key in _PLAIN_HOLDERS
                else (key, inner, owner, value)
                for key, inner in reversed(value.items())
                if inner and isinstance(inner, dict | list)
            ]
        else:
            pending += [
                (name, inner, owner, holder)
                for inner in reversed(value)
                if inner and isinstance(inner, dict | list)
            ]


def _node(record: Record) -> Record:
    return record["node"] if isinstance(record.get("node"), dict) else record


@lru_cache(maxsize=4096)
def _key_words(key: str) -> str | None:
    """None for a key under which no variants of this product are."""
    words = words_of(key)
    return None if _NOT_VARIANTS.search(words) else words
