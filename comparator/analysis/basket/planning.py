"""From products and quantities to orders, using only offers that may be called cheapest."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from django.utils import timezone
from django.utils.translation import gettext as _

from comparator.analysis.basket.optimiser import best_single_shop, cheapest_choice
from comparator.analysis.basket.quotes import Quote, by_shop, shipping, subtotal, total_cost
from comparator.catalogue.loading import offers_to_rank
from comparator.catalogue.models import Product
from comparator.catalogue.ranking import PricedOffer, rank_offers
from comparator.catalogue.rates import Rates, current_rates
from comparator.catalogue.shipping import FREE, ShippingRule
from comparator.shops.models import Shop

MAX_LINES = 100
MAX_QUANTITY = 999


class BasketError(ValueError):
    """The basket is past a limit, or names a product that does not exist."""


@dataclass(frozen=True)
class Line:
    product: Product
    priced: PricedOffer
    quantity: int
    amount: Decimal


@dataclass(frozen=True)
class Order:
    shop: Shop
    lines: list[Line]
    subtotal: Decimal
    shipping: Decimal | None  # None when the plan is before shipping

    @property
    def total(self) -> Decimal:
        return self.subtotal + (self.shipping or FREE)


@dataclass(frozen=True)
class Split:
    orders: list[Order]

    @property
    def total(self) -> Decimal:
        return sum((order.total for order in self.orders), FREE)


@dataclass(frozen=True)
class BasketPlan:
    currency: str
    includes_shipping: bool  # only when it is known for every offer that could be chosen
    rates_date: datetime.date | None
    unavailable: list[Product]  # left out, because nobody can buy them today
    single: Split | None  # None when no shop has everything
    split: Split | None  # None when the cap on shops cannot be met
    is_optimal: bool  # otherwise, the best that was found in time


def plan_basket(quantities: Mapping[int, int], max_shops: int | None = None) -> BasketPlan:
    _check_limits(quantities, max_shops)
    wanted, rates = _living_products(quantities), current_rates()
    lines = _buyable_lines(wanted, rates)
    with_shipping = all(
        line.priced.shipping_rule.charge(line.amount) is not None for line in lines.values()
    )
    quotes = [_quote(line, with_shipping) for line in lines.values()]

    single = split = best_single_shop(quotes)
    is_optimal = True
    if quotes and max_shops != 1:
        choice = cheapest_choice(quotes, max_shops or len(by_shop(quotes)))
        # The single shop comes first, so that it wins a tie.
        found = filter(None, [single, choice.quotes])
        split = min(found, key=total_cost, default=None)
        is_optimal = choice.is_proven

    def as_split(chosen: list[Quote]) -> Split:
        orders = [
            Order(
                shop=lines[order[0].offer].priced.offer.shop,
                lines=[lines[quote.offer] for quote in order],
                subtotal=subtotal(order),
                shipping=shipping(order) if with_shipping else None,
            )
            for order in by_shop(chosen).values()
        ]
        return Split(sorted(orders, key=lambda order: -order.total))

    available = {quote.product for quote in quotes}
    dates = filter(None, (rates.date(line.priced.offer.currency) for line in lines.values()))
    return BasketPlan(
        currency=rates.currency,
        includes_shipping=with_shipping,
        rates_date=min(dates, default=None),
        unavailable=[product for product in wanted if product.pk not in available],
        single=as_split(single) if single else None,
        split=as_split(split) if split else None,
        is_optimal=is_optimal,
    )


def _check_limits(quantities: Mapping[int, int], max_shops: int | None) -> None:
    if len(quantities) > MAX_LINES:
        raise BasketError(_("A basket holds at most %d products.") % MAX_LINES)
    if not all(1 <= quantity <= MAX_QUANTITY for quantity in quantities.values()):
        raise BasketError(_("A quantity is a number from 1 to %d.") % MAX_QUANTITY)
    if max_shops is not None and max_shops < 1:
        raise BasketError(_("Allow at least one shop."))


def _living_products(quantities: Mapping[int, int]) -> dict[Product, int]:
    products = Product.objects.select_related("merged_into").in_bulk(quantities)
    wanted: dict[Product, int] = {}
    for product_id, quantity in quantities.items():
        if (product := products.get(product_id)) is None:
            raise BasketError(_("There is no product %d.") % product_id)
        wanted[product.final] = wanted.get(product.final, 0) + quantity
    return wanted


def _buyable_lines(wanted: dict[Product, int], rates: Rates) -> dict[int, Line]:
    """Every way to buy each product, by offer id."""
    now, lines = timezone.now(), {}
    offers = offers_to_rank([product.pk for product in wanted])
    for product, quantity in wanted.items():
        for priced in rank_offers(offers.get(product.pk, []), rates, now).ranked:
            if priced.price is not None:
                lines[priced.offer.pk] = Line(product, priced, quantity, priced.price * quantity)
    return lines


def _quote(line: Line, with_shipping: bool) -> Quote:
    offer, rule = line.priced.offer, line.priced.shipping_rule if with_shipping else ShippingRule()
    return Quote(offer.pk, line.product.pk, offer.shop_id, line.amount, rule)
