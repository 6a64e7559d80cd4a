"""Whether the product can be bought, by the page's wording, its buy button and its markup."""

import re
from collections.abc import Iterator

from lxml import etree

from extraction.flow import parent, plain
from extraction.reading.buttons import BuyButton
from extraction.reading.claims import Claim
from extraction.reading.layout import Layout
from extraction.values import Availability, Evidence
from extraction.words import labels, name_words, read_availability

_Vote = tuple[Availability, float, Evidence]

_STOCK_LABELS = frozenset(["in_stock", "out_of_stock", "preorder", "notify", "sold"])
_OTHER_SUBJECTS = frozenset(["instalment", "extra", "used", "member", "pickup"])
_NOT_STATEMENTS = frozenset(["option", "popup", "review", "unspoken", "folded"])
_CHOICE_WORDS = frozenset(["swatch", "size", "sizes", "option", "variant", "store", "pickup"])
_ONE_CHOICE = re.compile(r"\S{1,8}(?: \S{1,3})? [-–(]")  # as in "XL - sold out"
_HAS_CHOICE_OR_SCRIPT = etree.XPath(
    "boolean(//script[@src] | //input[@type='radio'] | //select[option[1] != '1'])"
)
_TALLY = re.compile(r"\n\d{1,6}[kK]?\+?\n")
_CLAIM_WEIGHTS = {"json-ld": 2.0, "microdata": 2.0, "rdfa": 2.0, "opengraph": 1.5, "script": 1.5}
_LONGEST_STATEMENT = 130
_REACH_BEFORE, _REACH_AFTER = 150, 500


def read_stock(
    layout: Layout, claims: list[Claim], button: BuyButton | None, price_position: int | None
) -> tuple[Availability, Evidence] | None:
    worded = list(_worded(layout, button, price_position))
    is_said_out = any(
        each is Availability.OUT_OF_STOCK and weight > 1 for each, weight, _ in worded
    )
    votes = [*_claimed(claims), *worded, *_pressed(layout, button, is_said_out)]
    totals = dict.fromkeys(Availability, 0.0)
    for availability, weight, _ in votes:
        totals[availability] += weight
    if not votes:
        return None
    winner = max(totals, key=lambda availability: totals[availability])
    # A pre-order has a working button and is often marked up as in stock.
    if winner is Availability.IN_STOCK and totals[Availability.PREORDER] >= 2:
        winner = Availability.PREORDER
    evidence = max((vote for vote in votes if vote[0] is winner), key=lambda vote: vote[1])[2]
    confidence = totals[winner] / (sum(totals.values()) + 0.5)
    return winner, Evidence(evidence.source, evidence.text, round(confidence, 2))


def _claimed(claims: list[Claim]) -> Iterator[_Vote]:
    """One vote for each answer: the syntaxes all come from one field in the shop's database."""
    seen = set()
    for claim in claims:
        if (stated := claim.reading.availability) and stated not in seen:
            seen.add(stated)
            weight = _CLAIM_WEIGHTS[claim.source] + (stated is Availability.OUT_OF_STOCK)
            yield stated, weight + claim.is_selected, Evidence(claim.source, stated.value)


def _pressed(layout: Layout, button: BuyButton | None, is_said_out: bool) -> Iterator[_Vote]:
    if button is None or button.is_hidden:
        return
    evidence = Evidence("button", button.caption)
    if stated := read_availability(button.caption):
        yield stated, 2.0, evidence
    elif button.is_enabled:
        yield Availability.IN_STOCK, 1.2, evidence
    elif is_said_out or not _may_enable_later(layout):
        yield Availability.OUT_OF_STOCK, 1.5, evidence


def _may_enable_later(layout: Layout) -> bool:
    """A button is also disabled until a size is chosen, or until the page's scripts have run."""
    return bool(_HAS_CHOICE_OR_SCRIPT(layout.page.root))


def _worded(
    layout: Layout, button: BuyButton | None, price_position: int | None
) -> Iterator[_Vote]:
    """The strongest statement for each answer, near the title, the price or the button."""
    anchors = [
        layout.title_end,
        *filter(None, [price_position, button.position if button else None]),
    ]
    lines = {
        position: line
        for anchor in anchors
        for position, line in layout.lines(anchor - _REACH_BEFORE, anchor + _REACH_AFTER)
    }
    is_buyable = bool(button and button.is_enabled and not button.is_hidden)
    # Beside a disabled button, "expected in March" is bad news too.
    telling = _STOCK_LABELS | ({"later"} if button and not button.is_enabled else set())
    strongest: dict[Availability, _Vote] = {}
    for position, line in lines.items():
        if len(line) > _LONGEST_STATEMENT or labels(line).isdisjoint(telling):
            continue
        shown = _shown_part(layout, position, line)
        if "sold" in labels(shown) and _is_tally(layout, position):
            continue
        is_delayed = "later" in telling and labels(shown) & {"later", "shipping"} == {"later"}
        if stated := read_availability(shown) or (is_delayed and Availability.OUT_OF_STOCK):
            distance = min(abs(position - anchor) for anchor in anchors)
            weight = _weight(layout, position, shown, stated, is_buyable) * (
                1 - distance / (2 * _REACH_AFTER)
            )
            if weight > strongest.get(stated, (stated, 0))[1]:
                strongest[stated] = (stated, weight, Evidence("text", shown))
    yield from strongest.values()


def _is_tally(layout: Layout, position: int) -> bool:
    """Whether a bare number stands over or under this line, as in a count of items sold."""
    start, end = layout.flow.line_around(position)
    return bool(_TALLY.search(layout.flow.text, max(start - 10, 0), end + 10))


def _shown_part(layout: Layout, position: int, line: str) -> str:
    runs = []
    for run in line.replace("\x1e", "\x1f").split("\x1f"):
        zones = layout.zones_at(position)
        is_title = layout.title_start <= position < layout.title_end
        if layout.is_own(position) and not zones & _NOT_STATEMENTS and not is_title:
            runs.append(run)
        position += len(run) + 1
    return plain(" ".join(runs))


def _weight(
    layout: Layout, position: int, statement: str, stated: Availability, is_buyable: bool
) -> float:
    found = labels(statement)
    element = layout.flow.element_at(position)
    holders = [element, parent(element)]
    is_choice = any(each.tag == "label" or name_words(each) & _CHOICE_WORDS for each in holders)
    is_choice |= is_buyable and element.tag == "li" and bool(_ONE_CHOICE.match(statement))
    last = layout.flow.element_at(layout.flow.line_around(position)[1] - 1)
    is_badge = "badge" in name_words(last) or "sold" in found or layout.prices_within(element) > 0
    weight = 2.6 if stated is not Availability.IN_STOCK else 2.0
    if "notify" in found and "out_of_stock" not in found:  # only an invitation to be notified
        weight = 1.1
    elif is_choice or found & _OTHER_SUBJECTS or {"shipping", "out_of_stock"} <= found:
        weight = 0.7
    elif stated is Availability.OUT_OF_STOCK and is_buyable and (is_badge or len(statement) > 30):
        # Beside a working button, a badge is hidden by a style sheet, and a sentence is off topic.
        weight = 1.0
    elif len(statement) > 60:
        weight *= 0.7
    return weight
