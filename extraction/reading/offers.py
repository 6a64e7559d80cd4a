"""One schema.org `Offer`: the price that anyone pays for one item, and those that hold on terms."""

import datetime
import re
from decimal import Decimal

from extraction.money import Locale, read_amount, read_currency
from extraction.reading.markup import Item, children, text, types, values
from extraction.values import Reading
from extraction.words import is_struck, read_availability, read_condition

MACHINE_NUMBER = re.compile(r"\d{1,12}(?:\.\d{1,20})?", re.ASCII)

_FORMER_PRICE_TYPES = re.compile("list|strikethrough|msrp|srp|minimumadvertised", re.IGNORECASE)
_RECURRING = re.compile("subscription|installment|downpayment|leaseout", re.IGNORECASE)
_TERMS_KEYS = frozenset(
    ["validformembertier", "billingduration", "billingincrement", "eligibletransactionvolume"]
)
_TRADE_CUSTOMERS = re.compile("business|reseller|publicinstitution", re.IGNORECASE)
_PIECE_UNITS = (None, "C62", "H87", "EA")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_MOST_SPECIFICATIONS = 10


def read_offer(offer: Item, locale: Locale) -> Reading:
    """The offer's price, stock and condition. An offer on terms has no price."""
    reading = Reading(
        currency=read_currency(text(offer, "pricecurrency") or "", locale),
        availability=read_availability(text(offer, "availability") or ""),
        condition=read_condition(text(offer, "itemcondition") or ""),
    )
    if is_on_terms(offer):
        return reading
    shown = values(offer, "@price_elements")
    if not (shown and is_struck(shown[0])):
        stated = text(offer, "price", "lowprice")
        reading.price = stated_price(stated, reading.currency, locale, is_shown=bool(shown))
    highest = stated_price(text(offer, "highprice"), reading.currency, locale)
    reading.price_is_from = "price" not in offer and highest not in (None, reading.price)
    open_to_all = [each for each in _specifications(offer) if not is_on_terms(each)]
    if open_to_all and reading.price in prices_on_terms(offer, locale):
        reading.price = None
    for specification in sorted(open_to_all, key=_is_sale):
        _apply_specification(reading, specification, locale)
    return reading


def is_on_terms(item: Item) -> bool:
    """Whether an offer or a price specification needs a membership, a quantity or a contract."""
    least = (text(each, "minvalue", "value") or "" for each in children(item, "eligiblequantity"))
    customers = [str(each) for each in values(item, "eligiblecustomertype")]
    return (
        any(item.get(key) for key in _TERMS_KEYS)
        or any(MACHINE_NUMBER.fullmatch(count) and Decimal(count) > 1 for count in least)
        or bool(customers and all(map(_TRADE_CUSTOMERS.search, customers)))
        or bool(_RECURRING.search(text(item, "pricecomponenttype", "businessfunction") or ""))
    )


def prices_on_terms(offer: Item, locale: Locale) -> set[Decimal]:
    """The prices in an offer that not everyone can pay for one item."""
    currency = read_currency(text(offer, "pricecurrency") or "", locale)
    items = [offer, *_specifications(offer)]
    restricted = items if is_on_terms(offer) else filter(is_on_terms, items)
    prices = (stated_price(text(item, "price"), currency, locale) for item in restricted)
    return set(filter(None, prices))


def has_expired(offer: Item, today: datetime.date | None) -> bool:
    last_day = _DATE.match(text(offer, "pricevaliduntil", "validthrough") or "")
    # Themes write the first day of Unix time, or zeros, where no date was set.
    return bool(today and last_day and "1971" < last_day[0] < today.isoformat())


def _specifications(offer: Item) -> list[Item]:
    return children(offer, "pricespecification")[:_MOST_SPECIFICATIONS]


def _is_sale(specification: Item) -> bool:
    return (text(specification, "pricetype") or "").lower().endswith("saleprice")


def _apply_specification(reading: Reading, specification: Item, locale: Locale) -> None:
    currency = read_currency(text(specification, "pricecurrency") or "", locale)
    price = stated_price(text(specification, "price"), currency or reading.currency, locale)
    # With a `valueReference`, the quantity is the pack's size and the price is the pack's.
    is_per_unit = any(
        text(unit, "unitcode", "unittext") not in _PIECE_UNITS and "valuereference" not in unit
        for unit in children(specification, "referencequantity")
    )
    if "deliverychargespecification" in types(specification):
        return
    if _FORMER_PRICE_TYPES.search(text(specification, "pricetype") or ""):
        reading.old_price = price
    elif price and not is_per_unit:
        has_tax = specification.get("valueaddedtaxincluded") in (True, "true", "True")
        if reading.price and _is_sale(specification) and price < reading.price:
            reading.old_price, reading.price = reading.price, None
        if reading.price is None or (has_tax and price > reading.price):
            reading.price, reading.currency = price, currency or reading.currency


def stated_price(
    stated: str | None, currency: str | None, locale: Locale, *, is_shown: bool = False
) -> Decimal | None:
    """A price as markup gives it: a plain number by the standard, often not. Zero is no price."""
    if not stated or stated.startswith("-"):
        return None
    # "1.299" breaks the standard, yet it is how many shops write 1299.
    is_grouped = re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", stated) and (
        is_shown or locale.decimal_mark == ","
    )
    if MACHINE_NUMBER.fullmatch(stated) and not is_grouped:
        price = Decimal(stated)
        return (round(price, 2) if len(stated.partition(".")[2]) > 3 else price) or None
    own_locale = Locale(locale.language, locale.territory, (currency,)) if currency else locale
    amount = read_amount(stated[:100], own_locale)
    return amount.value if amount and amount.value else None
