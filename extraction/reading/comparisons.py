"""What the amounts around one amount say about it.

Nearly everything that poses as a price is cheaper than the price: a monthly payment, a member's
price, a used item's, the price before tax. Only a former price is dearer.
"""

import re
from decimal import Decimal

from extraction.flow import Flow
from extraction.reading.mentions import Mention
from extraction.reading.other_amounts import FORMER_PRICES

_USUAL_PRICES = frozenset(["usual_price", "usual_price_class", "former_class"])
_SECOND_HAND = frozenset(["used", "refurbished"])
_TERMS = frozenset(["proviso", "rate", "beside_terms"])
_CHOICES = frozenset(["selected", "unselected"])
_FULL_PRICES = frozenset(["public", "in_full", "new", "chosen"])
_NOT_REDUCTIONS = (
    _SECOND_HAND
    | _TERMS
    | {"without_tax", "unselected", "bid", "near_terms", "qualified", "in_sentence"}
    | {"member_class", "instalment_class", "saving_class", "shipping_class"}
)
_TAX_RATIOS = (Decimal("1.02"), Decimal("1.28"))
_TAX_PERCENTAGES = (10, 15, 19, 20, 21, 22, 23, 24, 25, 27)
_DWARFING_RATIO = 6  # no reduction is so deep, but a monthly payment is so small
_CENT = Decimal("0.01")
_PERCENT_OFF = re.compile(r"(?<![\d.,])(\d\d?)\s?%|%\s?(\d\d?)(?![\d.,])")
_WORDING = re.compile(r"[^\W\d]|\d(?![\d\s]*%)")
_TOUCHING, _BESIDE, _CLOSE, _NEARBY = 30, 60, 120, 250  # characters between two amounts' starts


def compare(flow: Flow, mention: Mention, own: list[Mention], shown: list[Mention]) -> set[str]:
    """`own` are the product's amounts, and `shown` those of them in view that may be its price."""
    value = mention.amount.value
    near = [other for other in shown if _apart(mention, other) < _NEARBY]
    dearer = [other for other in near if other.amount.value > value]
    cheaper = [other for other in near if other.amount.value < value]
    twins = [other for other in own if other.amount.value == value]
    features = _against_cheaper(flow, mention, cheaper, twins) | _against_dearer(mention, dearer)
    signs = features | {
        "dearer_choice": "unselected" in mention.labels
        and any("unselected" in other.labels for other in cheaper),
        "worded_above_cheaper": "qualified" in mention.labels
        and any(
            0 < other.amount.start - mention.amount.start < _BESIDE
            and other.amount.value > value / 5
            and other.labels.isdisjoint(_NOT_REDUCTIONS - {"qualified"})
            for other in cheaper
        ),
        "net_of_shown_tax": _is_net(mention, dearer, twins),
        "follows_former": any(
            other.labels & (FORMER_PRICES | {"former_class"})
            and other.amount.value > value
            and _apart(mention, other) < _BESIDE
            for other in own
        ),
        "second_hand": bool(mention.labels & _SECOND_HAND)
        and any(not other.labels & _SECOND_HAND for other in shown if other.amount.value > value),
    }
    return {name for name, holds in signs.items() if holds}


def is_taxed(net: Decimal, gross: Decimal) -> bool:
    return net * _TAX_RATIOS[0] < gross < net * _TAX_RATIOS[1]


def is_taxed_exactly(net: Decimal, gross: Decimal) -> bool:
    """Whether a common rate of tax leads from the one amount to the other."""
    return any(abs(net * (100 + rate) / 100 - gross) < _CENT for rate in _TAX_PERCENTAGES)


def _apart(one: Mention, other: Mention) -> int:
    return abs(one.amount.start - other.amount.start)


def _between(flow: Flow, one: Mention, other: Mention) -> str:
    return flow.text[
        min(one.amount.end, other.amount.end) : max(one.amount.start, other.amount.start)
    ]


def against_first(flow: Flow, mention: Mention, first: Mention) -> set[str]:
    """The first amount after the title is the likeliest price, unless a reduction follows it."""
    amount = mention.amount
    signs = {
        "first_after_title": mention is first
        or (_reduces(mention, first) and _is_discount(flow, first, mention)),
        "from_after_price": "from" in mention.labels
        and amount.start > first.amount.start
        and first.labels.isdisjoint(_USUAL_PRICES | {"from", "unknown_wording"}),
    }
    return {name for name, holds in signs.items() if holds}


def _reduces(lower: Mention, higher: Mention) -> bool:
    high = higher.amount.value
    return high / 10 < lower.amount.value < high and lower.labels.isdisjoint(_NOT_REDUCTIONS)


