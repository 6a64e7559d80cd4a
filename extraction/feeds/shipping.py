"""A feed's shipping rates and free-shipping thresholds, for the site's country."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from extraction.feeds.cells import read_money
from extraction.feeds.items import BadRow, Parts
from extraction.feeds.vocabulary import listed, squash

_AREAS = ("region", "postalcode", "locationid", "locationgroupname")
_USUAL_PARTS = {1: "price", 2: "country:price", 3: "country:service:price"}


def text_rates(text: str, heading: str) -> Iterator[Parts]:
    """`US:CA:Overnight:16.00 USD,US:::4.99 USD`, in the parts that the heading may name."""
    if ":" not in text:
        yield {"price": text, "service": heading}
        return
    named = re.search(r"\((.*price.*)\)", heading.lower())
    for rate in re.split(r",(?=\s*(?:[A-Za-z]{2})?:)", text):
        values = [value.strip() for value in rate.split(":")]
        parts = named[1] if named else _USUAL_PARTS.get(len(values), "country:region:service:price")
        names = (squash(name).removesuffix("threshold") for name in parts.split(":"))
        yield dict(zip(names, values, strict=False))


def amount_for_country(
    rates: Sequence[Parts], currency: str | None, country: str
) -> Decimal | None:
    """The lowest amount for the whole of `country`; without one, if it is the same everywhere.

    Collection from the shop is not shipping, and one postcode's rate is not the country's.
    """
    if any(rate.get("country", "").upper() == country for rate in rates) and country:
        rates = [rate for rate in rates if rate.get("country", "").upper() == country]
    elif country:
        rates = [rate for rate in rates if not rate.get("country")]
    lowest: dict[str, Decimal] = {}
    for rate in rates:
        if any(rate.get(area) for area in _AREAS) or _is_pickup(rate):
            continue
        text = rate.get("price", "")
        try:
            cost = read_money("0" if squash(text) in listed("cells", "free") else text, currency)
        except BadRow:
            return None
        if cost.currency == currency:
            place = rate.get("country", "")
            lowest[place] = min(cost.amount, lowest.get(place, cost.amount))
    amounts = set(lowest.values())
    return amounts.pop() if len(amounts) == 1 else None


def _is_pickup(rate: Parts) -> bool:
    described = squash(" ".join(value for name, value in rate.items() if name != "price"))
    return any(word in described for word in listed("cells", "pickup"))
