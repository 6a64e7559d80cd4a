"""Catalogue rows for tests. Each call leaves the product's summary current."""

from decimal import Decimal
from itertools import count

from django.utils import timezone

from comparator.catalogue.models import Offer, PriceObservation, Product, SiteCurrency
from comparator.catalogue.summaries import refresh_summaries
from comparator.shops.models import Shop

_numbers = count(1)


def make_shop(name=None, **fields):
    number = next(_numbers)
    fields.setdefault("url", f"https://shop{number}.example/")
    return Shop.objects.create(name=name or f"Shop {number}", **fields)


def make_product(name="Norvik K200 kettle", **fields):
    return Product.objects.create(name=name, **fields)


def make_offer(product, price="10.00", shop=None, **fields):
    """A new, fresh offer in stock. The first offer's currency becomes the site's."""
    shop, now = shop or make_shop(), timezone.now()
    url = fields.pop("url", f"{shop.url}item/{next(_numbers)}")
    defaults = {
        "name": product.name,
        "key": url,
        "currency": "EUR",
        "availability": "in_stock",
        "price_checked_at": now,
        "stock_checked_at": now,
    }
    amount = None if price is None else Decimal(price)
    offer = Offer.objects.create(
        product=product, shop=shop, url=url, price=amount, **defaults | fields
    )
    SiteCurrency.objects.get_or_create(pk=1, defaults={"code": offer.currency})
    if amount is not None:
        PriceObservation.objects.create(
            offer=offer, observed_at=offer.price_checked_at, price=amount, currency=offer.currency
        )
    refresh_summaries([product.pk])
    return offer
