"""Each candidate for the price, described by general features that the weights then score."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal

from extraction.reading.buttons import BuyButton
from extraction.reading.claims import Claim, Markup
from extraction.reading.comparisons import OTHER_AMOUNTS, compare
from extraction.reading.layout import ELSEWHERE, Layout
from extraction.reading.mentions import Mention
from extraction.reading.scripts import script_prices
from extraction.words import labels

Features = dict[str, float]

_ABOUT_THE_PRODUCT = frozenset(
    ["price", "sale", "usual_price", "old_price", "notify", "out_of_stock", "sku", "reviews"]
) | {"with_tax", "without_tax", "from"}
_UNTOLD = ("unknown_wording", "qualified")
_WORD = re.compile(r"[^\W\d]{4}")
_HEADING_TAGS = frozenset(["h2", "h3", "h4", "h5", "strong"])
_SOON = 250  # characters after the title


@dataclass(slots=True)
class Candidate:
    amount: Decimal
    features: Features
    mention: Mention | None = None  # None for a price that only the markup states
    claim: Claim | None = None


def price_candidates(
    layout: Layout,
    mentions: list[Mention],
    claims: list[Claim],
    button: BuyButton | None,
    markup: Markup,
) -> list[Candidate]:
    is_zero = not any(claim.reading.price for claim in claims) and (
        markup.names_zero or any(_is_zero_price(layout, mention) for mention in mentions)
    )
    mentions = [mention for mention in mentions if mention.amount.value]
    own = [mention for mention in mentions if mention.zones.isdisjoint(ELSEWHERE)]
    plain = [mention for mention in own if mention.labels.isdisjoint(OTHER_AMOUNTS)]
    shown = [mention for mention in plain if "hidden" not in mention.zones]
    after_title = [each for each in shown if each.amount.start >= layout.title_start]
    first = min(after_title[:2], key=lambda each: "in_sentence" in each.labels, default=None)
    repeats = Counter(mention.amount.value for mention in plain)
    in_scripts = script_prices(layout.page) if mentions or claims else set()
    is_on_request = first is not None and layout.says_after_title(
        "on_request", min(first.amount.start - layout.title_end - 1, _SOON)
    )
    is_after_sold_out = first is not None and _follows_sold_out(layout, first)
    candidates = []
    for mention in mentions:
        value = mention.amount.value
        features = dict.fromkeys([*mention.zones, *mention.labels, "shown"], 1.0)
        features |= _placement(layout, mention, button) | _agreement(value, claims)
        features |= compare(layout.flow, mention, own, shown, first)
        features["repeated"] = repeats[value] > 1
        features["in_scripts"] = value in in_scripts
        features["despite_zero"] = is_zero and not (button and mention.labels.isdisjoint(_UNTOLD))
        features["despite_on_request"] = is_on_request
        features["after_sold_out"] = is_after_sold_out and not features["claimed"]
        candidates.append(Candidate(value, features, mention))
    return candidates + _unshown_candidates(claims, own, in_scripts)


def _unshown_candidates(
    claims: list[Claim], own: list[Mention], in_scripts: set[Decimal]
) -> list[Candidate]:
    candidates = []
    seen = {mention.amount.value for mention in own if "hidden" not in mention.zones}
    for claim in claims:
        if (price := claim.reading.price) and price not in seen and not claim.has_expired:
            features = _agreement(price, claims) | {"unshown": 1.0}
            features["in_scripts"] = price in in_scripts
            candidates.append(Candidate(price, features, claim=claim))
    return candidates


def _is_zero_price(layout: Layout, mention: Mention) -> bool:
    """Whether the page prints 0 where the price belongs."""
    start = mention.amount.start
    is_placed = 0 <= start - layout.title_end < _SOON // 2 and layout.is_own(start)
    return is_placed and not mention.amount.value and mention.labels.isdisjoint(OTHER_AMOUNTS)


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


def _follows_sold_out(layout: Layout, mention: Mention) -> bool:
    """Whether the page says "sold out", and then gives an amount under other words."""
    start = mention.amount.start
    lines = list(layout.lines(layout.title_end, min(start, layout.title_end + 2 * _SOON)))
    notice = next(
        (at for at, line in lines if "out_of_stock" in labels(line) and layout.is_own(at)), None
    )
    if notice is None:
        return False
    holders = (layout.flow.span(each)[0] for each in mention.element.iterancestors())
    box_start = min((each for each in holders if each > notice), default=start)
    for position, line in lines:
        said = labels(line)
        if position > notice and said.isdisjoint(_ABOUT_THE_PRODUCT) and _WORD.search(line):
            is_heading = layout.flow.element_at(position).tag in _HEADING_TAGS
            is_own_line = position + len(line) > start
            if "related" in said or is_heading or position > box_start or is_own_line:
                return True
    return False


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
        "claimed_for_variant": not sources
        and any(value in claim.other_prices and not claim.is_selected for claim in claims),
        "claimed_as_unselected": not sources
        and any(value in claim.other_prices and claim.is_selected for claim in claims),
        "claimed_as_former": not sources
        and any(claim.reading.old_price == value for claim in claims),
    }
