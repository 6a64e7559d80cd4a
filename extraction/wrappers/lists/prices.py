"""The amounts in a record, and the evidence about each that the network weighs."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice, permutations

from extraction.money import Amount, Locale, find_amounts
from extraction.reading.comparisons import is_taxed
from extraction.reading.mentions import class_labels, is_named_price, without_echoes
from extraction.reading.other_amounts import FORMER_PRICES, ON_TERMS, OTHER_AMOUNTS
from extraction.reading.wording import worded_labels
from extraction.words.styling import is_crossed_out, is_named_former
from extraction.wrappers.lists.records import Record

MOST_AMOUNTS = 12

Relations = dict[str, tuple[tuple[int, int], ...]]

_WITH_CENTS = re.compile(r"\d[.,]\d\d$")
_OR = re.compile(r"\b(?:or|ou|oder|o|lub)\s$", re.IGNORECASE)
_FAR_RATIO = 5
_LONGEST_PRICE_LINE = 80
# Evidence that an amount is something other than today's price.
_EXPLAINED = (OTHER_AMOUNTS - {"free_shipping"}) | frozenset(
    """former_class saving_class instalment_class unit_price_class member_class shipping_class
    hidden without_tax in_prose used proviso alternative other_currency""".split()  # noqa: SIM905
)


def amounts_in(record: Record, locale: Locale) -> list[Amount]:
    signed = without_echoes(record.flow, find_amounts(record.flow.text, locale))
    found = signed or _unsigned_amounts(record, locale)
    return [amount for amount in found if amount.value][:MOST_AMOUNTS]


def price_facts(record: Record, amounts: list[Amount], fixed: Collection[str]) -> list[set[str]]:
    flow = record.flow
    facts = [
        {"Amount"} | worded_labels(flow, amounts, index) | _looks(record, amounts, index)
        for index in range(len(amounts))
    ]
    for amount, own in zip(amounts, facts, strict=True):
        if len(record.run_at(amount.start)) > _LONGEST_PRICE_LINE:
            own.add("in_prose")
        if record.line_at(amount.start) in fixed:
            own.add("fixed_line")
    _compare(amounts, facts)
    return facts


def ruled_out(facts: Sequence[Collection[str]]) -> list[int]:
    """The amounts that the rules for a product's page say are no price.

    If that is all of them, the words may be the name's, as in "Club Soda $2", so none is.
    """
    barred = [n for n, own in enumerate(facts) if not (FORMER_PRICES | ON_TERMS).isdisjoint(own)]
    has_price = any(OTHER_AMOUNTS.isdisjoint(own) for own in facts)
    return barred if has_price else []


def price_relations(amounts: Sequence[Amount]) -> Relations:
    """How each pair of amounts compares. `Larger` is split by how much, for the soft formulas."""
    relations: Relations = {}
    for (x, one), (y, other) in permutations(enumerate(amounts), 2):
        names = ["Equal"] if one.value == other.value else []
        if one.value > other.value and one.currency == other.currency:
            names = ["Larger", "FarAbove" if one.value > _FAR_RATIO * other.value else "Above"]
            if is_taxed(other.value, one.value):
                names.append("TaxAbove")
        for name in names:
            relations[name] = (*relations.get(name, ()), (x, y))
    return relations


def _unsigned_amounts(record: Record, locale: Locale) -> Iterator[Amount]:
    """Numbers with cents that a class calls a price, or that follow a sign that we do not know."""
    flow = record.flow
    for amount in find_amounts(flow.text, locale, bare=True):
        if not _WITH_CENTS.search(flow.text, amount.start, amount.end):
            continue
        owner, before = flow.element_at(amount.start), flow.text[amount.start - 1]
        if not before.isascii():
            yield amount
        elif flow.length(owner) < amount.end - amount.start + 4 and any(
            map(is_named_price, islice(record.holders(owner), 2))
        ):
            yield replace(amount, currency=locale.currency)


def _looks(record: Record, amounts: list[Amount], index: int) -> set[str]:
    """What tags, classes and styles say, up to the largest element with no other amount."""
    flow, amount = record.flow, amounts[index]
    element = flow.element_at(amount.start)
    after = amounts[index - 1].end if index else 0
    before = amounts[index + 1].start if index + 1 < len(amounts) else len(flow.text)
    checks = {
        "struck": is_crossed_out(element),
        "former_class": is_named_former(element),
        "hidden": record.hides(element),
        "adjustment": flow.text[amount.start - 1] in "-−+",
        "other_currency": amount.currency != amounts[0].currency,
        "alternative": bool(index and _OR.search(flow.text, after, amount.start)),
    }
    found = {fact for fact, holds in checks.items() if holds}
    for holder in islice(record.holders(element), 4):
        start, end = flow.span(holder)
        if end - start > 2 * _LONGEST_PRICE_LINE:
            break
        if is_named_price(holder) or holder.get("itemprop") == "price":
            found.add("price_class")
        if start >= after and end <= before:
            found |= class_labels(holder)
    return found


def _compare(amounts: list[Amount], facts: list[set[str]]) -> None:
    """Facts that an amount owes to the others. Plain ones have no word against them."""
    values = {amount.value for amount in amounts}
    pairs = list(zip(amounts, facts, strict=True))
    unexplained = [amount.value for amount, own in pairs if own.isdisjoint(_EXPLAINED)]
    struck = {amount.value for amount, own in pairs if own & {"struck", "old_price"}}
    standing = {amount.value for amount, own in pairs if "struck" not in own} - struck
    for amount, own in pairs:
        value = amount.value
        if "without_tax" in own and any(is_taxed(value, other) for other in standing):
            own.add("net_of_shown")
            own.discard("with_tax")
        if own.isdisjoint(_EXPLAINED):
            own.add("plain")
            own.add("first_plain" if value == unexplained[0] else "later_plain")
            if len(set(unexplained)) == 1:
                own.add("only_plain")
            elif value in struck:
                own.add("struck_elsewhere")
        if len(values) == 1:
            own.add("only_amount")
        if any(other > value and other + value in values for other in values):
            own.add("difference")
