"""The one rule for "cheapest". Pages, reports, the API and alerts all ask here."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from decimal import Decimal
from enum import StrEnum

from django.utils import timezone

from comparator.catalogue.loading import in_colour
from comparator.catalogue.models import Offer, Product
from comparator.catalogue.outliers import find_outliers
from comparator.catalogue.rates import Rates, current_rates
from comparator.catalogue.shipping import ShippingRule
from comparator.catalogue.unit_prices import quantities_bought
from comparator.core.money import STORED_PLACES, UnitPrice, rounded
from comparator.shops.models import Shop
from extraction.titles import UnitQuantity
from extraction.values import Availability, Condition

SAME_CHECK = datetime.timedelta(minutes=10)


class Exclusion(StrEnum):
    """Why an offer is listed but cannot be the cheapest."""

    NOT_NEW = "not_new"
    HELD = "held"
    SOLD_OUT = "sold_out"
    NO_PRICE = "no_price"  # or none for the site's country
    STALE = "stale"
    NO_RATE = "no_rate"
    MISSING = "missing"  # its page no longer shows it
    FROM_PRICE = "from_price"  # the low end of a range, beside a definite price


@dataclass(frozen=True)
class PricedOffer:
    """An offer with its tax added and its amounts in the site's currency; None is unknown."""

    offer: Offer
    price: Decimal | None
    shipping: Decimal | None
    availability: str  # empty when the shop does not say, or has not said so lately
    exclusion: Exclusion | None
    quantity: UnitQuantity | None = None  # what the price buys
    shipping_rule: ShippingRule = field(default_factory=ShippingRule)  # `shipping` is for one item

    @property
    def total(self) -> Decimal | None:
        return None if self.price is None or self.shipping is None else self.price + self.shipping

    @property
    def has_older_stock(self) -> bool:
        """Whether the stock that is shown was checked noticeably earlier than the price."""
        price_at, stock_at = self.offer.price_checked_at, self.offer.stock_checked_at
        return bool(
            self.availability and price_at and stock_at and price_at - stock_at > SAME_CHECK
        )

    @property
    def unit_price(self) -> UnitPrice | None:
        quantity = self.quantity
        if self.price is None or quantity is None or self.offer.price_is_from:
            return None
        return UnitPrice(round(self.price / quantity.amount, STORED_PLACES), quantity.unit)


@dataclass(frozen=True)
class Ranking:
    currency: str
    ranked: list[PricedOffer]  # cheapest first
    unranked: list[PricedOffer]
    includes_shipping: bool  # otherwise, label it "before shipping"
    rates_date: datetime.date | None

    @property
    def winner(self) -> PricedOffer | None:
        return self.ranked[0] if self.ranked else None

    @property
    def best_per_shop(self) -> list[PricedOffer]:
        best: dict[int, PricedOffer] = {}
        for priced in self.ranked:
            best.setdefault(priced.offer.shop_id, priced)
        return list(best.values())

    def cost(self, priced: PricedOffer) -> Decimal:
        """What a ranked offer was ranked by."""
        return _cost(priced, self.includes_shipping)

    @property
    def valid_until(self) -> datetime.datetime | None:
        """When a ranked offer's price or stock goes stale, if nothing is read meanwhile."""
        checks = [(p.offer.price_checked_at, p.offer.shop) for p in self.ranked]
        checks += [(p.offer.stock_checked_at, p.offer.shop) for p in self.ranked if p.availability]
        return min((at + shop.fresh_for for at, shop in checks if at), default=None)


def rank_product(product: Product, colour: str = "") -> Ranking:
    offers = Offer.objects.current().filter(product=product).select_related("shop")
    return rank_offers(in_colour(offers, colour), current_rates(), timezone.now())


def rank_offers(offers: Iterable[Offer], rates: Rates, now: datetime.datetime) -> Ranking:
    """Rank one product's current offers, which must come with their shops."""
    priced = price_offers(list(offers), rates, now)
    buyable = [p for p in priced if p.exclusion is None]
    # Counting shipping for only some would let a shop win by saying nothing about it.
    with_shipping = bool(buyable) and all(p.shipping is not None for p in buyable)
    buyable.sort(
        key=lambda p: (
            _cost(p, with_shipping),
            p.availability != Availability.IN_STOCK,
            p.offer.pk,
        )
    )
    unranked = [p for p in priced if p.exclusion]
    unranked.sort(key=lambda p: (p.price is None, p.price or 0, p.offer.pk))
    dates = (rates.date(p.offer.currency) for p in priced if p.price is not None)
    oldest = min(filter(None, dates), default=None)
    return Ranking(rates.currency, buyable, unranked, with_shipping, oldest)


