"""The amounts that a page shows, each with what the words and styling around it say it is."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import islice

from lxml.html import HtmlElement

from extraction.flow import SPACED_TAG_EDGE, TAG_EDGE, Flow, parent, plain
from extraction.money import Amount, Locale, find_amounts
from extraction.reading.layout import Layout, Zones
from extraction.reading.wording import LONGEST_BOX, worded_labels
from extraction.words import name_words
from extraction.words.styling import (
    is_crossed_out,
    is_hidden,
    is_named_former,
    lineage,
    role_names,
    role_words,
)

CLASS_LABELS = {
    "saving_class": {"save", "saving", "savings", "saved"},
    "instalment_class": {"monthly", "installment", "instalment", "finance", "financing"},
    "unit_price_class": {"unit", "ppu", "unitprice"},
    "member_class": {"member", "members", "club", "loyalty", "subscription"},
    "shipping_class": {"shipping", "delivery"},
    "usual_price_class": {"regular", "original", "compare", "list", "retail", "before", "standard"},
    "current_class": {"sale", "special", "current", "final", "now", "actual", "new", "main", "our"},
}
_TAX_NAMES = frozenset(["tax", "vat", "gst"])
_TAX_LABELS = {
    "without_tax": {"excluding", "excl", "exc", "ex", "without", "net"},
    "with_tax": {"including", "incl", "inc", "with", "gross"},
}
_PRICE_NAME = re.compile(r"pri[cxjs]|preis|pre[cz]|cena|amount|money|cost")
_NUMERIC_RUN = re.compile(r"[\n\x1e\x1f]\d[\d., ]*+[^\n\x1e\x1f]{0,4}(?![^\n\x1e\x1f])")
_BRACKET = re.compile(r"[^\n\d(]{0,30}\([^\n)]{1,100}\)")
_EMPHASIS_TAGS = frozenset(["h1", "h2", "h3", "b", "strong", "ins"])
_CHOICE_STATES = ("aria-pressed", "aria-checked", "aria-selected", "data-selected", "data-active")
_CHOSEN_CLASSES = frozenset(["active", "selected", "checked"])
_WELL_KNOWN_LANGUAGES = frozenset([None, "en", "de", "fr", "es", "it", "nl", "pt", "pl"])
_SAME_LINE_GAPS = ("", " ", TAG_EDGE, SPACED_TAG_EDGE)
_MOST_TEASER_AMOUNTS, _MOST_MENTIONS, _MOST_REPEATS = 20, 30, 3
_LONGEST_BARE_AMOUNT = 20
_UNSIGNED_REACH = 1_000


@dataclass(slots=True)
class Mention:
    amount: Amount
    element: HtmlElement
    zones: Zones
    labels: set[str]
    line: str  # as printed


def without_echoes(flow: Flow, amounts: list[Amount]) -> list[Amount]:
    """Joins an amount with its copy for screen readers, so that words beside either reach both."""
    joined: list[Amount] = []
    for amount in amounts:
        if joined and _is_echo(flow, joined[-1], amount):
            joined[-1] = replace(joined[-1], end=amount.end)
        else:
            joined.append(amount)
    return joined


def _is_echo(flow: Flow, first: Amount, second: Amount) -> bool:
    if first.value != second.value or flow.text[first.end : second.start] not in _SAME_LINE_GAPS:
        return False
    one, other = flow.element_at(first.start), flow.element_at(second.start)
    return all(look(one) == look(other) for look in (is_crossed_out, is_named_former, is_hidden))


def find_mentions(layout: Layout, signed: list[Amount], locale: Locale) -> list[Mention]:
    """The amounts nearest the title that are not in another product's teaser, in page order."""
    flow = layout.flow
    amounts = sorted(
        signed + _unsigned_amounts(layout, locale, signed), key=lambda amount: amount.start
    )
    mentions = []
    for index, zones in sorted(islice(_nearest_own(layout, amounts), _MOST_MENTIONS)):
        amount = amounts[index]
        element = flow.element_at(amount.start)
        found = worded_labels(flow, amounts, index) | _styled_labels(layout, element)
        if flow.text[amount.start - 1] in "-−+" and "range_end" not in found:
            found.add("adjustment")
        # An unknown word tells nothing in other languages, or where it may be the currency.
        if locale.language not in _WELL_KNOWN_LANGUAGES or not amount.sign:
            found -= {"qualified", "in_sentence"}
        if element.tag == "option" and layout.prices_within(element) == 1:  # "100 ml: 39 €"
            found.discard("unit_price")
        line = plain(flow.text[slice(*flow.line_around(amount.start))])
        mentions.append(Mention(amount, element, zones, found, line))
    _admit_retail_prices(mentions)
    _mark_members_prices(mentions)
    _mark_parts_of_fees(flow, mentions)
    return mentions


