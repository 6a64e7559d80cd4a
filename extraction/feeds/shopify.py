"""Shopify's `/products.json` and its product export. Neither names a currency."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from extraction.feeds.cells import read_barcode, read_figure, read_flag, set_price
from extraction.feeds.items import (
    BadRow,
    Context,
    Entries,
    Item,
    Problem,
    category_path,
    describe_variant,
    line_of,
    plain_text,
    read_rows,
)
from extraction.identifiers import read_gtin
from extraction.tables import Row, Table
from extraction.values import Availability, Reading
from extraction.variants import name_variant
from extraction.words import read_condition

# Shopify renamed the export's columns; files in both spellings are about.
HEADERS = [("handle", "variant_price"), ("url_handle", "price")]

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


def read_export(table: Table, context: Context) -> Entries:
    """Only a product's first row describes it. Rows without a price add pictures."""
    products: dict[str, Row] = {}

    def read(row: Row) -> Item | None:
        handle = row.first("handle", "url_handle")
        if row["title"]:
            products[handle] = Row(row.line, {k: cell for k, cell in row.cells.items() if cell})
        if not row.first("variant_price", "price"):
            return None
        if handle not in products:
            raise BadRow(f"No earlier row gives '{handle[:60]}' a title.")
        product = products[handle]
        is_hidden = read_flag(product.first("published", "published_on_online_store")) is False
        if is_hidden or product["status"].casefold() in ("draft", "archived"):
            return None
        return _export_item(handle, product, row, context)

    return read_rows(table.rows, read)


def _export_item(handle: str, product: Row, row: Row, context: Context) -> Item:
    picture = row.first("variant_image", "variant_image_url")
    reading = Reading(
        name=product["title"],
        url=f"/products/{quote(handle)}",
        brand=product["vendor"] or None,
        description=plain_text(product.first("body", "description")),
        category=category_path(product.first("type", "product_category")),
        image=picture or product.first("image_src", "product_image_url") or None,
        sku=row.first("variant_sku", "sku").lstrip("'") or None,
        gtin=read_barcode(row.first("variant_barcode", "barcode")),
        mpn=row["google_shopping_/_mpn"] or None,
        condition=read_condition(product["google_shopping_/_condition"]),
        availability=_export_stock(row),
    )
    options = [(product[f"option{n}_name"], row[f"option{n}_value"]) for n in _OPTION_NUMBERS]
    _name_variant(reading, options)
    former = row.first("variant_compare_at_price", "compare_at_price")
    set_price(reading, row.first("variant_price", "price"), former, context.currency)
    return Item(
        line_of(row), "/".join([handle, *(value for _, value in options if value)]), reading
    )


def _export_stock(row: Row) -> Availability | None:
    quantity = read_figure(row.first("variant_inventory_qty", "inventory_quantity"))
    if quantity is None:
        return None
    if quantity > 0:
        return Availability.IN_STOCK
    policy = row.first("variant_inventory_policy", "continue_selling_when_out_of_stock")
    sells_on = policy.casefold() == "continue" or read_flag(policy)
    return Availability.PREORDER if sells_on else Availability.OUT_OF_STOCK


def _name_variant(reading: Reading, options: list[tuple[str, str]]) -> None:
    if chosen := [
        (name, value.strip()) for name, value in options if value not in ("", _NO_OPTIONS)
    ]:
        reading.name = f"{reading.name} - {' / '.join(value for _, value in chosen)}"
        describe_variant(reading, chosen)