def price_offers(rivals: list[Offer], rates: Rates, now: datetime.datetime) -> list[PricedOffer]:
    """Price one product's offers, which settle each other's doubtful prices and quantities."""
    bought = zip(rivals, quantities_bought(rivals), strict=True)
    priced = [_priced(offer, quantity, rates, now) for offer, quantity in bought]
    # An offer that has only just joined the product is not yet stored as an outlier.
    outliers = find_outliers(rivals, rates)
    priced = [_excluded(p, Exclusion.HELD) if p.offer.pk in outliers else p for p in priced]
    if all(p.offer.price_is_from for p in priced if p.exclusion is None):
        return priced
    return [_excluded(p, Exclusion.FROM_PRICE) if p.offer.price_is_from else p for p in priced]


def price_offer(offer: Offer, rates: Rates, now: datetime.datetime) -> PricedOffer:
    return price_offers([offer], rates, now)[0]


def _priced(
    offer: Offer, quantity: UnitQuantity | None, rates: Rates, now: datetime.datetime
) -> PricedOffer:
    price, rule = _in_site_terms(offer.price, offer, rates), shipping_rule(offer, rates)
    shipping = None if price is None else rule.charge(price)
    is_stock_known = offer.availability == Availability.OUT_OF_STOCK or _is_fresh(
        offer.stock_checked_at, offer.shop, now
    )
    availability = offer.availability if is_stock_known else ""
    exclusion = _exclusion(offer, price, now)
    return PricedOffer(offer, price, shipping, availability, exclusion, quantity, rule)


def with_tax(amount: Decimal, currency: str, shop: Shop) -> Decimal:
    return rounded(amount * (100 + shop.tax_rate) / 100, currency) if shop.tax_rate else amount


def shipping_rule(offer: Offer, rates: Rates) -> ShippingRule:
    """The admin's rule for the shop, or else the offer's own, in the site's currency.

    An admin who gives only a threshold leaves the rate to each offer.
    """
    shop = offer.shop
    rate, free_from = (
        None if amount is None else rates.convert(amount, shop.currency or offer.currency)
        for amount in (shop.shipping_flat, shop.free_shipping_from)
    )
    if shop.shipping_flat is None:
        rate = _in_site_terms(offer.shipping, offer, rates)
        if shop.free_shipping_from is None:
            free_from = _in_site_terms(offer.free_shipping_from, offer, rates)
    return ShippingRule(rate, free_from)


def _in_site_terms(shown: Decimal | None, offer: Offer, rates: Rates) -> Decimal | None:
    if shown is None:
        return None
    return rates.convert(with_tax(shown, offer.currency, offer.shop), offer.currency)


def _excluded(priced: PricedOffer, reason: Exclusion) -> PricedOffer:
    return replace(priced, exclusion=priced.exclusion or reason)


def _cost(priced: PricedOffer, with_shipping: bool) -> Decimal:
    cost = priced.total if with_shipping else priced.price
    if cost is None:
        raise ValueError("An unranked offer has no cost.")
    return cost


def _is_fresh(checked_at: datetime.datetime | None, shop: Shop, now: datetime.datetime) -> bool:
    return checked_at is not None and now < checked_at + shop.fresh_for


def _exclusion(offer: Offer, price: Decimal | None, now: datetime.datetime) -> Exclusion | None:
    reasons = {
        Exclusion.NOT_NEW: offer.condition != Condition.NEW,
        Exclusion.MISSING: offer.is_missing,
        Exclusion.HELD: offer.is_price_in_doubt,
        Exclusion.SOLD_OUT: offer.availability == Availability.OUT_OF_STOCK,
        Exclusion.NO_PRICE: offer.price is None or offer.is_undeliverable,
        Exclusion.STALE: not _is_fresh(offer.price_checked_at, offer.shop, now),
        Exclusion.NO_RATE: price is None,
    }
    return next((reason for reason, applies in reasons.items() if applies), None)
