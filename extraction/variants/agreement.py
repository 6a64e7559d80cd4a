"""Reading the records' prices in the way that makes one of them the price on the page."""

import re
from decimal import Decimal

from extraction.reading.comparisons import is_taxed
from extraction.variants.product_page import ProductPage
from extraction.variants.record_fields import Prices
from extraction.variants.record_options import Options
from extraction.variants.words import comparable
from extraction.wrappers.rules import TAUGHT

_CENTS = Decimal(100)
_NUMBER = r"""\w{0,20}\s?=\s?['"]?(\d{1,9}(?:\.\d{1,9})?)"""
_BASE_PRICE = re.compile(rf"(?:[bB]asePrice|PriceTaxExcl){_NUMBER}")
_FIXED_REDUCTION = re.compile(rf"reduction_?[pP]rice{_NUMBER}")


def shown_among(
    stated: list[Prices], options: list[Options], seen: ProductPage
) -> list[Prices] | None:
    """The prices as units, cents or surcharges, whichever has the page's price among them."""
    shown = seen.reading.price
    if shown is None:
        return None
    ways = _scales(stated)
    # In some engines the price to compare with is the reduced one.
    for way in ways + [[each.lower_first() for each in way] for way in ways]:
        if any(each.current == shown for each in way):
            return way
    if any(each.current == 0 for each in stated):
        return _with_surcharges(stated, options, shown, seen)
    return None


def printed_among(stated: list[Prices], seen: ProductPage) -> list[Prices] | None:
    """The prices, if one is printed near the title and the page's own price may be misread."""
    shown, ways = seen.reading.price, _scales(stated)
    if shown and _overrules(shown, ways, seen):
        return None
    for way in ways:
        if any(each.current in seen.own_prices for each in way):
            return way
    return ways[0] if shown is None and len(ways) == 1 else None


def _overrules(shown: Decimal, ways: list[list[Prices]], seen: ProductPage) -> bool:
    """Whether the page's price is taught, or has a tax or a discount that the data lacks."""
    evidence = seen.reading.sources.get("price")
    if seen.reading.old_price or (evidence and evidence.source == TAUGHT):
        return True
    return any(is_taxed(each.current, shown) for way in ways for each in way if each.current)


def _scales(stated: list[Prices]) -> list[list[Prices]]:
    may_be_cents = all(each.is_whole for each in stated if each.current)
    return [
        [Prices(_scaled(each.current, scale), _scaled(each.former, scale)) for each in stated]
        for scale in ([_CENTS, Decimal(1)] if may_be_cents else [Decimal(1)])
    ]


def _scaled(amount: Decimal | None, scale: Decimal) -> Decimal | None:
    if amount is None:
        return None
    amount /= scale
    # Three places are a dinar's. More are left over from a tax rate.
    return amount if amount.as_tuple().exponent == -3 else round(amount, 2)


def _with_surcharges(
    stated: list[Prices], options: list[Options], shown: Decimal, seen: ProductPage
) -> list[Prices] | None:
    """Records whose price is what they add to a base price, before tax and discounts."""
    added = [each.current or Decimal(0) for each in stated]
    old = seen.reading.old_price
    if not any(added):
        return None if seen.reading.price_is_from else [Prices(shown, old)] * len(added)
    base, fixed = (each.search(seen.page.scripts) for each in (_BASE_PRICE, _FIXED_REDUCTION))
    if base is None or (fixed and Decimal(fixed[1])):
        return None
    selected = {comparable(each.selected.text) for each in seen.controls if each.selected}
    agreement = [len(selected & set(map(comparable, each.values()))) for each in options]
    default = max(range(len(added)), key=lambda n: (agreement[n], not added[n]))
    nets = [Decimal(base[1]) + amount for amount in added]
    if nets[default] <= 0:
        return None

    def gross(net: Decimal, of_default: Decimal) -> Decimal:
        exact = of_default / nets[default]
        rate = round(exact, 3)  # undoes the rounding of the shown price
        return round(net * (rate if round(nets[default] * rate, 2) == of_default else exact), 2)

    return [Prices(gross(net, shown), old and gross(net, old)) for net in nets]
