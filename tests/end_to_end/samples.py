"""What the sample shops really sell, to hold our results against."""

from collections import defaultdict
from decimal import Decimal

from comparator.demo.storefronts import Pages


def true_offers(shops):
    """Each product page's address, with what is stocked there."""
    return {
        shop.url + card["path"][1:]: card["stocked"]
        for shop in shops
        for card in Pages(shop.storefront, season=0).cards
    }


def assert_offers_are_true(rows, shops):
    read = sorted((row["url"], Decimal(row["price"]), row["availability"]) for row in rows)
    assert read == sorted(
        (url, stocked.price, "in_stock" if stocked.in_stock else "out_of_stock")
        for url, stocked in true_offers(shops).items()
    )


def true_shipping(storefront, price):
    is_free = storefront.free_shipping_from and price >= Decimal(storefront.free_shipping_from)
    return 0 if is_free else Decimal(storefront.shipping_flat)


def assert_report_is_true(rows, shops):
    """Each item that is in stock somewhere, once, at its lowest cost on the basis that is named."""
    offers, costs = true_offers(shops), defaultdict(lambda: {"false": {}, "true": {}})
    for shop in shops:
        for url, stocked in true_offers([shop]).items():
            if stocked.in_stock:
                by_basis, price = costs[stocked.item.code], stocked.price
                by_basis["false"][url] = price
                by_basis["true"][url] = price + true_shipping(shop.storefront, price)

    assert sorted(offers[row["url"]].item.code for row in rows) == sorted(costs)
    for row in rows:
        rivals = costs[offers[row["url"]].item.code][row["includes_shipping"]]
        assert Decimal(row["total"]) == rivals[row["url"]] == min(rivals.values()), row
