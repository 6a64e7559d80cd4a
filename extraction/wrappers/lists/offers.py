"""Reading a listing's records as offers."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache
from math import exp

from lxml.html import HtmlElement

from extraction.money import Amount, Locale
from extraction.page import Page
from extraction.values import Availability, Evidence, Reading
from extraction.words import read_availability
from extraction.wrappers.lists.fields import infer_name, infer_prices
from extraction.wrappers.lists.links import picture_address, record_address, shows_several
from extraction.wrappers.lists.names import printed_name
from extraction.wrappers.lists.places import follow, path_to
from extraction.wrappers.lists.prices import amounts_in
from extraction.wrappers.lists.ratings import filled_star_look, record_rating
from extraction.wrappers.lists.records import Record, Slots, elected, fixed_texts
from extraction.wrappers.tokens import tag_name

_VOTERS = 16
_LONGEST_STOCK_LINE = 60

_stock_in = lru_cache(maxsize=1024)(read_availability)  # a list's records repeat their few lines


def learn_slots(records: Sequence[Record], locale: Locale) -> Slots:
    """The network names a spread of the records, and they vote on the name's slot."""
    fixed = fixed_texts(records)
    voters = records[:: len(records) // _VOTERS + 1]
    named = _named(voters, locale, fixed)
    texts = Counter(record.flow.text_of(name) for record, name in named)
    # What half the records are called is more likely a slogan than a name.
    if slogans := {text for text, count in texts.items() if count >= max(2, len(named) / 2)}:
        others = _named(voters, locale, fixed, barred=slogans)
        if len({record.flow.text_of(name) for record, name in others}) > len(texts):
            named = others
    votes = [path_to(name, record.element) for record, name in named]
    return Slots(elected(votes), fixed, filled_star_look(records))


def _named(
    records: Sequence[Record], locale: Locale, fixed: Collection[str], barred: Collection[str] = ()
) -> list[tuple[Record, HtmlElement]]:
    return [
        (record, name)
        for record in records
        if (name := infer_name(record, amounts_in(record, locale), fixed, barred)) is not None
    ]


def read_offer(page: Page, record: Record, slots: Slots, locale: Locale) -> Reading | None:
    """None for a block that is no offer, such as a banner or a carousel between the offers."""
    amounts = amounts_in(record, locale)
    element = _name_in_slot(record, slots)
    is_usual = element is not None
    if not is_usual and amounts and not shows_several(record.element):
        element = infer_name(record, amounts, slots.fixed)
    if element is None:
        return None
    name = printed_name(record, element)
    address = record_address(record.element, element)
    offer = Reading(name=name, url=page.absolute(address))
    offer.image = page.absolute(picture_address(record.element, address))
    offer.availability = _availability(record, slots, name)
    if rating := record_rating(record, slots.star, name):
        offer.rating = round(5 * rating[0] / rating[1], 2)
    in_name = range(*record.flow.span(element))
    _set_prices(offer, record, [each for each in amounts if each.start not in in_name], slots)
    return offer if offer.price or (is_usual and offer.url) else None


def _name_in_slot(record: Record, slots: Slots) -> HtmlElement | None:
    for path in slots.main:
        found = [
            element
            for element in follow(record.element, path)
            if record.flow.length(element) and (not path or tag_name(element) == path[-1])
        ]
        if len(found) > 1:
            found = [each for each in found if not record.hides(each)]
        # Different texts in one slot, such as brand and name, are for the network to settle.
        if len(set(map(record.flow.text_of, found))) > 1:
            return None
        if found:
            return found[0]
    return None


def _set_prices(offer: Reading, record: Record, amounts: list[Amount], slots: Slots) -> None:
    price, old_price, is_from, lead = infer_prices(record, amounts, slots.fixed)
    if price is None:
        return
    offer.price, offer.currency, offer.price_is_from = price.value, price.currency, is_from
    confidence = round(1 / (1 + exp(-2 * lead)), 3)
    offer.sources["price"] = Evidence("listing", record.line_at(price.start), confidence)
    if old_price and old_price.value > price.value:
        offer.old_price = old_price.value


def _availability(record: Record, slots: Slots, name: str) -> Availability | None:
    """A "sold out" badge on every record is one that a style sheet hides."""
    said = {
        stock
        for position, line in record.lines()
        if len(line) < _LONGEST_STOCK_LINE
        and (stock := _stock_in(line.replace(name, "")))
        and (stock is Availability.IN_STOCK or line not in slots.fixed)
        and not record.hides(record.flow.element_at(position))
    }
    if not said:
        classes = record.element.get("class", "").split()
        said = {stock for each in classes if "stock" in each and (stock := _stock_in(each))}
    return said.pop() if len(said) == 1 else None
