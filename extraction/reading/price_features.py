"""Each candidate for the price, described by general features that the weights then score."""

import math
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal

from extraction.reading.buttons import BuyButton
from extraction.reading.claims import Claim
from extraction.reading.layout import ELSEWHERE, Layout
from extraction.reading.mentions import Mention
from extraction.reading.scripts import script_prices

Features = dict[str, float]

# Labels that say an amount is something other than the price.
OTHER_AMOUNTS = frozenset(
    ["struck", "old_price", "saving", "instalment", "unit_price", "member", "shipping"]
) | {"free_shipping", "threshold", "extra", "range_end", "adjustment"}
FORMER_PRICES = frozenset(["struck", "old_price"])
_USUAL_PRICES = frozenset(["usual_price", "usual_price_class", "former_class"])
_SECOND_HAND = frozenset(["used", "refurbished"])
_TERMS = frozenset(["proviso", "rate", "beside_terms"])
_NOT_REDUCTIONS = (
    _SECOND_HAND
    | _TERMS
    | {
        *("without_tax", "unselected", "bid"),
        *("member_class", "instalment_class", "saving_class", "shipping_class"),
    }
)
_TAX_RATIOS = (Decimal("1.02"), Decimal("1.28"))
_BESIDE = 60  # characters between two amounts that are read together
_NEARBY = 250


@dataclass(slots=True)
class Candidate:
    amount: Decimal
    features: Features
    mention: Mention | None = None  # None for a price that only the markup states
    claim: Claim | None = None


def price_candidates(
    layout: Layout, mentions: list[Mention], claims: list[Claim], button: BuyButton | None
) -> list[Candidate]:
    mentions = [mention for mention in mentions if mention.amount.value]
    own = [mention for mention in mentions if mention.zones.isdisjoint(ELSEWHERE)]
    plain = [mention for mention in own if mention.labels.isdisjoint(OTHER_AMOUNTS)]
    shown = [mention for mention in plain if "hidden" not in mention.zones]
    first = next((each for each in shown if each.amount.start >= layout.title_start), None)
    repeats = Counter(mention.amount.value for mention in plain)
    in_scripts = script_prices(layout.page) if mentions or claims else set()
    is_on_request = first is not None and layout.says_after_title(
        "on_request", min(first.amount.start - layout.title_end - 1, _NEARBY)
    )
    candidates = []
    for mention in mentions:
        value = mention.amount.value
        features = dict.fromkeys([*mention.zones, *mention.labels, "shown"], 1.0)
        features |= _placement(layout, mention, button) | _comparison(mention, own, shown)
        features |= _agreement(value, claims)
        features["first_after_title"] = mention is first
        features["converted"] = (
            bool(first and mention.amount.sign and first.amount.sign)
            and mention.amount.currency != (first or mention).amount.currency
        )
        features["repeated"] = repeats[value] > 1
        features["in_scripts"] = value in in_scripts
        features["despite_on_request"] = is_on_request
        candidates.append(Candidate(value, features, mention))
    seen = {mention.amount.value for mention in own if "hidden" not in mention.zones}
    for claim in claims:
        if (price := claim.reading.price) and price not in seen:
            features = _agreement(price, claims) | {"unshown": 1.0}
            features["in_scripts"] = price in in_scripts
            candidates.append(Candidate(price, features, claim=claim))
    return candidates


def _closeness(characters: int) -> float:
    """1 when touching, about a half at 300 characters, 0 from 10,000."""
    return max(1 - math.log1p(characters / 10) / math.log(1001), 0.0)


