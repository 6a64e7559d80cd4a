"""What the words around an amount say it is: a former price, a monthly rate, a fee and so on."""

import re

from lxml.html import HtmlElement

from extraction.flow import SPACED_TAG_EDGE, TAG_EDGE, Flow, parent
from extraction.money import Amount
from extraction.reading.captions import stacked_caption
from extraction.reading.multi_buy import quantity_labels
from extraction.words import exact_labels, labels
from extraction.words.styling import lineage
from extraction.words.vocabulary import unlisted_words

LONGEST_BOX = 110

# Most labels stand before their amount. These usually follow it.
_TRAILING = frozenset(
    ["instalment", "unit_price", "without_tax", "with_tax", "member", "public", "in_full"]
)
_LEADING = frozenset(
    ["old_price", "usual_price", "price", "from", "threshold", "saving", "shipping", "extra"]
) | {"free_shipping", "used", "refurbished", "new", "bid", "sale", "chosen", "retail"}
_TERMS = frozenset(["instalment", "unit_price", "member"])
_CONDITIONS = frozenset(["used", "refurbished", "new"])
# A caption with one of these tells of a saving, a variant or something beside the price.
_HARMLESS = frozenset(["saving", "size", "with_tax", "public", "in_full", "in_stock", "buy"]) | {
    "shipping",
    "free_shipping",
    "shipping_apart",
    "reviews",
}
_PERCENTAGE = re.compile(r"\(?\b\d{1,2}(?:[.,]\d\d?)?\s?%\)?")
_SPELLED_PERCENT = re.compile(
    r"(?<=\d) (?:per ?cent[o]?|prozent|procent|por ?cie?nto|pour ?cent)\b", re.IGNORECASE
)
_CLAUSE_BREAK = re.compile(
    r"[(),;|·•]|\s[-–—]\s|\.\s(?=[A-ZÀ-Þ][a-zà-ÿ]{3})|\s(?:or|ou|oder|o|lub|zzgl\.?(?=\s?$))\s?(?!\w)"
)
# Unit prices are for round quantities: "/ 100 g" is one, and "/ 750 ml" is the bottle's price.
_PER_QUANTITY = re.compile(r"[(*\s]{0,3}(/|[^\W\d]{2,3}\s)\s?(?:1[.,]?0{0,3})?\s?([^\W\d]+)")
_QUANTITY_EQUALS = re.compile(r"(?<![\d.,])10{0,3}\s?([^\W\d]{1,6})\s?[=:]$")
_UNIT_CAPTION = re.compile(r"[^\W\d]{2,9}(?:[- ][^\W\d]{4,6}:?|:)")  # "kg price", "Kilo:"
_QUANTITY_TIER = re.compile(r"(?<![\d.,])(?:[2-9]|\d{2,4})\s?(?:\+|[-–]\s?\d+$)")
_TIMES_BEFORE = re.compile(r"\d\s?[x×](?:\s[a-z]{2})?$")
_TIMES_AFTER = re.compile(r"\s?[x×]\s?\d")
_RANGE_DASH = re.compile(r"\s?(?:[-–—~]|to|bis|à|a|tot|do|hasta|até|t/m|through)\s?")
_EDGE = re.compile(f"[{TAG_EDGE}{SPACED_TAG_EDGE}]")
_LONGEST_LABEL = 45
_MOST_COLUMNS = 8


