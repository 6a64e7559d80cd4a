"""The amounts that a page shows, each with what the words and styling around it say it is."""

import re
from dataclasses import dataclass
from itertools import islice

from lxml.html import HtmlElement

from extraction.flow import Flow, plain
from extraction.money import Amount, Locale, find_amounts
from extraction.reading.layout import Layout, Zones
from extraction.words import exact_labels, labels, name_words
from extraction.words.styling import is_crossed_out, is_named_former

_LEADING = frozenset(
    ["old_price", "usual_price", "price", "from", "threshold", "saving", "shipping", "extra"]
) | {"free_shipping", "used", "refurbished", "new", "bid"}
_TRAILING = frozenset(["instalment", "unit_price", "without_tax", "with_tax", "member", "public"])
_CLASS_LABELS = {
    "saving": {"save", "saving", "savings", "saved"},
    "instalment": {"monthly", "installment", "installments", "instalment", "finance", "financing"},
    "unit_price": {"unit", "ppu", "unitprice"},
    "member": {"member", "members", "club", "loyalty", "subscription"},
    "shipping": {"shipping", "delivery"},
    "usual_price": {"regular", "original", "compare", "list", "retail", "before", "standard"},
    "current": {"sale", "special", "current", "final", "now", "actual", "new", "main", "our"},
}
_PRICE_NAME = re.compile(r"pri[cxjs]|preis|pre[cz]|cena|amount|money|cost")
_CLAUSE_BREAK = re.compile(
    r"[(),;|·•]|\s[-–—]\s|\.\s(?=[A-ZÀ-Þ][a-zà-ÿ]{3})|\s(?:or|ou|oder|o|lub)\s"
)
_PER_QUANTITY = re.compile(r"\W{0,2}?\s?(/|[^\W\d]{2,3}\s)\s?[\d.,]{0,6}\s?([^\W\d]+)")
_QUANTITY_EQUALS = re.compile(r"\d\s?([^\W\d]{1,6})\s?[=:]\s?$")
_TIMES = re.compile(r"\d\s?[x×]\s?(?:de\s|of\s)?$")
_RANGE_DASH = re.compile(r"\s?(?:[-–—~]|to|bis|à|a|tot|do)\s?")
_LONGEST_LABEL = 45
_LONGEST_BOX = 110
_MOST_MENTIONS = 60


@dataclass(slots=True)
class Mention:
    amount: Amount
    element: HtmlElement
    zones: Zones
    labels: set[str]
    line: str  # as printed


def price_named(element: HtmlElement) -> bool:
    return bool(_PRICE_NAME.search(f"{element.get('class')} {element.get('id')}"[:300].lower()))


def find_mentions(layout: Layout, amounts: list[Amount]) -> list[Mention]:
    """The amounts nearest the title that are not in another product's teaser, in page order."""
    flow = layout.flow
    nearest = sorted(range(len(amounts)), key=lambda index: layout.distance(amounts[index].start))
    nearest = [n for n in nearest if not layout.title_start <= amounts[n].start < layout.title_end]
    placed = ((index, layout.zones_at(amounts[index].start)) for index in nearest[:500])
    own = ((index, zones) for index, zones in placed if "card" not in zones)
    mentions = []
    for index, zones in sorted(islice(own, _MOST_MENTIONS)):
        amount = amounts[index]
        element = flow.element_at(amount.start)
        found = _worded_labels(flow, amounts, index) | _styled_labels(layout, element, amount)
        line = plain(flow.text[slice(*flow.line_around(amount.start))])
        mentions.append(Mention(amount, element, zones, found, line))
    return mentions


def unsigned_amounts(layout: Layout, locale: Locale) -> list[Amount]:
    """Numbers near the title that have no sign, where a class or a label calls them a price."""
    start = max(layout.title_start - 300, 0)
    window = layout.flow.text[start : layout.title_end + 1_500]
    found = []
    for amount in find_amounts(window, locale, bare=True):
        position, end = start + amount.start, start + amount.end
        if amount.sign:
            continue
        element = layout.flow.element_at(position)
        spare = layout.flow.length(element) - (end - position)
        if spare < 6 and "%" not in window[amount.end : amount.end + 2]:
            holders = [element, *islice(element.iterancestors(), 2)]
            if any(price_named(each) and layout.flow.length(each) < 40 for each in holders):
                found.append(Amount(amount.value, None, position, end))
    return found


def _styled_labels(layout: Layout, element: HtmlElement, amount: Amount) -> set[str]:
    found = {"struck"} if is_crossed_out(element) else set()
    if is_named_former(element):
        found.add("former_class")
    for holder in [element, *islice(element.iterancestors(), 3)]:
        if layout.flow.length(holder) > _LONGEST_BOX:
            break
        found |= layout.sheet_effects(holder) - {"hidden"}
        if price_named(holder):
            found.add("price_class")
        if holder.tag in ("h1", "h2", "h3", "b", "strong", "ins"):
            found.add("emphasised")
        if holder.tag == "option":
            is_first = (
                holder.getprevious() is None and holder.getparent().find("*[@selected]") is None
            )
            found.add(
                "selected" if is_first or holder.get("selected") is not None else "unselected"
            )
        if layout.prices_within(holder) <= 1:
            names = name_words(holder)
            found.update(
                f"{label}_class" for label, words in _CLASS_LABELS.items() if names & words
            )
            if holder.tag in ("label", "li") and (radio := holder.find(".//input")) is not None:
                found.add("unselected" if radio.get("checked") is None else "selected")
    if layout.flow.text[max(amount.start - 1, 0) : amount.start] in ("-", "−", "+"):
        found.add("adjustment")
    return found


