"""From products and quantities to orders, using only offers that may be called cheapest."""

import datetime
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from django.utils import timezone
from django.utils.translation import gettext as _

from comparator.analysis.basket.items import Item
from comparator.analysis.basket.optimiser import best_single_shop, cheapest_choice
from comparator.analysis.basket.quotes import Quote, by_shop, shipping, subtotal, total_cost
from comparator.catalogue.loading import in_colour, offers_to_rank
from comparator.catalogue.models import Product
from comparator.catalogue.ranking import PricedOffer, rank_offers
from comparator.catalogue.rates import Rates, current_rates
from comparator.catalogue.shipping import FREE, ShippingRule
from comparator.shops.models import Shop

MAX_LINES = 100
MAX_QUANTITY = 999

Quantities = Mapping[int, int] | Mapping[Item, int]  # a product's id is an item in any colour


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
    left_out: tuple[Item, ...] = ()  # the unavailable ones, with their colours


def plan_basket(quantities: Quantities, max_shops: int | None = None) -> BasketPlan:
    _check_limits(quantities, max_shops)
    wanted, rates = _living_products(quantities), current_rates()
    choices = _buyable_lines(wanted, rates)
    with_shipping = all(
        line.priced.shipping_rule.charge(line.amount) is not None for row in choices for line in row
    )
    lines = {
        _quote(number, line, with_shipping): line
        for number, row in enumerate(choices)
        for line in row
    }
    quotes = list(lines)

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
                shop=lines[order[0]].priced.offer.shop,
                lines=[lines[quote] for quote in order],
                subtotal=subtotal(order),
                shipping=shipping(order) if with_shipping else None,
            )
            for order in by_shop(chosen).values()
        ]
        return Split(sorted(orders, key=lambda order: -order.total))

    left_out = [choice for choice, row in zip(wanted, choices, strict=True) if not row]
    dates = filter(None, (rates.date(line.priced.offer.currency) for line in lines.values()))
    return BasketPlan(
        currency=rates.currency,
        includes_shipping=with_shipping,
        rates_date=min(dates, default=None),
        unavailable=[product for product, _colour in left_out],
        single=as_split(single) if single else None,
        split=as_split(split) if split else None,
        is_optimal=is_optimal,
        left_out=tuple(Item(product.pk, colour) for product, colour in left_out),
    )


def _check_limits(quantities: Quantities, max_shops: int | None) -> None:
    if len(quantities) > MAX_LINES:
        raise BasketError(_("A basket holds at most %d products.") % MAX_LINES)
    if not all(1 <= quantity <= MAX_QUANTITY for quantity in quantities.values()):
        raise BasketError(_("A quantity is a number from 1 to %d.") % MAX_QUANTITY)
    if max_shops is not None and max_shops < 1:
        raise BasketError(_("Allow at least one shop."))


def _living_products(quantities: Quantities) -> dict[tuple[Product, str], int]:
    items = [(Item.of(wanted), quantity) for wanted, quantity in quantities.items()]
    products = (
        Product.objects.visible()
        .select_related("merged_into")
        .in_bulk([i.product for i, _n in items])
    )
    wanted: Counter[tuple[Product, str]] = Counter()
    for item, quantity in items:
        if (product := products.get(item.product)) is None:
            raise BasketError(_("There is no product %d.") % item.product)
        wanted[product.final, item.colour] += quantity
    return wanted


def _buyable_lines(wanted: dict[tuple[Product, str], int], rates: Rates) -> list[list[Line]]:
    """For each product in its colour, every way to buy it."""
    now, offers = timezone.now(), offers_to_rank([product.pk for product, _colour in wanted])
    return [
        [
            Line(product, priced, quantity, priced.price * quantity)
            for priced in rank_offers(
                in_colour(offers.get(product.pk, []), colour), rates, now
            ).ranked
            if priced.price is not None
        ]
        for (product, colour), quantity in wanted.items()
    ]


def _quote(number: int, line: Line, with_shipping: bool) -> Quote:
    """To the optimiser, each of the basket's lines is a product of its own."""
    offer, rule = line.priced.offer, line.priced.shipping_rule if with_shipping else ShippingRule()
    return Quote(offer.pk, number, offer.shop_id, line.amount, rule)
