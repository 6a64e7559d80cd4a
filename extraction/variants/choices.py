"""Variants from a page's controls alone: with prices, with surcharges or under one price."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import islice, product

from extraction.money import Amount, Locale, find_amounts
from extraction.titles import unit_quantity
from extraction.titles.quantities import split_quantities
from extraction.titles.words import fold
from extraction.values import Availability
from extraction.variants.controls import Choice, Control
from extraction.variants.drafts import Draft, Found
from extraction.variants.offers import MAX_VARIANTS
from extraction.variants.product_page import ProductPage
from extraction.variants.words import comparable, is_phrase, mentions, names_option, opens_with
from extraction.words import labels, name_words, read_availability

SOURCE = "options"

_SIGN = re.compile(r"(?:(\+|\badd\b|\bplus\b)|(?<![\w)\s])\s?([-−])|(?<=\s)([-−])(?!\s))\s?$", re.I)
_NOTE = re.compile(r"\s[-–—|]\s|[(\[]")
_LAST_CAPTION = re.compile(r"(\w+)\W*$")
_CAPTIONS = frozenset({"saving", "old_price"})
_LOOSE_END = re.compile(r"(?:[\s:,=|@–—-]|[(\[][^)\]]{0,20}$|\s\+$)+$")
# A field named like "option[12]" is sent to an engine that prints every surcharge in the list.
_NUMBERED_OPTION = re.compile(r"(?:options?|id)\[\d+\]")
_GARMENT_SIZE = re.compile(
    r"(?:(?:uk|us|eu|fr|it|de|size|w|t)? ?(?:\d?x{0,4}[sl]|m|\d{1,2}(?:[.,]5|½| \d/\d)?[a-l]{0,2}"
    r"|(?:x{1,3}|extra)?[ -]?(?:small|large)|medium)(?: ?(?:uk|us|eu))?[ /()-]{0,3}){1,3}"
)
_DIMENSIONS = re.compile(r"\d\W{0,2}x ?\d")
_PRICE_ATTRIBUTES = ("data-price", "price", "data-variant-price", "data-option-price")
_PLAIN_NUMBER = re.compile(r"-?\d{1,9}(?:\.\d{1,6})?")
_DIGIT = re.compile(r"\d")
_LINK = re.compile(r"https?:|/\w")


@dataclass(frozen=True, slots=True)
class Offered:
    """A choice, with the price and the stock note taken out of its text."""

    words: str
    price: Decimal | None = None
    surcharge: Decimal | None = None
    is_sold_out: bool = False
    is_range: bool = False
    is_selected: bool = False


def read_choice(choice: Choice, locale: Locale) -> Offered:
    text, price, surcharge = choice.text, None, None
    amounts = find_amounts(text, locale)
    if amounts:
        before, value = text[: amounts[0].start], amounts[0].value
        if sign := _SIGN.search(before):
            before, surcharge = before[: sign.start()], value if sign[1] else -value
        else:
            price = _current_price(text, amounts)
        before = _without_caption(before)
        text = before if before.strip("([ ") else text[amounts[-1].end :].lstrip(")] :-–")
    notes = [note.start() for note in _NOTE.finditer(text) if _is_stock_note(text[note.end() :])]
    said = read_availability(choice.text[notes[0] if notes else len(text) :])
    return Offered(
        _LOOSE_END.sub("", text[: notes[0]] if notes else text),
        price,
        surcharge,
        said is Availability.OUT_OF_STOCK or "disabled" in choice.element.attrib,
        len(amounts) > 1 and choice.text[amounts[0].end : amounts[1].start].strip() in ("-", "–"),
        choice.is_selected,
    )


def _current_price(text: str, amounts: list[Amount]) -> Decimal | None:
    """Of two amounts side by side the higher is the former price. Any other is about something."""
    amounts = [amount for amount in amounts if not _is_other_amount(text, amount)]
    if len(amounts) > 1 and not text[amounts[0].end : amounts[1].start].strip():
        is_unit_price = "per" in labels(text[amounts[1].end :])
        return amounts[0].value if is_unit_price else min(amounts[0].value, amounts[1].value)
    return amounts[0].value if amounts else None


def _is_other_amount(text: str, amount: Amount) -> bool:
    """As in "save £2", "was £22" and "(£1.50 each)"."""
    before, after = text[: amount.start], text[amount.end :]
    is_aside = before.endswith("(") and labels(after.partition(")")[0]) & {"per", "unit", "proviso"}
    return bool(is_aside) or _without_caption(before) != before


def _without_caption(text: str) -> str:
    """Drops a last word such as "save" or "was"."""
    return _LAST_CAPTION.sub(lambda word: "" if labels(word[1]) & _CAPTIONS else word[0], text)


def _is_stock_note(text: str) -> bool:
    return read_availability(_NOTE.split(text)[0]) is not None


def variants_in_controls(seen: ProductPage) -> Found | None:
    shown = seen.reading.price
    options: dict[str, list[Offered]] = {}
    found, guessed = Found(SOURCE), set[Offered]()
    for control, offered in _option_controls(seen):
        if _states_prices(control, offered, seen):
            label = control.label or "Option"
            options[f"{label} {len(options) + 1}" if label in options else label] = offered
            guessed.update(_other_sizes(control, offered))
        else:
            return _unpriced_sizes(control, offered, seen)
    priced = [each for each in options.values() if each[0].price is not None]
    count = math.prod(map(len, options.values()))
    surcharged = [each for offered in options.values() for each in offered if each.surcharge]
    if not (count > 1 or surcharged) or len(priced) > 1 or not (priced or shown):
        return None
    if not priced and any(each.is_selected for each in surcharged):
        return Found(SOURCE, has_unpriced_sizes=True)  # the shown price may include that or not
    for chosen in islice(product(*options.values()), MAX_VARIANTS):
        base = next((each.price for each in chosen if each.price), shown) or Decimal(0)
        added = sum(each.surcharge or 0 for each in chosen)
        draft = Draft(
            dict(zip(options, (each.words for each in chosen), strict=True)), base + added
        )
        if seen.reading.old_price and base == shown:
            draft.old_price = seen.reading.old_price + added
        draft.is_price_assumed = not guessed.isdisjoint(chosen)
        stock = seen.reading.availability
        if any(each.is_sold_out for each in chosen):
            draft.availability = Availability.OUT_OF_STOCK
        elif not (draft.is_price_assumed and stock is Availability.OUT_OF_STOCK):
            draft.availability = stock
        found.drafts.append(draft)
    found.unread = count - len(found.drafts)
    return found


def _other_sizes(control: Control, offered: list[Offered]) -> list[Offered]:
    """A page that opens with a size chosen shows that one's price, and may fetch the others'."""
    is_priced = any(each.price or each.surcharge is not None for each in offered)
    is_one_price = _NUMBERED_OPTION.fullmatch(control.name) or mentions("look", control.naming)
    if is_priced or is_one_price or not control.selected:
        return []
    return [each for each in offered if not each.is_selected]


def _option_controls(seen: ProductPage) -> Iterator[tuple[Control, list[Offered]]]:
    """The cheap tests come first, since most pages have only a search box and a language menu."""
    taken: dict[str, set[str]] = {}  # the values under each name and label
    for control in seen.all_controls:
        has_digits = any(_DIGIT.search(choice.text) for choice in control.choices)
        is_named = _NUMBERED_OPTION.fullmatch(control.name) or names_option(control.naming)
        if not (has_digits or is_named) or control.is_other_choice:
            continue
        offered = _offered(control, seen)
        # A sticky bar or a dialog may repeat a control, with a prompt of its own.
        names, values = (control.name, control.label), set(_words(offered))
        is_repeat = any(len(taken.get(name, set()) & values) > len(values) / 2 for name in names)
        if is_repeat or not _makes_variants(control, offered):
            continue
        if seen.is_own(control.element) and seen.is_near_title(control.element):
            taken |= dict.fromkeys([*names, ""], values)
            yield control, offered


def _offered(control: Control, seen: ProductPage) -> list[Offered]:
    """The control's choices. A price that only an attribute states counts if all have one."""
    offered = [read_choice(choice, seen.locale) for choice in control.choices]
    stated = [_attribute_price(choice) for choice in control.choices]
    amounts = [amount for amount in stated if amount is not None]
    is_printed = any(each.price or each.surcharge for each in offered)
    if is_printed or len(amounts) < len(stated) or not any(amounts):
        return offered
    scale = 100 if seen.reading.price and seen.reading.price * 100 in amounts else 1
    return [
        replace(each, surcharge=amount) if 0 in amounts else replace(each, price=amount / scale)
        for each, amount in zip(offered, amounts, strict=True)
    ]


