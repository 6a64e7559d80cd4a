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


def assert_report_is_true(rows, shops):
    """Before shipping: each item that is in stock somewhere, once, at its lowest price."""
    offers, prices = true_offers(shops), defaultdict(list)
    for stocked in offers.values():
        if stocked.in_stock:
            prices[stocked.item.code].append(stocked.price)
    reported = sorted((offers[row["url"]].item.code, Decimal(row["price"])) for row in rows)
    assert reported == sorted((code, min(asked)) for code, asked in prices.items())
