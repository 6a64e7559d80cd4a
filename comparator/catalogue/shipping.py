"""Shipping as a rule on an order, and the rule that a shop's own offers propose."""

from dataclasses import dataclass
from decimal import Decimal

from django.db.models import Count

from comparator.catalogue.models import Offer
from comparator.shops.models import Shop

FREE = Decimal(0)


@dataclass(frozen=True)
class ShippingRule:
    rate: Decimal | None = None  # None is unknown
    free_from: Decimal | None = None

    def charge(self, order: Decimal) -> Decimal | None:
        return FREE if self.free_from is not None and order >= self.free_from else self.rate


@dataclass(frozen=True)
class Proposal:
    rule: ShippingRule  # as the shop shows it
    currency: str
    stated_by: int  # offers
    offers: int

    @property
    def fingerprint(self) -> str:
        """For a form to say which rule the admin saw."""
        return f"{self.rule.rate} {self.rule.free_from} {self.currency}"


def stated_rule(offer: Offer) -> ShippingRule:
    """What the offer's page or feed says, as the shop shows it."""
    return ShippingRule(offer.shipping, offer.free_shipping_from)


def propose_rule(shop: Shop) -> Proposal | None:
    """The rule that most of the shop's offers state, of those that state one.

    None if the admin has given a rate, or if the rule would add nothing to the admin's settings.
    """
    if shop.shipping_flat is not None:
        return None
    offers = Offer.objects.current().filter(shop=shop).exclude(currency="")
    groups = offers.values_list("shipping", "free_shipping_from", "currency").annotate(Count("pk"))
    counted = [
        (count, ShippingRule(rate, free_from), currency)
        for rate, free_from, currency, count in groups
    ]
    stated = [group for group in counted if group[1] != ShippingRule()]
    if not stated:
        return None
    count, rule, currency = max(stated, key=lambda group: group[0])
    is_news = rule.rate is not None or shop.free_shipping_from is None
    is_usable = shop.currency in ("", currency)  # a shop's rule is in the shop's currency
    if not (is_news and is_usable) or 2 * count <= sum(group[0] for group in stated):
        return None
    return Proposal(rule, currency, count, sum(group[0] for group in counted))
