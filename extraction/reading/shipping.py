"""A page's shipping rule: the rate, and the order value from which shipping is free."""

from decimal import Decimal

from extraction.flow import plain
from extraction.reading.layout import ELSEWHERE, Layout
from extraction.reading.marked_shipping import marked_rule, refuses_country
from extraction.reading.mentions import Mention
from extraction.reading.witnesses import Witnesses
from extraction.values import Evidence, Reading
from extraction.words import exact_labels, labels

Found = tuple[Decimal, Evidence]

_NOT_SHOWN = frozenset(["hidden", "popup", "option"])
_CONDITIONS = frozenset(["member", "pickup", "some_goods", "sku"])  # the last has "code"
_BADGE_REACH = 350
_LONGEST_EVIDENCE = 200
_TEXT_CONFIDENCE, _MARKUP_CONFIDENCE = 0.8, 0.9


def set_shipping(
    reading: Reading, seen: Witnesses, price_position: int | None, country: str
) -> None:
    """Markup comes before the text. Neither value depends on the item's own price."""
    rate = threshold = None
    if country:
        reading.is_undeliverable = False
    for claim in seen.claims:
        if (rule := marked_rule(claim.offer, reading.currency, country)) is None:
            continue
        if rule == (None, None):
            if refuses_country(claim.offer, reading.currency, country):
                reading.is_undeliverable = True
            return  # it ships elsewhere, and so the text speaks of elsewhere too
        rate, threshold = (_marked(amount, claim.source) for amount in rule)
        break
    shown = [
        each
        for each in seen.mentions
        if each.amount.currency in (None, reading.currency)
        and each.zones.isdisjoint(_NOT_SHOWN | (ELSEWHERE - {"frame"}))
    ]
    threshold = threshold or _shown_threshold(shown)
    if rate is None and price_position:
        rate = _shown_rate(shown, reading.price, threshold, seen.layout, price_position)
    # Beside a threshold, "free" is what this item costs to send, not what a smaller order does.
    if rate and (rate[0] or not threshold):
        reading.shipping, reading.sources["shipping"] = rate
    if threshold:
        reading.free_shipping_from, reading.sources["free_shipping_from"] = threshold


def _marked(amount: Decimal | None, source: str) -> Found | None:
    return None if amount is None else (amount, Evidence(source, str(amount), _MARKUP_CONFIDENCE))


def _printed(amount: Decimal, line: str) -> Found:
    return amount, Evidence("text", line[:_LONGEST_EVIDENCE], _TEXT_CONFIDENCE)


def _shown_threshold(shown: list[Mention]) -> Found | None:
    """A banner counts too. Of several thresholds the highest is the one that surely holds."""
    highest = max(filter(_is_threshold, shown), key=lambda each: each.amount.value, default=None)
    return _printed(highest.amount.value, highest.line) if highest else None


def _is_threshold(mention: Mention) -> bool:
    said = labels(mention.line)
    # "From" also opens other sellers' prices, which are seldom round.
    is_bound = (
        "threshold" in mention.labels
        or ("from" in mention.labels and not mention.amount.value % 1)
        or ("free_shipping" in mention.labels and "orders" in said)
    )
    return _is_waiver(said) and is_bound and said.isdisjoint(_CONDITIONS)


def _is_waiver(said: frozenset[str]) -> bool:
    return "free_shipping" in said or {"free", "shipping"} <= said


def _has_other_terms(line: str) -> bool:
    """Whether a fee depends on the order's value in another way than by being waived."""
    said = labels(line)
    return "threshold" in said and not _is_waiver(said)


def _shown_rate(
    shown: list[Mention],
    price: Decimal | None,
    threshold: Found | None,
    layout: Layout,
    price_position: int,
) -> Found | None:
    """From the product's own text, or the threshold's line: a header's amount may be a cart's."""
    fees = {
        each.amount.value: each.line
        for each in shown
        if "shipping" in each.labels
        and each.labels.isdisjoint(("threshold", "free_shipping", "from"))
        and each.amount.value != price
        and not _has_other_terms(each.line)
        and ("frame" not in each.zones or (threshold and each.line == threshold[1].text))
    }
    if fees:  # of several, we cannot tell which one the shopper would choose
        return _printed(*fees.popitem()) if len(fees) == 1 else None
    for position, line in layout.lines(price_position, price_position + _BADGE_REACH):
        if "free_shipping" in exact_labels(line) and layout.is_own(position):
            end = position + len(line)
            below = next((text for _, text in layout.lines(end, end + 1)), "")
            is_bounded = any(m.line == plain(below) and "threshold" in m.labels for m in shown)
            has_terms = "*" in line or is_bounded or labels(below) & {"member", "some_goods"}
            return None if has_terms else _printed(Decimal(0), plain(line))
    return None
