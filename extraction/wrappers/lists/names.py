"""The elements of a record that may be its name, and the evidence about each."""

from collections.abc import Collection, Iterator
from itertools import islice
from urllib.parse import unquote

from lxml.html import HtmlElement

from extraction.flow import LINE_BREAK, plain
from extraction.money import Amount
from extraction.reading.names import likeness
from extraction.words import labels, name_words
from extraction.wrappers.lists.links import main_address
from extraction.wrappers.lists.records import Record

_HEADINGS = frozenset(["h1", "h2", "h3", "h4", "h5", "h6"])
_CLASS_FACTS = {
    "name_class": {"name", "title", "titulo", "titre", "titel", "nome", "nom", "nombre", "heading"},
    "description_class": {"desc", "description", "summary", "features", "subtitle", "excerpt"},
    "other_class": {
        *("brand", "vendor", "manufacturer", "author", "category", "sku", "stock", "badge"),
        *("btn", "button", "rating", "reviews", "shipping", "delivery", "compare", "price"),
    },
}
_TEMPLATE_WORDS = frozenset(["buy", "in_stock", "out_of_stock", "reviews", "free_shipping", "sku"])
_MOST_CANDIDATES = 40
_LONGEST_NAME = 400
_ELLIPSES = ("...", "…")


def name_candidates(record: Record) -> list[HtmlElement]:
    """Each holder of words, and each link or heading around one; of equal ones the innermost."""
    by_span: dict[tuple[int, int], HtmlElement] = {}
    for owner in record.flow.owners:
        around = (each for each in record.holders(owner) if each.tag in _HEADINGS | {"a"})
        for element in (owner, *around):
            text = record.flow.text_of(element)
            if len(text) < _LONGEST_NAME and sum(map(str.isalpha, text)) > 1:
                by_span.setdefault(record.flow.span(element), element)
    return list(by_span.values())[:_MOST_CANDIDATES]


def name_facts(
    record: Record, candidates: list[HtmlElement], amounts: list[Amount], fixed: Collection[str]
) -> list[set[str]]:
    address = main_address(record.element)
    captions = list(_captions(record.element))
    facts = []
    for element in candidates:
        text = record.flow.text_of(element)
        own = {"Text", *_markup_facts(record, element, address), *_wording_facts(text, fixed)}
        start, end = record.flow.span(element)
        checks = {
            "is_caption": text in captions,
            "like_caption": any(likeness(text, caption) > 0.7 for caption in captions),
            "like_address": likeness(text, unquote(address).replace("_", " ")) > 0.55,
            "has_amount": any(start <= amount.start < end for amount in amounts),
            "several_lines": LINE_BREAK in record.flow.text[start + 1 : end],
            "hidden": record.hides(element),
            "after_amount": bool(amounts) and amounts[0].end <= start,
        }
        facts.append(own | {fact for fact, holds in checks.items() if holds})
    for fact in ("in_main_link", "Text"):
        usable = (own for own in facts if fact in own and own.isdisjoint(("fixed", "words=1")))
        next(usable, set()).add(f"first_{fact.lower()}")
    return facts


def printed_name(record: Record, element: HtmlElement) -> str:
    """The element's visible text; in full, if it is cut short and a caption goes on."""
    name = record.flow.text_of(element)
    if len(element):
        inside = set(element.iter())
        shown = (run for owner, run in record.runs() if owner in inside and not record.hides(owner))
        name = plain("".join(shown)) or name
    if name.endswith(_ELLIPSES) and (stem := name.rstrip(".… ")):
        longer = (caption for caption in _captions(record.element) if caption.startswith(stem))
        return next(longer, name)
    return name


def _captions(element: HtmlElement) -> Iterator[str]:
    for part in islice(element.iter("img", "a"), 12):
        if caption := part.get("alt") or part.get("title"):
            yield plain(caption)


def _markup_facts(record: Record, element: HtmlElement, address: str) -> Iterator[str]:
    span = record.flow.span(element)
    for holder in (*record.holders(element), record.element):
        is_whole = record.flow.span(holder) == span
        if holder.tag == "a":
            yield "in_main_link" if holder.get("href") == address else "in_other_link"
            yield "whole_link" if is_whole else "part_of_link"
        elif holder.tag in _HEADINGS:
            yield "whole_heading" if is_whole else "part_of_heading"
        elif holder.tag in ("button", "label", "option"):
            yield "in_control"
        if is_whole:
            words = name_words(holder) | {holder.get("itemprop")}
            yield from (fact for fact, own in _CLASS_FACTS.items() if not words.isdisjoint(own))


def _wording_facts(text: str, fixed: Collection[str]) -> Iterator[str]:
    count = len(text.split())
    yield next((f"words={most}" for most in (1, 2, 4, 12, 25) if count <= most), "words=more")
    if text in fixed:
        yield "fixed"
    if count < 6 and labels(text) & _TEMPLATE_WORDS:
        yield "template_words"
