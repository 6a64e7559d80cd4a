"""The size and the unit price that a page prints after its title."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice

from lxml import etree
from lxml.html import HtmlElement

from extraction.money import Amount, find_amounts
from extraction.titles import unit_quantity
from extraction.titles.quantities import split_quantities
from extraction.titles.words import fold
from extraction.values import UnitPrice
from extraction.variants.controls import short_text
from extraction.variants.product_page import ProductPage
from extraction.variants.sizes import LONGEST_SIZE, first_size
from extraction.variants.words import is_phrase
from extraction.words import hides, labels

_MOST_RUNS = 40
_SIZE_REACH = 8  # runs of text
_UNIT_PRICE_REACH = 120  # characters from the price
_UNREAD_TAGS = frozenset(["script", "style", "select", "svg", "template", "noscript", "label"])
_CHOICE_TAGS = frozenset(["a", "button", "li", "td"])
_SIZE_LINE = re.compile(r"\(?(?:\d{1,3} ?[x×] ?)?\d[\d.,]{0,6} ?[^\W\d][\w .×℮]{0,20}\)?")
_REFERENCE = r"(?P<amount>\d{1,4} ?)?(?P<unit>(?:fl\.? ?)?[^\W\d]{1,10})\b"
_PER_AFTER = re.compile(rf"[\s*]{{0,3}}(?P<per>/|[^\W\d]{{1,5}} ) ?{_REFERENCE}")
_EQUALS_BEFORE = re.compile(rf"{_REFERENCE}\s?[=:]\s?$")
_MAY_PRINT_UNIT_PRICE = re.compile(r"\d\D{0,8}(?:/| p[aeor]{2} | je | au | le )|[gl]\s?[=:]", re.I)


def runs_after_title(seen: ProductPage) -> list[tuple[str, HtmlElement]]:
    """The first texts after the heading with the product's name, each with its element."""
    name = seen.name.casefold()
    for heading in islice(seen.page.root.iter("h1", "h2"), 12):
        if (text := short_text(heading).casefold()) and (name in text or text == name[: len(text)]):
            return list(islice(_runs_after(heading), _MOST_RUNS))
    return []


def size_line(runs: list[tuple[str, HtmlElement]], name: str) -> str | None:
    """A line that is nothing but an amount. Several such are a choice, or a table of nutrients."""
    sizes, label = [], ""
    for text, element in runs[:_SIZE_REACH]:
        own_label, _, value = (part.strip() for part in text.rpartition(":"))
        label = own_label or label
        is_size = len(value) <= LONGEST_SIZE and _SIZE_LINE.fullmatch(value)
        if is_size and (is_phrase("contents", label) if label else _stands_alone(element)):
            sizes += [value.strip("()")] if _is_only_amount(value) else []
        label = own_label if not value else text if is_phrase("contents", text) else ""
    return first_size(name, sizes) if len(set(sizes)) == 1 else None


def printed_unit_price(runs: list[tuple[str, HtmlElement]], seen: ProductPage) -> UnitPrice | None:
    """The price of a unit that stands next to the product's own price."""
    text = " ".join(run for run, _ in runs)
    if not (seen.reading.price and _MAY_PRINT_UNIT_PRICE.search(text)):
        return None
    amounts = find_amounts(text, seen.locale)
    places = [each.start for each in amounts if each.value == seen.reading.price]
    for amount in amounts:
        is_near = places and abs(amount.start - places[0]) < _UNIT_PRICE_REACH
        if is_near and (unit_price := _per_unit(text, amount)):
            return unit_price
    return None


def _per_unit(text: str, amount: Amount) -> UnitPrice | None:
    after = _PER_AFTER.match(text, amount.end)
    if after and after["per"] != "/" and not labels(after[0]) & {"per", "unit_price"}:
        after = None
    found = after or _EQUALS_BEFORE.search(text, max(amount.start - 20, 0), amount.start)
    if not (found and amount.value and (after or found["amount"])):
        return None
    count = Decimal(found["amount"] or 1)
    quantities, _ = split_quantities(fold(f"100 {found['unit']}"))  # "5 g" would be a network
    units = {"weight": "kg", "volume": "l"}
    if count and quantities and quantities[0].measure in units:
        reference = quantities[0].amount * count / 100
        return UnitPrice(round(amount.value / reference, 4), units[quantities[0].measure])
    pieces = unit_quantity(f"12 {found['unit']}s") or unit_quantity(f"12 {found['unit']}")
    is_piece = count and pieces and pieces.unit == "piece" and "in_full" not in labels(found[0])
    return UnitPrice(round(amount.value / count, 4), "piece") if is_piece else None


def _runs_after(heading: HtmlElement) -> Iterator[tuple[str, HtmlElement]]:
    for holder in [heading, *islice(heading.iterancestors(), 4)]:
        if text := " ".join((holder.tail or "").split()):
            yield text, holder
        for sibling in holder.itersiblings("*"):
            walk = etree.iterwalk(sibling, events=("start", "end"))
            for event, element in walk:
                if event == "start" and (element.tag in _UNREAD_TAGS or hides(element)):
                    walk.skip_subtree()
                elif words := ((element.text if event == "start" else element.tail) or "").split():
                    yield " ".join(words)[:300], element


def _stands_alone(element: HtmlElement) -> bool:
    """Whether the element is a line of its own, not a link, a choice or a part of a sentence."""
    lineage = [element, *islice(element.iterancestors(), 2)]
    if not _CHOICE_TAGS.isdisjoint(each.tag for each in lineage):
        return False
    is_inline = element.tag in ("span", "b", "strong", "em", "small") and len(lineage) > 1
    return not (is_inline and ((lineage[1].text or "").strip() or (element.tail or "").strip()))


def _is_only_amount(text: str) -> bool:
    rest = split_quantities(fold(text))[1]
    words = re.findall(r"[^\W\d]{3,}", rest)
    return unit_quantity(text) is not None and len(words) <= 1 and not labels(rest) - {"unit"}