def _admit_retail_prices(mentions: list[Mention]) -> None:
    """A "retail" price is no former price where only members or the trade pay less."""
    for retail in (each for each in mentions if "retail" in each.labels):
        cheaper = [
            each.labels
            for each in mentions
            if each.amount.value < retail.amount.value
            and abs(each.amount.start - retail.amount.start) < LONGEST_BOX
            and each.labels.isdisjoint(("saving", "shipping", "threshold", "unit_price"))
        ]
        if cheaper and all("member" in said for said in cheaper):
            retail.labels = retail.labels - {"old_price"} | {"public"}


def _mark_members_prices(mentions: list[Mention]) -> None:
    """An amount is on terms if it is a dearer one less a saving that only members get."""
    for saving in (each for each in mentions if {"saving", "member"} <= each.labels):
        near = [
            each
            for each in mentions
            if each is not saving and abs(each.amount.start - saving.amount.start) < LONGEST_BOX
        ]
        standing = {each.amount.value for each in near if "struck" not in each.labels}
        for each in near:
            if each.amount.value + saving.amount.value in standing:
                each.labels.add("member")


def _mark_parts_of_fees(flow: Flow, mentions: list[Mention]) -> None:
    """Smaller amounts in a bracket after a fee are its parts: "3.30 deposit (crate 1.50)"."""
    for fee in [each for each in mentions if "extra" in each.labels]:
        if bracket := _BRACKET.match(flow.text, fee.amount.end):
            for each in mentions:
                is_inside = bracket.start() < each.amount.start < bracket.end()
                if is_inside and each.amount.value < fee.amount.value:
                    each.labels.add("extra")


def _nearest_own(layout: Layout, amounts: list[Amount]) -> Iterator[tuple[int, Zones]]:
    """Indexes with zones, from the title outwards, stopping after a long run of teasers."""
    teasers = {True: 0, False: 0}  # before the title, and after it
    repeats: Counter[tuple[Decimal, str]] = Counter()  # a scrolling banner has dozens
    for index in sorted(range(len(amounts)), key=lambda n: layout.distance(amounts[n].start)):
        start = amounts[index].start
        is_before = start < layout.title_start
        if teasers[is_before] < _MOST_TEASER_AMOUNTS and (is_before or start >= layout.title_end):
            if layout.section_at(start) == "related" or "card" in (zones := layout.zones_at(start)):
                teasers[is_before] += 1
                continue
            printed = amounts[index].value, layout.flow.text[slice(*layout.flow.line_around(start))]
            repeats[printed] += 1
            if repeats[printed] <= _MOST_REPEATS or len(printed[1]) < _LONGEST_BARE_AMOUNT:
                yield index, zones


