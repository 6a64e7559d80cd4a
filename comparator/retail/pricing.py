"""An offer's margin, and a suggested price: just under the cheapest rival, above a floor."""

from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal

from babel.numbers import get_currency_precision
from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from comparator.catalogue.models import Offer
from comparator.catalogue.ranking import Exclusion, PricedOffer
from comparator.catalogue.rates import Rates
from comparator.catalogue.shipping import ShippingRule
from comparator.catalogue.trust import are_surely_same
from comparator.retail.models import RetailSettings
from comparator.retail.positions import Position
from extraction.values import Availability


class Reason(TextChoices):
    """Why this price is suggested, or why none is."""

    FOLLOWS_RIVAL = "follows_rival", _("Follows the cheapest rival in stock")
    LOWEST_MARGIN = "lowest_margin", _("Kept at your lowest margin")
    NO_COST = "no_cost", _("No cost is known")
    NOT_COMPARED = "not_compared", _("Your offer is not compared")
    NO_RIVAL = "no_rival", _("No rival has it in stock")
    UNSURE_MATCH = "unsure_match", _("The match is unsure")
    HELD_PRICE = "held_price", _("A price is being checked")


@dataclass(frozen=True)
class Suggestion:
    reason: Reason
    price: Decimal | None = None  # as the shop would show it, in the offer's currency


def margin(offer: Offer, rule: RetailSettings) -> Decimal | None:
    """The share of the price without tax that is left after the cost."""
    if not (offer.cost and offer.price) or offer.is_price_in_doubt:
        return None
    return 1 - offer.cost * _tax_factor(offer, rule) / offer.price


def suggest(position: Position, rule: RetailSettings, rates: Rates) -> Suggestion:
    own, offer = position.own, position.own.offer
    if not offer.cost:
        return Suggestion(Reason.NO_COST)
    if own.exclusion == Exclusion.HELD:
        return Suggestion(Reason.HELD_PRICE)
    if own.exclusion or offer.price_is_from:
        return Suggestion(Reason.NOT_COMPARED)
    stocked = [priced for priced in position.rival_offers if _has_stock(priced, rule)]
    rival = next((priced for priced in stocked if priced.exclusion is None), None)
    if any(_may_be_cheaper(held, rival) for held in stocked if held.exclusion == Exclusion.HELD):
        return Suggestion(Reason.HELD_PRICE)
    if rival is None:
        return Suggestion(Reason.NO_RIVAL)
    if not are_surely_same(own, rival):
        return Suggestion(Reason.UNSURE_MATCH)
    target = position.ranking.cost(rival) - rule.undercut_by
    if position.ranking.includes_shipping:
        target = highest_price_within(target, own.shipping_rule)
    following = _as_shop_shows(target, offer, rates)
    lowest = offer.cost * _tax_factor(offer, rule) * 100 / (100 - rule.min_margin)
    if following < lowest:
        return Suggestion(Reason.LOWEST_MARGIN, _rounded(lowest, offer.currency, ROUND_CEILING))
    return Suggestion(Reason.FOLLOWS_RIVAL, following)


def highest_price_within(total: Decimal, shipping: ShippingRule) -> Decimal:
    """The highest price that, with its shipping, comes to no more than the total."""
    charge = shipping.charge(total)
    if charge is None:  # only the threshold is known, and below it the total would be unknown
        return shipping.free_from or total
    return total - charge


def _has_stock(rival: PricedOffer, rule: RetailSettings) -> bool:
    is_assumed = not rival.availability and not rule.needs_confirmed_stock
    return is_assumed or rival.availability == Availability.IN_STOCK


def _may_be_cheaper(held: PricedOffer, rival: PricedOffer | None) -> bool:
    """Whether the offer, at its last known price, would be the one to beat."""
    return not (rival and rival.price and held.price) or held.price <= rival.price


def _tax_factor(offer: Offer, rule: RetailSettings) -> Decimal:
    """A shop that has a tax rate to add shows its prices without tax already."""
    return Decimal(1) if offer.shop.tax_rate else 1 + rule.included_tax / 100


def _as_shop_shows(amount: Decimal, offer: Offer, rates: Rates) -> Decimal:
    """Undo the ranking's conversion and tax. Each step rounds down, to stay under the rival."""
    amount = _rounded(amount, rates.currency, ROUND_FLOOR)
    if offer.currency != rates.currency:
        amount = amount * rates.per_euro[offer.currency] / rates.per_euro[rates.currency]
    with_tax = _rounded(amount, offer.currency, ROUND_FLOOR)
    return _rounded(with_tax * 100 / (100 + offer.shop.tax_rate), offer.currency, ROUND_FLOOR)


def _rounded(amount: Decimal, currency: str, rounding: str) -> Decimal:
    return amount.quantize(Decimal(1).scaleb(-get_currency_precision(currency)), rounding)
