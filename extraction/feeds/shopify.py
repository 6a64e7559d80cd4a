"""Shopify's `/products.json`, which names no currency."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from extraction.feeds.cells import set_price
from extraction.feeds.items import (
    BadRow,
    Context,
    Entries,
    Item,
    Problem,
    category_path,
    describe_variant,
    plain_text,
)
from extraction.identifiers import read_gtin
from extraction.values import Availability, Reading
from extraction.variants import name_variant

_NO_OPTIONS = "Default Title"
_OPTION_NUMBERS = (1, 2, 3)


def read_product(product: Mapping[str, Any], place: str, context: Context) -> Entries:
    names = [option["name"] for option in product.get("options") or ()]
    for variant in product["variants"]:
        picture = variant.get("featured_image") or (product.get("images") or [{}])[0]
        reading = Reading(
            name=product["title"].strip(),
            url=f"/products/{quote(product['handle'])}",
            brand=plain_text(product.get("vendor")),
            description=plain_text(product.get("body_html")),
            category=category_path(product.get("product_type") or ""),
            image=plain_text(picture.get("src")),
            sku=plain_text(variant.get("sku")),
            gtin=read_gtin(variant.get("barcode")),
            variant_id=str(variant["id"]),
        )
        if "available" in variant:
            in_stock = variant["available"]
            reading.availability = Availability.IN_STOCK if in_stock else Availability.OUT_OF_STOCK
        values = [variant.get(f"option{number}") or "" for number in _OPTION_NUMBERS]
        options = {name: value.strip() for name, value in zip(names, values, strict=False) if value}
        if len(product["variants"]) > 1:
            # The bare URL shows the first variant that is in stock, so it is no variant's own.
            reading.page_url, reading.url = reading.url, f"{reading.url}?variant={variant['id']}"
            name_variant(reading, options or {"Title": variant["title"]})
        else:
            _name_variant(reading, list(options.items()))
        price, former = (_decimal(variant.get(name)) for name in ("price", "compare_at_price"))
        try:
            set_price(reading, price, former, context.currency)
        except BadRow as error:  # such as a free sample, which must not cost the other variants
            yield Problem(place, str(error))
        else:
            yield Item(place, str(variant["id"]), reading)


def _decimal(amount: str | None) -> str:
    """The endpoint's dot is a decimal point even before three digits."""
    return f"{amount}0" if amount and amount[-4:-3] == "." else amount or ""


def _name_variant(reading: Reading, options: list[tuple[str, str]]) -> None:
    if chosen := [
        (name, value.strip()) for name, value in options if value not in ("", _NO_OPTIONS)
    ]:
        reading.name = f"{reading.name} - {' / '.join(value for _, value in chosen)}"
        describe_variant(reading, chosen)
