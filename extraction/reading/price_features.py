"""Each candidate for the price, described by general features that the weights then score."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

from extraction.reading.buttons import BuyButton
from extraction.reading.claims import Claim, Markup
from extraction.reading.comparisons import against_first, compare, is_taxed_exactly
from extraction.reading.layout import ELSEWHERE, Layout
from extraction.reading.mentions import Mention
from extraction.reading.other_amounts import FORMER_PRICES, ON_TERMS, OTHER_AMOUNTS, SIDE_AMOUNTS
from extraction.reading.scripts import script_prices
from extraction.words import labels

Features = dict[str, float]

_ABOUT_THE_PRODUCT = frozenset(
    ["price", "sale", "usual_price", "old_price", "notify", "out_of_stock", "sku", "reviews"]
) | {"with_tax", "without_tax", "from"}
_UNTOLD = ("unknown_wording", "qualified")
_WORD = re.compile(r"[^\W\d]{4}")
_HEADING_TAGS = frozenset(["h2", "h3", "h4", "h5", "strong"])
_SOON, _FAR = 250, 3_000  # characters after the title


# What the neighbouring amounts or the page's layout prove to be no price.
_DISPROVED = frozenset(
    ["second_hand", "net_of_shown_tax", "struck_elsewhere", "undercut_usual", "cheaper_than_full"]
) | {"related", "reviews"}
_NEVER_FIRST = frozenset(
    ["hidden", "frame", "before_title", "dearer_choice", "worded_above_cheaper", "cheaper_on_terms"]
)
_LONE_SIGNS = frozenset(
    """shown unshown first_after_title alone repeated emphasised unsigned hidden selected
    unselected dearer_choice price_class follows_former claimed claimed_by_schema
    claimed_as_selected in_scripts""".split()  # noqa: SIM905
)
# Signs that mean the same share a weight, since real pages show too few of each.
_SIGNS_BY_FEATURE = {
    "in_prose": {"in_prose", "in_sentence"},
    "elsewhere": {"frame", "follows_link"},
    "aside": {"aside", "popup", "review", "link"},
    "called_price": {"price", "public", "in_full", "with_tax", "reduced"},
    "other_class": {"former_class", "saving_class", "instalment_class", "member_class"}
    | {"shipping_class", "unit_price_class", "bid"},
    "cheaper_on_terms": {"cheaper_on_terms", "cheaper_qualified", "dwarfed", "from_after_price"},
    "undercut": {"undercut", "undercut_by_sale", "worded_above_cheaper"},
    "discounted": {"discounted", "claimed_as_former"},
    "despite_notice": {"despite_on_request", "despite_zero", "after_sold_out"},
}


@dataclass(slots=True)
class Candidate:
    amount: Decimal
    signs: set[str]  # everything that words, layout, neighbours and markup say about it
    distances: Features
    mention: Mention | None = None  # None for a price that only the markup states
    claim: Claim | None = None

    @property
    def may_be_price(self) -> bool:
        return self.signs.isdisjoint(OTHER_AMOUNTS) and self.signs.isdisjoint(_DISPROVED)

    @property
    def features(self) -> Features:
        found = (name for name, signs in _SIGNS_BY_FEATURE.items() if signs & self.signs)
        return dict.fromkeys([*self.signs & _LONE_SIGNS, *found], 1.0) | self.distances


def price_candidates(
    layout: Layout,
    mentions: list[Mention],
    claims: list[Claim],
    button: BuyButton | None,
    markup: Markup,
) -> list[Candidate]:
    is_zero = not any(claim.reading.price for claim in claims) and (
        markup.names_zero or _shows_zero(layout, mentions)
    )
    mentions = [mention for mention in mentions if mention.amount.value]
    own = [mention for mention in mentions if mention.zones.isdisjoint(ELSEWHERE)]
    plain = [mention for mention in own if mention.labels.isdisjoint(OTHER_AMOUNTS)]
    shown = [mention for mention in plain if "hidden" not in mention.zones]
    repeats = Counter(mention.amount.value for mention in plain)
    candidates = []
    for mention in mentions:
        value = mention.amount.value
        signs = {"shown", *mention.zones, *mention.labels, *_placement(layout, mention)}
        signs |= compare(layout.flow, mention, own, shown) | _agreement(value, claims)
        if repeats[value] > 1:
            signs.add("repeated")
        if is_zero and not (button and mention.labels.isdisjoint(_UNTOLD)):
            signs.add("despite_zero")
        candidates.append(Candidate(value, signs, _distances(layout, mention, button), mention))
    _compare_with_first(layout, candidates)
    _claim_with_tax(candidates, claims)
    candidates += _unshown_candidates(claims, own)
    in_scripts = script_prices(layout.page) if candidates else set()
    for candidate in candidates:
        if candidate.amount in in_scripts:
            candidate.signs.add("in_scripts")
    return candidates


def _compare_with_first(layout: Layout, candidates: list[Candidate]) -> None:
    """Adds the signs that depend on the first amount after the title that may be the price."""
    after_title = [
        each.mention
        for each in candidates
        if each.mention and each.may_be_price and each.signs.isdisjoint(_NEVER_FIRST)
    ]
    first = min(after_title[:2], key=lambda each: "in_sentence" in each.labels, default=None)
    if first is None:
        return
    gap = first.amount.start - layout.title_end
    is_on_request = layout.says_after_title("on_request", min(gap - 1, _SOON))
    is_after_sold_out = _follows_sold_out(layout, first)
    for candidate in candidates:
        if candidate.mention and gap < _FAR:
            candidate.signs |= against_first(layout.flow, candidate.mention, first)
        if is_on_request:
            candidate.signs.add("despite_on_request")
        if is_after_sold_out and "claimed" not in candidate.signs:
            candidate.signs.add("after_sold_out")


def _claim_with_tax(candidates: list[Candidate], claims: list[Claim]) -> None:
    """Markup that states a price before tax speaks for the printed price with it."""
    for net in {claim.reading.price for claim in claims if claim.reading.price}:
        for candidate in candidates:
            if "with_tax" in candidate.signs and is_taxed_exactly(net, candidate.amount):
                candidate.signs |= _agreement(net, claims)


def _unshown_candidates(claims: list[Claim], own: list[Mention]) -> list[Candidate]:
    seen = {
        mention.amount.value
        for mention in own
        if "hidden" not in mention.zones
        and (mention.labels & (FORMER_PRICES | ON_TERMS) or not mention.labels & SIDE_AMOUNTS)
    }
    return [
        Candidate(price, _agreement(price, claims) | {"unshown"}, {}, claim=claim)
        for claim in claims
        if (price := claim.reading.price) and price not in seen and not claim.has_expired
    ]


def _shows_zero(layout: Layout, mentions: list[Mention]) -> bool:
    """Whether the page prints 0 where the price belongs, and not after it as an empty "was"."""
    placed = (
        each
        for each in mentions
        if 0 <= each.amount.start - layout.title_end < _SOON // 2
        and layout.is_own(each.amount.start)
        and each.labels.isdisjoint(OTHER_AMOUNTS)
    )
    return any(not each.amount.value for each in islice(placed, 1))


def _closeness(characters: int) -> float:
    """1 when touching, about a half at 300 characters, 0 from 10,000."""
    return max(1 - math.log1p(characters / 10) / math.log(1001), 0.0)


def _distances(layout: Layout, mention: Mention, button: BuyButton | None) -> Features:
    start = mention.amount.start
    return {
        "near_title": _closeness(layout.distance(start)),
        "near_button": _closeness(abs(button.position - start)) if button else 0.3,
    }


def _placement(layout: Layout, mention: Mention) -> set[str]:
    spare = len(mention.line) - (mention.amount.end - mention.amount.start)
    signs = {
        "before_title": mention.amount.start < layout.title_start,
        "alone": spare < 12,
        "in_prose": spare > 70 and "price_class" not in mention.labels,
        "follows_link": _follows_link(layout, mention),
        "unsigned": not mention.amount.sign,
    }
    return {name for name, holds in signs.items() if holds}


def _follows_link(layout: Layout, mention: Mention) -> bool:
    """Whether a link to something else stands just before the amount, on its line."""
    start = mention.amount.start
    before = max(layout.flow.line_around(start)[0], start - 12)
    link = layout.flow.element_at(before)
    return before < start and link.tag == "a" and layout.introduces(link, start)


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


def _agreement(value: Decimal, claims: list[Claim]) -> set[str]:
    agreeing = [claim for claim in claims if claim.reading.price == value]
    sources = {claim.source for claim in agreeing}
    signs = {
        "claimed": bool(sources),
        "claimed_by_schema": bool(sources - {"opengraph", "script"}),
        "claimed_as_selected": any(claim.is_selected for claim in agreeing),
        "claimed_as_former": not sources
        and any(claim.reading.old_price == value for claim in claims),
    }
    return {name for name, holds in signs.items() if holds}