def worded_labels(flow: Flow, amounts: list[Amount], index: int) -> set[str]:
    """The names of the word lists that apply to one of a page's amounts."""
    amount = amounts[index]
    line_start, line_end = flow.line_around(amount.start)[0], flow.line_around(amount.end)[1]
    previous_end = amounts[index - 1].end if index else 0
    next_start = amounts[index + 1].start if index + 1 < len(amounts) else len(flow.text) + 1
    box_start, box_end = _box(flow, amount, previous_end, next_start)
    head = flow.text[max(line_start, previous_end) : amount.start]
    tail = flow.text[amount.end : min(line_end, next_start)]
    shares_head, shares_tail = previous_end > line_start, next_start < line_end
    if shares_head and _RANGE_DASH.fullmatch(head) and amounts[index - 1].value < amount.value:
        return {"range_end"}
    if shares_tail and _RANGE_DASH.fullmatch(tail) and amounts[index + 1].value > amount.value:
        return (_head_labels(head) - {"usual_price"}) | {"range_start"}
    is_alone = not (shares_head or shares_tail or _has_words(head + tail))
    if is_alone and (caption := stacked_caption(flow, amounts, index)):
        return _unless_public(_head_labels(caption))
    found: set[str] = set()
    if shares_head:
        head, shares_head = _own_head(head, flow.text[box_start : amount.start])
    elif not _has_words(head):
        found |= _labels_above(flow, line_start, previous_end, box_start)
    if shares_tail:
        tail, shares_tail = _own_tail(tail, flow.text[amount.end : box_end])
    elif not _has_words(tail):
        found |= _labels_below(flow, line_end, next_start, box_end)
    found |= _column_labels(flow, amount)
    found |= _head_labels(head) - (_TRAILING if shares_head else set())
    found |= _following_labels(tail, shares_tail, is_sale="sale" in found)
    following = "" if shares_tail else _CLAUSE_BREAK.split(tail.lstrip("( \x1e\x1f"))[0]
    found |= quantity_labels("" if shares_head else head, following)
    found |= {"threshold"} if _is_threshold(flow, amount, head, tail) else set()
    if _has_words(head + tail) and not found:
        found.add("unknown_wording")
    if _is_sentence(head, tail):
        found.add("in_sentence")
    elif _is_qualified(
        flow.text[box_start : amount.start] or head, flow.text[amount.end : box_end] or tail
    ):
        found.add("qualified")
    if "qualified" in found:
        found.discard("sale")
    return _unless_public(found)


def _following_labels(tail: str, is_shared: bool, is_sale: bool) -> set[str]:
    found = _tail_labels(tail) - (_LEADING if is_shared else set())
    if "off" in found:  # unlike "save", it belongs to the amount before it
        found.add("saving")
    # Themes print the caption "Unit price" even where they have no such amount.
    return found - {"unit_price"} if is_sale and "unit_price" in labels(tail) else found


def _unless_public(found: set[str]) -> set[str]:
    return found - {"member", "proviso"} if "public" in found else found


def _is_threshold(flow: Flow, amount: Amount, head: str, tail: str) -> bool:
    """Whether one sentence tells what orders from a round sum get: "Orders $35+ ship free"."""
    if amount.value % 1 or not (_has_words(head) or _has_words(tail)):
        return False
    before, after = _own_words(flow, amount, head, tail)
    is_bound = tail.startswith("+") or "upward" in labels(after) or "from" in labels(before)
    if "orders" in labels(before):
        return is_bound or "free_shipping" in labels(after)
    return is_bound and "free_shipping" in labels(before) | labels(after)


def _own_words(flow: Flow, amount: Amount, head: str, tail: str) -> tuple[str, str]:
    """The words on each side that are of one text with the amount, and no badge beside it."""
    before, after = _EDGE.split(head.rstrip())[-1], _EDGE.split(tail.lstrip("+").lstrip())[0]
    holder = flow.element_at(amount.start)
    first = flow.element_at(amount.start - len(head) + head.rfind(before))
    last = flow.element_at(amount.end + tail.find(after))
    if first is last or last is holder:
        return before, _CLAUSE_BREAK.split(after)[0]
    return before if first is holder else "", ""


def _is_sentence(head: str, tail: str) -> bool:
    """Whether the amount stands in running text, rather than under a caption."""
    if TAG_EDGE in head[-1:] + tail[:1] or SPACED_TAG_EDGE in head[-1:] + tail[:1]:
        return False
    return _has_words(head) and len(tail.split()) > 3 and len(unlisted_words(tail)) > 1


