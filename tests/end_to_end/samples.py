"""What the sample shops really sell, to hold our results against."""

from collections import defaultdict
from decimal import Decimal

from comparator.demo.storefronts import Pages


def true_offers(shops):
    """What is stocked, by its page's URL and its size."""
    return {
        (shop.url + card["path"][1:], stocked.item.size): stocked
        for shop in shops
        for card in Pages(shop.storefront, season=0).cards
        for stocked in card["stocked"].variants or [card["stocked"]]
    }


def place(row):
    return row["url"].partition("?variant=")[0], row["variant"]


def assert_offers_are_true(rows, shops):
    read = sorted((place(row), Decimal(row["price"]), row["availability"]) for row in rows)
    assert read == sorted(
        (where, stocked.price, "in_stock" if stocked.in_stock else "out_of_stock")
        for where, stocked in true_offers(shops).items()
    )


def true_shipping(storefront, price):
    is_free = storefront.free_shipping_from and price >= Decimal(storefront.free_shipping_from)
    return 0 if is_free else Decimal(storefront.shipping_flat)


def assert_report_is_true(rows, shops):
    """Each item that is in stock somewhere, once, at its lowest cost on the basis that is named."""
    offers, costs = true_offers(shops), defaultdict(lambda: {"false": {}, "true": {}})
    for shop in shops:
        for where, stocked in true_offers([shop]).items():
            if stocked.in_stock:
                by_basis, price = costs[stocked.item.code], stocked.price
                by_basis["false"][where] = price
                by_basis["true"][where] = price + true_shipping(shop.storefront, price)

    assert sorted(offers[place(row)].item.code for row in rows) == sorted(costs)
    for row in rows:
        rivals = costs[offers[place(row)].item.code][row["includes_shipping"]]
        assert Decimal(row["total"]) == rivals[place(row)] == min(rivals.values()), row
