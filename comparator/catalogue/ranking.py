"""The one rule for "cheapest". Pages, reports, the API and alerts all ask here."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from django.utils import timezone

from comparator.catalogue.loading import in_colour
from comparator.catalogue.models import Offer, Product
from comparator.catalogue.rates import Rates, current_rates
from comparator.catalogue.unit_prices import quantities_bought
from comparator.core.money import STORED_PLACES, UnitPrice, rounded
from comparator.shops.models import Shop
from extraction.titles import UnitQuantity
from extraction.values import Availability, Condition


class Exclusion(StrEnum):
    """Why an offer is listed but cannot be the cheapest."""

    NOT_NEW = "not_new"
    HELD = "held"
    SOLD_OUT = "sold_out"
    NO_PRICE = "no_price"
    STALE = "stale"
    NO_RATE = "no_rate"


@dataclass(frozen=True)
class PricedOffer:
    """An offer with its tax added and its amounts in the site's currency; None is unknown."""

    offer: Offer
    price: Decimal | None
    shipping: Decimal | None
    availability: str  # empty when the shop does not say, or has not said so lately
    exclusion: Exclusion | None
    quantity: UnitQuantity | None = None  # what the price buys

    @property
    def total(self) -> Decimal | None:
        return None if self.price is None or self.shipping is None else self.price + self.shipping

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
    """Price one product's offers, which settle each other's doubtful quantities."""
    bought = zip(rivals, quantities_bought(rivals), strict=True)
    return [_priced(offer, quantity, rates, now) for offer, quantity in bought]


def price_offer(offer: Offer, rates: Rates, now: datetime.datetime) -> PricedOffer:
    return price_offers([offer], rates, now)[0]


def _priced(
    offer: Offer, quantity: UnitQuantity | None, rates: Rates, now: datetime.datetime
) -> PricedOffer:
    price = shipping = None
    if offer.price is not None:
        gross = with_tax(offer.price, offer.currency, offer.shop)
        price = rates.convert(gross, offer.currency)
        if offer.shipping is not None:
            shipping = rates.convert(
                with_tax(offer.shipping, offer.currency, offer.shop), offer.currency
            )
        elif price is not None:
            shipping = shipping_by_rule(offer.shop, price, offer.currency, rates)
    is_stock_known = offer.availability == Availability.OUT_OF_STOCK or _is_fresh(
        offer.stock_checked_at, offer.shop, now
    )
    availability = offer.availability if is_stock_known else ""
    return PricedOffer(
        offer, price, shipping, availability, _exclusion(offer, price, now), quantity
    )


def with_tax(amount: Decimal, currency: str, shop: Shop) -> Decimal:
    return rounded(amount * (100 + shop.tax_rate) / 100, currency) if shop.tax_rate else amount


def shipping_by_rule(shop: Shop, order: Decimal, currency: str, rates: Rates) -> Decimal | None:
    """Shipping on an order, both in the site's currency. `currency` is the shop's offers'."""
    rule_currency = shop.currency or currency
    if shop.free_shipping_from is not None:
        threshold = rates.convert(shop.free_shipping_from, rule_currency)
        if threshold is not None and order >= threshold:
            return Decimal(0)
    return None if shop.shipping_flat is None else rates.convert(shop.shipping_flat, rule_currency)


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
        Exclusion.HELD: offer.is_held,
        Exclusion.SOLD_OUT: offer.availability == Availability.OUT_OF_STOCK,
        Exclusion.NO_PRICE: offer.price is None,
        Exclusion.STALE: not _is_fresh(offer.price_checked_at, offer.shop, now),
        Exclusion.NO_RATE: price is None,
    }
    return next((reason for reason, applies in reasons.items() if applies), None)