def _worded_labels(flow: Flow, amounts: list[Amount], index: int) -> set[str]:
    amount = amounts[index]
    line_start, line_end = flow.line_around(amount.start)[0], flow.line_around(amount.end)[1]
    previous_end = amounts[index - 1].end if index else 0
    next_start = amounts[index + 1].start if index + 1 < len(amounts) else len(flow.text) + 1
    box_start, box_end = _box(flow, amount, previous_end, next_start)
    head = flow.text[max(line_start, previous_end) : amount.start]
    tail = flow.text[amount.end : min(line_end, next_start)]
    found: set[str] = set()
    if index and previous_end > line_start and _RANGE_DASH.fullmatch(head):
        if amounts[index - 1].value < amount.value:
            return {"range_end"}
    if next_start < line_end and _RANGE_DASH.fullmatch(tail):
        found |= {"range_start"} if amounts[index + 1].value > amount.value else set()
    shares_head, shares_tail = previous_end > line_start, next_start < line_end
    if shares_head:
        head, shares_head = _own_head(head, flow.text[box_start : amount.start])
    elif not _has_words(head):
        head = _label_above(flow, line_start, previous_end, box_start) + head
    if shares_tail:
        tail, shares_tail = _own_tail(tail, flow.text[amount.end : box_end])
    elif not _has_words(tail) and line_end < box_end:
        below = flow.text[line_end : flow.line_around(line_end + 1)[1]]
        found |= (labels(below) & _TRAILING) if len(below) < _LONGEST_LABEL else set()
    found |= _head_labels(head) - (_TRAILING if shares_head else set())
    found |= _tail_labels(tail) - (_LEADING if shares_tail else set())
    return found - {"member"} if "public" in found else found


def _box(flow: Flow, amount: Amount, previous_end: int, next_start: int) -> tuple[int, int]:
    """The bounds of the largest small element that holds this amount and no other."""
    bounds = (amount.start, amount.end)
    element = flow.element_at(amount.start)
    for holder in [element, *islice(element.iterancestors(), 5)]:
        start, end = flow.span(holder)
        if start < previous_end or end > next_start or end - start > _LONGEST_BOX:
            break
        bounds = (min(start, amount.start), max(end, amount.end))
    return bounds


def _has_words(text: str) -> bool:
    return any(map(str.isalpha, text))


def _own_head(between: str, boxed: str) -> tuple[str, bool]:
    """This amount's part of the text since the previous one, and whether that is in doubt."""
    if _has_words(boxed):
        return boxed, False
    clauses = _CLAUSE_BREAK.split(between)
    return clauses[-1], len(clauses) == 1 and not between.rstrip().endswith(":")


def _own_tail(between: str, boxed: str) -> tuple[str, bool]:
    if _has_words(boxed):
        return boxed, False
    clauses = _CLAUSE_BREAK.split(between)
    if len(clauses) == 1 and between.rstrip().endswith(":"):
        return "", False
    return clauses[0] if _has_words(clauses[0]) or len(clauses) < 3 else clauses[1], True


def _label_above(flow: Flow, line_start: int, previous_end: int, box_start: int) -> str:
    """The line before an amount that stands alone, if it is that amount's label."""
    start = flow.line_around(max(line_start - 1, 0))[0]
    above = flow.text[start:line_start]
    if start < previous_end or len(above) > _LONGEST_LABEL:
        return ""
    element = flow.element_at(start)
    if element.tag == "h1":
        return ""
    is_label = above.rstrip().endswith(":") or element.tag in ("th", "dt")
    is_named = exact_labels(above) & {"old_price", "usual_price", "price", "from"}
    is_boxed = start >= box_start and not labels(above) & {"free_shipping", "new"}
    return above if is_label or is_named or is_boxed else ""


def _head_labels(head: str) -> set[str]:
    words = " ".join(head.split()[-7:])
    found = set(labels(words)) & (_LEADING | _TRAILING)
    if "%" in words and not words.endswith("("):
        found.discard("saving")
    # Short words such as "from" and "was" say something only directly before the amount.
    found -= {"from", "threshold"} - labels(" ".join(words.split()[-3:]))
    if _TIMES.search(words):
        found.add("instalment")
    if (quantity := _QUANTITY_EQUALS.search(words)) and "unit" in exact_labels(quantity[1]):
        found.add("unit_price")
    last_words = words.split()[-3:]
    if {"per", "unit"} <= labels(" ".join(last_words)):
        found.add("unit_price")
    return found


def _tail_labels(tail: str) -> set[str]:
    words = tail.split()
    clause = _CLAUSE_BREAK.split(" ".join(words[:7]).lstrip("(-–— "))[0]
    found = set(labels(clause)) & _TRAILING
    adjacent = exact_labels(clause) | exact_labels(" ".join(words[:1]))
    if not tail.lstrip().startswith(("+", "(")):
        found |= adjacent & {"old_price", "usual_price", "shipping", "used", "refurbished", "extra"}
        if "%" not in clause:
            found |= adjacent & {"saving", "threshold"}
    rate = _PER_QUANTITY.match(" ".join(words[:4]))
    if rate and "per" in exact_labels(rate[1]) and "unit" in exact_labels(rate[2]):
        found.add("unit_price")
    return found
