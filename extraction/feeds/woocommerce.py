"""WooCommerce's Store API."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any

from extraction.feeds.cells import (
    read_figure,
    read_sign,
    set_price,
)
from extraction.feeds.items import (
    Context,
    Item,
    category_path,
    plain_text,
)
from extraction.values import Availability, Reading
from extraction.variants import name_variant

_OPTION_SEPARATOR = re.compile(r", (?=[^,:]{1,100}: )")
_CHOICE_PARAMETERS = re.compile(r"[?&]attribute_.*")
_PARENT_FIELDS = ("name", "brands", "categories", "description", "average_rating", "review_count")


def with_variations(products: list[Any], variations: list[Any]) -> list[Any]:
    """The products, each variable one replaced by its variations if all of them are given."""
    by_parent = defaultdict(list)
    for variation in variations:
        if isinstance(variation, dict) and isinstance(variation.get("parent"), int):
            by_parent[variation["parent"]].append(variation)
    listed = []
    for product in products:
        is_product = isinstance(product, dict) and isinstance(product.get("id"), int)
        own = by_parent.get(product["id"], []) if is_product else []
        if own and len(own) >= len(product.get("variations") or ()):
            shared = {name: product[name] for name in _PARENT_FIELDS if product.get(name)}
            listed += [variation | shared for variation in own]
        else:
            listed.append(product)
    return listed


def read_product(product: Mapping[str, Any], place: str, context: Context) -> Iterator[Item]:
    prices = product["prices"]
    if product.get("type") == "grouped":  # its parts are listed too
        return

    def amount(minor_units: str) -> str:
        return f"{Decimal(int(minor_units or 0)).scaleb(-prices['currency_minor_unit']):.4f}"

    def first(field: str, part: str) -> str | None:
        return next((plain_text(entry[part]) for entry in product.get(field) or ()), None)

    reading = Reading(
        name=plain_text(product["name"]),
        url=product["permalink"].strip(),
        sku=plain_text(product.get("sku")),
        brand=first("brands", "name"),
        image=first("images", "src"),
        category=category_path(first("categories", "name") or ""),
        description=plain_text(product.get("description") or product.get("short_description")),
        availability=_stock(product.get("is_in_stock"), product.get("is_on_backorder", False)),
        review_count=int(product.get("review_count") or 0),
        rating=read_figure(str(product.get("average_rating"))) or None,
    )
    if options := _options(plain_text(product.get("variation")) or ""):
        name_variant(reading, options)
        reading.variant_id = str(product["id"])
        reading.page_url = _CHOICE_PARAMETERS.sub("", reading.url or "")
    # `sale_price` is filled in even when there is no sale.
    former = amount(prices["regular_price"]) if product.get("on_sale") else ""
    spread = prices.get("price_range")
    price = amount(spread["min_amount"] if spread else prices["price"])
    set_price(reading, price, former, read_sign(prices["currency_code"], context.currency))
    reading.price_is_from = bool(spread) and spread["min_amount"] != spread["max_amount"]
    yield Item(place, str(product["id"]), reading)


def _options(variation: str) -> dict[str, str]:
    """A variation is described as "Color: Red, Size: Large"."""
    pairs = (part.rpartition(": ") for part in _OPTION_SEPARATOR.split(variation))
    return {label or "Option": value for label, _, value in pairs if value}


def _stock(in_stock: bool | None, is_backorder: bool) -> Availability | None:
    if is_backorder:
        return Availability.PREORDER
    if in_stock is None:
        return None
    return Availability.IN_STOCK if in_stock else Availability.OUT_OF_STOCK