def _is_qualified(before: str, after: str) -> bool:
    """Whether a caption adds something that we have no word for, as "Gold price" does."""
    caption = _PERCENTAGE.sub(" ", f"{before} {after}")
    said = labels(caption)
    if not said.isdisjoint(_HARMLESS) or any(map(str.isdigit, caption)):
        return False
    is_for_all = "between" in said or ("sale" in said and "proviso" not in said)
    return not is_for_all and any(map(str.isalpha, unlisted_words(caption)))


def _box(flow: Flow, amount: Amount, previous_end: int, next_start: int) -> tuple[int, int]:
    """The bounds of the largest small element that holds this amount and no other."""
    bounds = (amount.start, amount.end)
    for holder in lineage(flow.element_at(amount.start), 5):
        start, end = flow.span(holder)
        if start < previous_end or end > next_start or end - start > LONGEST_BOX:
            break
        if holder.find("h1") is not None:
            break
        bounds = (min(start, amount.start), max(end, amount.end))
    return bounds


def _column_labels(flow: Flow, amount: Amount) -> set[str]:
    """What the heading of a table's column says about an amount in it."""
    for cell in lineage(flow.element_at(amount.start), 2):
        if cell.tag == "td" and 1 < len(row := parent(cell)) < _MOST_COLUMNS:
            top = next(next(row.iterancestors("table"), row).iter("tr"), row)
            if top is not row and len(top) == len(row) and _is_header(flow, top):
                return _head_labels(flow.text_of(top[row.index(cell)], _LONGEST_LABEL))
    return set()


def _is_header(flow: Flow, row: HtmlElement) -> bool:
    printed = flow.text_of(row, 4 * _LONGEST_LABEL)
    return row[-1].tag == "th" or (len(parent(row)) < 3 and not re.search(r"[\d:]", printed))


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
    if _has_words(clauses[0]):
        return clauses[0], len(clauses) == 1
    return clauses[0] if len(clauses) < 3 else clauses[1], True


def _labels_above(flow: Flow, line_start: int, previous_end: int, box_start: int) -> set[str]:
    """What the line before an amount that stands alone says, as far as it is about the amount."""
    start = flow.line_around(max(line_start - 1, 0))[0]
    above = flow.text[start:line_start].strip()
    if start < previous_end or not 0 < len(above) <= _LONGEST_LABEL:
        return set()
    tag = (element := flow.element_at(start)).tag
    if tag == "th" and element.getnext() is None and len(parent(element)) > 1:  # another column's
        return set()
    found = set() if tag == "h1" else _head_labels(above)
    is_boxed, is_phrase = start >= box_start, bool(exact_labels(above))
    if above.endswith(":") or tag in ("th", "dt") or (is_boxed and (is_phrase or tag == "td")):
        return found - {"free_shipping"}
    if tag == "td" and _QUANTITY_TIER.search(above):
        return {"proviso"}
    if is_phrase and found & {"old_price", "usual_price", "price", "from"}:
        return found
    follows_amount = previous_end and start - previous_end < 3 and not is_boxed
    if is_boxed and found & {"used", "refurbished", "without_tax", "with_tax"}:
        return found & {"used", "refurbished", "without_tax", "with_tax"}
    doubtful = _TERMS | {"old_price", "saving", "shipping", "extra"} if is_boxed else _TERMS
    if not (found & doubtful):
        return set()
    return {"near_terms"} if follows_amount else {"beside_terms"}


