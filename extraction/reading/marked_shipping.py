"""The shipping rule that a schema.org `Offer` states for one country."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from extraction.reading.markup import Item, children, text, types, values
from extraction.reading.offers import MACHINE_NUMBER

Rule = tuple[Decimal | None, Decimal | None]  # the rate, and the order value that waives it
Place = tuple[str, str]  # a country and a part of it; empty for any

UNKNOWN: Rule = (None, None)
_MOST_ENTRIES = 300


@dataclass(frozen=True, slots=True)
class _Charge:
    place: Place
    rate: Decimal | None  # None where the shop does not ship
    least_order: Decimal | None = None


def marked_rule(offer: Item, currency: str | None, country: str) -> Rule | None:
    """The cheapest service's rule, or None if the offer names no charge in this currency.

    UNKNOWN if it does not ship to the country, or if the places that may be meant differ.
    """
    by_place = defaultdict(list)
    for charge in _charges(offer, currency):
        by_place[charge.place].append(charge)
    if not by_place:
        return None
    places = list(by_place)
    if country:
        whole = [place for place in places if place == (country, "")]
        parts = [place for place in places if place[0] == country]
        places = whole or parts or [place for place in places if not place[0]]
    else:
        places = [place for place in places if by_place[place][0].rate is not None]
    rules = {_rule(by_place[place]) for place in places}
    return rules.pop() if len(rules) == 1 else UNKNOWN


def refuses_country(offer: Item, currency: str | None, country: str) -> bool:
    """Whether the offer says `doesNotShip` of the whole country, and names no rate to any of it."""
    charges = [each for each in _charges(offer, currency) if country and each.place[0] == country]
    is_named = any(each.place == (country, "") for each in charges)
    return is_named and all(each.rate is None for each in charges)


def _rule(charges: list[_Charge]) -> Rule:
    rates = [each.rate for each in charges if each.rate is not None and not each.least_order]
    waivers = [each.least_order for each in charges if each.rate == 0 and each.least_order]
    return min(rates, default=None), min(waivers, default=None)


def _charges(offer: Item, currency: str | None) -> Iterator[_Charge]:
    details = children(offer, "shippingdetails")[:_MOST_ENTRIES]
    services = [each for entry in details for each in children(entry, "hasshippingservice")[:10]]
    conditions = [each for service in services for each in children(service, "shippingconditions")]
    for entry in [*details, *conditions][:_MOST_ENTRIES]:
        for rate, least_order in _rates(entry, currency):
            for place in _places(entry, "shippingdestination"):
                yield _Charge(place, rate, least_order)
    for entry in children(offer, "pricespecification")[:_MOST_ENTRIES]:
        is_charge = "deliverychargespecification" in types(entry)
        if is_charge and (rate := _amount(entry, currency, "price")) is not None:
            for place in _places(entry, "eligibleregion"):
                yield _Charge(place, rate, _least_order(entry, currency))


def _rates(entry: Item, currency: str | None) -> Iterator[Rule]:
    """Each rate with the least order that it is for."""
    if any(str(flag).lower().endswith("true") for flag in values(entry, "doesnotship")):
        yield UNKNOWN
        return
    # The rate is an amount, or a `ShippingRateSettings` that holds one beside its threshold.
    for holder in (entry, *children(entry, "shippingrate")[:1]):
        for stated in children(holder, "shippingrate")[:1]:
            if (rate := _amount(stated, currency, "value", "maxvalue")) is not None:
                yield rate, _least_order(entry, currency)
        for limit in children(holder, "freeshippingthreshold")[:1]:
            if least := _least_order(limit, currency) or _amount(limit, currency, "value", "price"):
                yield Decimal(0), least


def _least_order(entry: Item, currency: str | None) -> Decimal | None:
    bounds = [*children(entry, "ordervalue"), *children(entry, "eligibletransactionvolume")]
    return _amount(bounds[0], currency, "minvalue", "minprice", "price") if bounds else None


def _amount(item: Item, currency: str | None, *keys: str) -> Decimal | None:
    named = (text(item, "currency", "pricecurrency") or "").upper()
    is_ours = not named or named == currency
    stated = text(item, *keys) or ""
    return Decimal(stated) if is_ours and MACHINE_NUMBER.fullmatch(stated) else None


def _places(entry: Item, key: str) -> list[Place]:
    places: list[Place] = []
    for region in values(entry, key)[:_MOST_ENTRIES]:
        item = region if isinstance(region, dict) else {"addresscountry": region}
        part = text(item, "addressregion", "postalcode", "postalcodeprefix") or ""
        part = part or "postcodes" * ("postalcoderange" in item)
        for named in (values(item, "addresscountry") or values(item, "name"))[:_MOST_ENTRIES]:
            places.append(((text({"code": named}, "code") or "").upper(), part))
    return places[:_MOST_ENTRIES] or [("", "")]