def _attribute_price(choice: Choice) -> Decimal | None:
    stated = next(filter(None, map(choice.element.get, _PRICE_ATTRIBUTES)), "")
    return Decimal(stated) if _PLAIN_NUMBER.fullmatch(stated) else None


def _words(offered: list[Offered]) -> list[str]:
    return [comparable(each.words) for each in offered]


def _makes_variants(control: Control, offered: list[Offered]) -> bool:
    """Whether one of the choices must be made, and is about the product itself."""
    words = _words(offered)
    if not all(words) or len(set(words)) < len(words) or _LINK.match(control.choices[0].value):
        return False
    for each in offered:
        if opens_with("refusal", each.words) or mentions("subscription", each.words):
            return False
    if names_option(control.naming) or is_phrase("contents", control.label):
        return True
    if words[:3] == ["1", "2", "3"]:
        return False
    is_numbered = _NUMBERED_OPTION.fullmatch(control.name) and _is_required(control)
    is_priced = len(offered) > 1 and all(each.price for each in offered)
    return bool(is_numbered) or is_priced or (len(offered) > 1 and _are_amounts(offered))


def _is_required(control: Control) -> bool:
    holders = [control.element, *islice(control.element.iterancestors(), 4)]
    return "required" in control.element.attrib or any("required" in name_words(h) for h in holders)