def _labels_below(flow: Flow, line_end: int, next_start: int, box_end: int) -> set[str]:
    end = flow.line_around(min(line_end + 1, len(flow.text)))[1]
    below = flow.text[line_end:end].strip()
    if end > next_start or not 0 < len(below) <= 2 * _LONGEST_LABEL or below.endswith(":"):
        return set()
    found = _tail_labels(below) & (_TRAILING | _CONDITIONS | {"proviso"})
    is_boxed, continues = line_end < box_end, below[0].islower() or below[0] == "/"
    if len(below) <= _LONGEST_LABEL:
        if continues or (is_boxed and (exact_labels(below) or not found & _TERMS)):
            return found - (set() if exact_labels(below) else _CONDITIONS)
        if is_boxed:
            return {"beside_terms"}
    # The line may as well be about the next amount, or about none.
    doubtful = _TERMS | {"used", "refurbished", "without_tax"}
    is_doubtful = labels(below) & doubtful or "unit_price" in _head_labels(below)
    return {"near_terms"} if is_doubtful else set()


def _said(clause: str) -> frozenset[str]:
    """The clause's labels, read past a rate as in "incl. 21% VAT"."""
    if "%" not in clause:
        return labels(clause)
    return labels(clause) | (labels(_PERCENTAGE.sub(" ", clause)) & {"with_tax", "without_tax"})


def _head_labels(head: str) -> set[str]:
    words = head.replace(" :", ":").split()[-7:]
    if not words:
        return set()
    clause, closing = " ".join(words), labels(" ".join(words[-3:]))
    found = set(_said(clause)) & (_LEADING | _TRAILING)
    if "%" in clause and not clause.endswith("("):
        found.discard("saving")
    if "price" in exact_labels(words[0]) and "proviso" in labels(clause):  # "price with ..."
        found = (found - {"saving", "shipping", "free_shipping"}) | {"proviso"}
    if _QUANTITY_TIER.search(clause):
        found.add("proviso")
    # Short words such as "from" say something only directly before the amount.
    found -= {"from", "threshold"} - closing
    if "was_or_from" in exact_labels(clause):
        found.add("usual_price")
    if "sale" in found or "now_or_for" in exact_labels(clause):
        found |= {"sale", "price"}
    if _TIMES_BEFORE.search(clause):
        found.add("instalment")
    quantity = _QUANTITY_EQUALS.search(clause)
    is_named_unit = "unit" in closing and (
        "per" in closing or (_UNIT_CAPTION.fullmatch(clause) and not unlisted_words(clause))
    )
    if is_named_unit or (quantity and "unit" in exact_labels(quantity[1])):
        found.add("unit_price")
    elif len(words) > 2 and "price" in found and "per" in exact_labels(words[-2]):
        found.add("rate")
    if "tax" in exact_labels(_PERCENTAGE.sub("", clause)):
        found.add("extra")
    return found


def _tail_labels(tail: str) -> set[str]:
    words = _SPELLED_PERCENT.sub("%", tail).split()[:7]
    if not words:
        return set()
    clause = _CLAUSE_BREAK.split(" ".join(words).lstrip("(-–— "))[0]
    found = set(_said(clause)) & (_TRAILING | _CONDITIONS)
    if "%" in clause and not found and "saving" in labels(clause):
        found.add("reduced")
    opening = clause.split()
    adjacent = exact_labels(clause).union(*(exact_labels(" ".join(opening[:n])) for n in (1, 2)))
    if not words[0].startswith(("+", "(")):
        found |= adjacent & {"old_price", "usual_price", "retail", "shipping", "extra"}
        if "%" not in clause:
            found |= adjacent & {"saving", "off", "threshold"}
        if (
            not labels(clause) & {"with_tax", "free_shipping", "shipping"}
            and "reduced" not in found
        ):
            found |= labels(" ".join(opening[:2])) & {"proviso"}
    if _TIMES_AFTER.match(tail):
        found.add("instalment")
    rate = _PER_QUANTITY.match(" ".join(words))
    if rate and "per" in exact_labels(rate[1]) and "in_full" not in found:
        found.add("unit_price" if "unit" in exact_labels(rate[2]) else "rate")
    return found
