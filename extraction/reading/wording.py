"""What the words around an amount say it is: a former price, a monthly rate, a fee and so on."""

import re

from extraction.flow import Flow, parent
from extraction.money import Amount
from extraction.words import exact_labels, labels
from extraction.words.styling import lineage

LONGEST_BOX = 110

# Most labels stand before their amount. These usually follow it.
_TRAILING = frozenset(["instalment", "unit_price", "without_tax", "with_tax", "member", "public"])
_LEADING = frozenset(
    ["old_price", "usual_price", "price", "from", "threshold", "saving", "shipping", "extra"]
) | {"free_shipping", "used", "refurbished", "new", "bid"}
_TERMS = frozenset(["instalment", "unit_price", "member"])
_CLAUSE_BREAK = re.compile(
    r"[(),;|·•]|\s[-–—]\s|\.\s(?=[A-ZÀ-Þ][a-zà-ÿ]{3})|\s(?:or|ou|oder|o|lub|zzgl\.?(?=\s?$))\s?(?!\w)"
)
# Unit prices are for round quantities: "/ 100 g" is one, and "/ 750 ml" is the bottle's price.
_PER_QUANTITY = re.compile(r"[(*\s]{0,3}(/|[^\W\d]{2,3}\s)\s?(?:1[.,]?0{0,3})?\s?([^\W\d]+)")
_QUANTITY_EQUALS = re.compile(r"(?<![\d.,])10{0,3}\s?([^\W\d]{1,6})\s?[=:]$")
_QUANTITY_TIER = re.compile(r"(?<![\d.,])(?:[2-9]|\d{2,4})\s?\+|\d\s?-\s?\d+$")
_TIMES_BEFORE = re.compile(r"\d\s?[x×](?:\s[a-z]{2})?$")
_TIMES_AFTER = re.compile(r"\s?[x×]\s?\d")
_RANGE_DASH = re.compile(r"\s?(?:[-–—~]|to|bis|à|a|tot|do|hasta|até)\s?")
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
    found |= _tail_labels(tail) - (_LEADING if shares_tail else set())
    if _has_words(head + tail) and not found:
        found.add("unknown_wording")
    return found - {"member", "proviso"} if "public" in found else found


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
            if top is not row and len(top) == len(row) and top[row.index(cell)].tag == "th":
                return _head_labels(flow.text_of(top[row.index(cell)], _LONGEST_LABEL))
    return set()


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


def _labels_above(flow: Flow, line_start: int, previous_end: int, box_start: int) -> set[str]:
    """What the line before an amount that stands alone says, as far as it is about the amount."""
    start = flow.line_around(max(line_start - 1, 0))[0]
    above = flow.text[start:line_start].strip()
    if start < previous_end or not 0 < len(above) <= _LONGEST_LABEL:
        return set()
    tag = flow.element_at(start).tag
    found = set() if tag == "h1" else _head_labels(above)
    is_boxed, is_phrase = start >= box_start, bool(exact_labels(above))
    if above.endswith(":") or tag in ("th", "dt") or (is_boxed and (is_phrase or tag == "td")):
        return found - {"free_shipping"}
    if is_phrase and found & {"old_price", "usual_price", "price", "from"}:
        return found
    follows_amount = previous_end and start - previous_end < 3 and not is_boxed
    if is_boxed and found & {"used", "refurbished", "without_tax", "with_tax"}:
        return found & {"used", "refurbished", "without_tax", "with_tax"}
    doubtful = _TERMS | {"old_price", "saving", "shipping", "extra"} if is_boxed else _TERMS
    return {"beside_terms"} if found & doubtful and not follows_amount else set()


def _labels_below(flow: Flow, line_end: int, next_start: int, box_end: int) -> set[str]:
    end = flow.line_around(min(line_end + 1, len(flow.text)))[1]
    below = flow.text[line_end:end].strip()
    if end > next_start or not 0 < len(below) <= _LONGEST_LABEL or below.endswith(":"):
        return set()
    found = _tail_labels(below) & _TRAILING
    continues = below[0].islower() or below[0] == "/"
    if continues or (line_end < box_end and (exact_labels(below) or not found & _TERMS)):
        return found
    return {"beside_terms"} if found & _TERMS and line_end < box_end else set()


def _head_labels(head: str) -> set[str]:
    words = head.split()[-7:]
    if not words:
        return set()
    clause, closing = " ".join(words), labels(" ".join(words[-3:]))
    found = set(labels(clause)) & (_LEADING | _TRAILING)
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
    if _TIMES_BEFORE.search(clause):
        found.add("instalment")
    quantity = _QUANTITY_EQUALS.search(clause)
    if {"per", "unit"} <= closing or (quantity and "unit" in exact_labels(quantity[1])):
        found.add("unit_price")
    return found


def _tail_labels(tail: str) -> set[str]:
    words = tail.split()[:7]
    if not words:
        return set()
    clause = _CLAUSE_BREAK.split(" ".join(words).lstrip("(-–— "))[0]
    found = set(labels(clause)) & (_TRAILING | {"used", "refurbished"})
    if "%" in clause and not found and "saving" in labels(clause):
        found.add("reduced")
    opening = clause.split()
    adjacent = exact_labels(clause).union(*(exact_labels(" ".join(opening[:n])) for n in (1, 2)))
    if not words[0].startswith(("+", "(")):
        found |= adjacent & {"old_price", "usual_price", "shipping", "extra"}
        if "%" not in clause:
            found |= adjacent & {"saving", "threshold"}
        if not labels(clause) & {"with_tax", "free_shipping", "shipping"}:
            found |= labels(" ".join(opening[:2])) & {"proviso"}
    if _TIMES_AFTER.match(tail):
        found.add("instalment")
    rate = _PER_QUANTITY.match(" ".join(words))
    if rate and "per" in exact_labels(rate[1]):
        found.add("unit_price" if "unit" in exact_labels(rate[2]) else "rate")
    return found