def _unsigned_amounts(layout: Layout, locale: Locale, signed: list[Amount]) -> list[Amount]:
    """Numbers near the title that have no sign, but stand alone where a class says "price"."""
    flow = layout.flow
    window = (max(layout.title_start - _UNSIGNED_REACH // 5, 0), layout.title_end + _UNSIGNED_REACH)
    found: list[Amount] = []
    for run in _NUMERIC_RUN.finditer(flow.text, *window):
        start = run.start() + 1
        holders = (each for each in lineage(flow.element_at(start), 2) if flow.length(each) < 40)
        holder = next(filter(is_named_price, holders), None)
        if holder is None or layout.prices_within(holder) or (found and start < found[-1].end):
            continue
        for amount in find_amounts(flow.text[start : flow.span(holder)[1]], locale, bare=True)[:1]:
            end = start + amount.end
            index = bisect_left(signed, end, key=lambda each: each.start)
            if (
                not (index and signed[index - 1].end > start)
                and "%" not in flow.text[end : end + 2]
            ):
                found.append(Amount(amount.value, None, start, end))
    return found


def is_named_price(element: HtmlElement) -> bool:
    return bool(_PRICE_NAME.search(role_names(element).lower()))


def class_labels(element: HtmlElement) -> set[str]:
    """What the class names of an element that holds one amount say about it."""
    names = role_words(element)
    found = {label for label, words in CLASS_LABELS.items() if names & words}
    if "and" in names:  # "price-and-shipping" holds the price
        found.discard("shipping_class")
    if names & _TAX_NAMES:
        found.update(label for label, words in _TAX_LABELS.items() if names & words)
    return found


def _styled_labels(layout: Layout, element: HtmlElement) -> set[str]:
    found = {"struck"} if is_crossed_out(element) else set()
    if is_named_former(element):
        found.add("former_class")
    for holder in lineage(element, 3):
        if layout.flow.length(holder) > LONGEST_BOX:
            break
        found |= layout.sheet_effects(holder) & {"struck"}
        if is_named_price(holder):
            found.add("price_class")
        if holder.tag in _EMPHASIS_TAGS:
            found.add("emphasised")
        if layout.prices_within(holder) <= 1:
            found |= class_labels(holder)
        if (is_chosen := _is_chosen(layout, holder)) is not None:
            found.add("selected" if is_chosen else "unselected")
    return found


def _is_chosen(layout: Layout, element: HtmlElement) -> bool | None:
    """Whether this choice among variants is the selected one; None if it is no such choice."""
    previous = element.getprevious()
    if element.tag == "option":
        if asked := layout.asked_values & set(parent(element).xpath("*[position() < 99]/@value")):
            return element.get("value") in asked
        is_default = previous is None and parent(element).find("*[@selected]") is None
        return is_default or element.get("selected") is not None
    if state := next(filter(None, map(element.get, _CHOICE_STATES)), None):
        return state == "true"
    if element.tag in ("label", "li"):
        is_labelled = previous is not None and previous.get("id", "") == element.get("for")
        field = previous if is_labelled else element.find(".//input")
        if field is not None and field.get("type", "").lower() in ("radio", "checkbox"):
            return field.get("checked") is not None
    siblings = [*islice(element.itersiblings("*", preceding=True), 5)]
    siblings += islice(element.itersiblings("*"), 5)
    if element.tag not in (
        "label",
        "li",
        "button",
        "a",
    ):  # others are choices only among their like
        siblings = [
            each for each in siblings if each.tag == element.tag and layout.prices_within(each)
        ]
        if not siblings:
            return None
    if _is_marked_chosen(layout, element):
        return True
    return False if any(_is_marked_chosen(layout, each) for each in siblings) else None


def _is_marked_chosen(layout: Layout, element: HtmlElement) -> bool:
    link = element[0] if element.tag == "li" and len(element) else element
    return (
        link.get("aria-current", "false") != "false"
        or element.get("data-state") in _CHOSEN_CLASSES | {"on"}
        or not name_words(element).isdisjoint(_CHOSEN_CLASSES)
        or ("?" in (address := link.get("href", "")) and layout.page.url.endswith(address))
    )