def _are_amounts(offered: list[Offered]) -> bool:
    texts = [fold(each.words) for each in offered]
    return all(
        unit_quantity(text) or split_quantities(text)[0] or _DIMENSIONS.search(text)
        for text in texts
    )


def _states_prices(control: Control, offered: list[Offered], seen: ProductPage) -> bool:
    """Whether each choice's price is known. Many engines fetch it only when a choice is made."""
    prices, reading = [each.price for each in offered], seen.reading
    if any(prices):
        is_shown = reading.price is None or reading.price in prices
        return all(prices) and is_shown and not any(each.is_range for each in offered)
    if len(offered) == 1 or any(each.surcharge is not None for each in offered):
        return True
    if reading.price_is_from:
        return False
    if _NUMBERED_OPTION.fullmatch(control.name):
        return True
    if mentions("look", control.naming):
        return True
    return not _are_amounts(offered) and all(
        _GARMENT_SIZE.fullmatch(each.words.casefold()[:40]) for each in offered
    )


def _unpriced_sizes(control: Control, offered: list[Offered], seen: ProductPage) -> Found | None:
    """The shown price is that of the chosen size, if one is chosen."""
    if not (_are_amounts(offered) or mentions("size", control.naming)):
        return None
    pairs = zip(control.choices, offered, strict=True)
    if size := next((each.words for choice, each in pairs if choice.is_selected), None):
        return Found(SOURCE, shown_size=size)
    is_named = sum(words in comparable(seen.name) for words in _words(offered) if words[1:]) == 1
    return None if is_named else Found(SOURCE, has_unpriced_sizes=True)