def _is_discount(flow: Flow, higher: Mention, lower: Mention) -> bool:
    """Whether a percentage printed beside two amounts is the step from the one to the other."""
    if _apart(higher, lower) > _BESIDE or not higher.labels.isdisjoint(_FULL_PRICES):
        return False
    if "unknown_wording" in lower.labels - higher.labels:  # perhaps on terms
        return False
    start, end = sorted([higher.amount.start, lower.amount.start])
    step = 100 - 100 * lower.amount.value / higher.amount.value
    printed = _PERCENT_OFF.findall(flow.text, max(start - _TOUCHING, 0), end + _TOUCHING)
    return any(abs(int(before or after) - step) < 1 for before, after in printed)


def _against_cheaper(
    flow: Flow, mention: Mention, cheaper: list[Mention], twins: list[Mention]
) -> dict[str, bool]:
    """Signs that the amount is a former price, crossed out by a style sheet that we do not have."""
    reductions = [other for other in cheaper if _reduces(other, mention)]
    if not reductions:
        return {}
    may_be_former = mention.labels.isdisjoint(_FULL_PRICES | {"with_tax", "range_end"})
    return {
        "undercut_usual": not mention.labels.isdisjoint(_USUAL_PRICES),
        "undercut": may_be_former
        and any(
            _apart(mention, other) < _TOUCHING
            and other.amount.value > mention.amount.value / 5
            and other.labels.isdisjoint(("unknown_wording", "from"))
            and (
                other.labels & {"price", "sale"}
                or not _WORDING.search(_between(flow, mention, other))
            )
            for other in reductions
        ),
        "discounted": any(_is_discount(flow, mention, other) for other in reductions),
        "undercut_by_sale": may_be_former
        and "sale" not in mention.labels
        and any(
            "sale" in other.labels and _apart(mention, other) < _BESIDE for other in reductions
        ),
        "struck_elsewhere": any(twin.labels & FORMER_PRICES for twin in twins),
    }


def _against_dearer(mention: Mention, dearer: list[Mention]) -> dict[str, bool]:
    """Signs that the amount is on terms, and that a dearer one is the price without them."""
    said = mention.labels
    current = [each for each in dearer if each.labels.isdisjoint(_USUAL_PRICES | {"in_sentence"})]
    close = [other for other in current if _apart(mention, other) < _CLOSE]
    is_qualified = _is_lesser_alternative(mention, dearer)
    return {
        "cheaper_on_terms": (
            bool(said & _TERMS) and any(not other.labels & _TERMS for other in dearer)
        )
        or ("near_terms" in said and any(_apart(mention, other) > 12 for other in close)),
        "cheaper_than_full": said.isdisjoint(_FULL_PRICES)
        and any(other.labels & _FULL_PRICES for other in close),
        "cheaper_qualified": is_qualified,
        "dwarfed": not said.isdisjoint(("from", "unknown_wording"))
        and not (is_qualified or said & _CHOICES)
        and any(
            other.amount.value > mention.amount.value * _DWARFING_RATIO
            and other.labels.isdisjoint(_CHOICES | {"from"})
            for other in close
        ),
    }


def _is_lesser_alternative(mention: Mention, dearer: list[Mention]) -> bool:
    """Whether an amount under an unknown caption is the cheaper of two ways to buy.

    Of two such captions, a former price would come first. Three or more are a list of variants.
    """
    if "qualified" not in mention.labels or mention.labels & (_CHOICES | {"current_class"}):
        return False
    others = [
        other
        for other in dearer
        if _apart(mention, other) < _CLOSE
        and other.labels.isdisjoint(("former_class", "in_sentence", "unselected"))
    ]
    captioned = [other for other in others if "qualified" in other.labels]
    if len(captioned) < len(others):
        return True
    return len(captioned) == 1 and captioned[0].amount.start > mention.amount.start


def _is_net(mention: Mention, dearer: list[Mention], twins: list[Mention]) -> bool:
    value = mention.amount.value
    taxed = [other for other in dearer if is_taxed(value, other.amount.value)]
    if any("without_tax" in twin.labels for twin in twins):
        return bool(taxed)
    if "with_tax" in mention.labels or any(other.labels & _USUAL_PRICES for other in taxed):
        return False
    is_called_price = not mention.labels.isdisjoint(("price", "current_class"))
    return any(
        not is_called_price or is_taxed_exactly(value, other.amount.value)
        for other in taxed
        if "with_tax" in other.labels
    )