def _placement(layout: Layout, mention: Mention, button: BuyButton | None) -> Features:
    start = mention.amount.start
    spare = len(mention.line) - (mention.amount.end - start)
    return {
        "near_title": _closeness(layout.distance(start)),
        "before_title": start < layout.title_start,
        "boxed_with_title": _closeness(_shared_box(layout, mention, layout.title_start) // 4),
        "near_button": _closeness(abs(button.position - start)) if button else 0.3,
        "alone": spare < 12,
        "in_prose": spare > 70 and "price_class" not in mention.labels,
        "follows_link": _follows_link(layout, mention),
        "unsigned": not mention.amount.sign,
    }


def _follows_link(layout: Layout, mention: Mention) -> bool:
    """Whether a link to something else stands just before the amount, on its line."""
    start = mention.amount.start
    before = max(layout.flow.line_around(start)[0], start - 12)
    link = layout.flow.element_at(before)
    return before < start and link.tag == "a" and layout.introduces(link, start)


def _shared_box(layout: Layout, mention: Mention, position: int) -> int:
    """The length of the smallest element that holds both the mention and the position."""
    for holder in mention.element.iterancestors():
        start, end = layout.flow.span(holder)
        if start <= position < end:
            return end - start
    return len(layout.flow.text)


def _comparison(mention: Mention, own: list[Mention], shown: list[Mention]) -> Features:
    """What the amounts around a mention say about it."""
    value, start = mention.amount.value, mention.amount.start
    near = [other for other in shown if abs(other.amount.start - start) < _NEARBY]
    lower = [
        other
        for other in near
        if value / 10 < other.amount.value < value and other.labels.isdisjoint(_NOT_REDUCTIONS)
    ]
    with_tax = [other for other in near if is_taxed(value, other.amount.value)]
    twins = [other for other in own if other.amount.value == value]
    is_net = any("without_tax" in twin.labels for twin in twins) or (
        "with_tax" not in mention.labels
        and any("with_tax" in other.labels for other in with_tax)
        and mention.labels.isdisjoint(("price", "current_class"))
        and all(other.labels.isdisjoint(_USUAL_PRICES) for other in with_tax)
    )
    return {
        "net_of_shown_tax": is_net and bool(with_tax),
        "undercut_usual": bool(lower) and not mention.labels.isdisjoint(_USUAL_PRICES),
        # Two bare amounts side by side: the higher is crossed out by a style sheet we do not have.
        "undercut": "with_tax" not in mention.labels
        and any(
            abs(other.amount.start - start) < _BESIDE / 2
            and other.amount.value > value / 5
            and "unknown_wording" not in other.labels
            for other in lower
        ),
        "cheaper_on_terms": bool(mention.labels & _TERMS)
        and any(other.amount.value > value and not other.labels & _TERMS for other in near),
        "struck_elsewhere": bool(lower) and any(twin.labels & FORMER_PRICES for twin in twins),
        "follows_former": any(
            other.labels & (FORMER_PRICES | {"former_class"})
            and other.amount.value > value
            and abs(other.amount.start - start) < _BESIDE
            for other in own
        ),
        "cheaper_with_words": "unknown_wording" in mention.labels
        and any(
            other.amount.value > value and not other.labels & (_USUAL_PRICES | {"unknown_wording"})
            for other in near
        ),
        "dearer_choice": "unselected" in mention.labels
        and any("unselected" in other.labels and other.amount.value < value for other in near),
        "second_hand": bool(mention.labels & _SECOND_HAND)
        and any(not other.labels & _SECOND_HAND for other in shown if other.amount.value > value),
    }


def is_taxed(net: Decimal, gross: Decimal) -> bool:
    return net * _TAX_RATIOS[0] < gross < net * _TAX_RATIOS[1]


def _agreement(value: Decimal, claims: list[Claim]) -> Features:
    agreeing = [claim for claim in claims if claim.reading.price == value]
    sources = {claim.source for claim in agreeing}
    return {
        "claimed": bool(sources),
        "claimed_by_schema": bool(sources - {"opengraph", "script"}),
        "claimed_twice": len(sources) > 1,
        "claimed_as_selected": any(claim.is_selected for claim in agreeing),
        "claimed_as_lowest": bool(agreeing)
        and any(claim.reading.price_is_from for claim in agreeing),
        "claimed_for_variant": not sources and any(value in claim.other_prices for claim in claims),
        "claimed_as_former": not sources
        and any(claim.reading.old_price == value for claim in claims),
    }
