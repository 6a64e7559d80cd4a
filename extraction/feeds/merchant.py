"""Rows in Google Merchant's attributes, or in the plain columns that people and our export use."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import time
from decimal import Decimal

from extraction.currencies import read_currency
from extraction.feeds.cells import (
    is_during,
    read_barcode,
    read_figure,
    read_flag,
    read_id,
    read_moment,
    read_money,
    read_sign,
    set_price,
    set_sale_price,
)
from extraction.feeds.items import (
    BadRow,
    Context,
    Entries,
    FeedError,
    Item,
    category_path,
    describe_variant,
    line_of,
    plain_text,
    read_rows,
)
from extraction.tables import Row, Table, refuse_repeats
from extraction.values import Availability, Condition, Reading
from extraction.words import read_availability, read_condition

NAME_COLUMNS = ("name", "title", "product_name")
HEADERS = [*((name, "price") for name in NAME_COLUMNS), ("shop", "name")]

Rate = Mapping[str, str]  # one shipping service: its price, and where it goes

_DESTINATION = ("country", "region", "postal_code", "location_id", "location_group_name")
_RATE_PARTS = {1: "price", 2: "country:price", 3: "country:service:price"}
_USUAL_RATE_PARTS = "country:region:service:price"
_NOT_WHAT_IS_PAID = re.compile(
    r"\b(?:net|netto|ex|excl\w*|without|before|plus|per|cents|pence)\b", re.IGNORECASE
)
_MEASURE = re.compile(r"(\d+(?:[.,]\d+)?) ?[^\W\d]")
_FORMULA_GUARD = re.compile(r"^'(?=[=+@-])")


def read_merchant_table(table: Table, context: Context) -> Entries:
    refuse_repeats(table.columns, ("price", "sale_price", "currency"))
    note = table.notes.get("price", "")
    if _NOT_WHAT_IS_PAID.search(note):
        raise FeedError(
            f"The price column is headed '{note}', which may not be what a shopper pays. "
            "If it is, or if the shop's tax rate makes up the difference, head it just 'price'."
        )
    heading_sign = note if read_currency(note) else ""
    # Repeated shipping columns are for different countries, and we cannot tell which is ours.
    has_shipping = table.columns.count("shipping") == 1
    parts = table.notes.get("shipping", "").lower()

    def read(row: Row) -> Item | None:
        if read_flag(row["held"]):  # our export marks the prices that are in doubt
            return None
        row.cells.update({name: _FORMULA_GUARD.sub("", cell) for name, cell in row.cells.items()})
        rates = list(_text_rates(row["shipping"], parts)) if has_shipping else []
        if heading_sign and not row["currency"]:
            row.cells["currency"] = heading_sign
        return read_item(row, rates, context)

    return read_rows(table.rows, read)


def read_item(row: Row, rates: Sequence[Rate], context: Context) -> Item:
    if row["subscription_cost"]:
        raise BadRow("Its price needs a subscription, so it cannot be compared.")
    if not is_during(context.now, "", row["expiration_date"]):
        raise BadRow("It is past its expiration date.")
    reading = _description(row)
    currency = read_sign(row["currency"], context.currency) if row["currency"] else context.currency
    if row["sale_price"] and _is_sale_on(row, context):
        set_sale_price(reading, row["sale_price"], row["price"], currency)
    elif row["price"]:
        set_price(reading, row["price"], row["old_price"], currency)
    if row["currency"] and reading.price and reading.currency != currency:
        raise BadRow(f"The price is in {reading.currency}, but the currency is {currency}.")
    reading.price_is_from = bool(read_flag(row["price_is_from"]))
    reading.shipping = _shipping(rates, reading.currency)
    checked_at = read_moment(row["checked_at"], time.min) if row["checked_at"] else None
    identity = row["offer_key"] or read_id(row["id"])
    return Item(line_of(row), identity, reading, row["shop"], checked_at)


def _description(row: Row) -> Reading:
    by_code = f"{row['brand']} {row['mpn']}".strip() if row["mpn"] else ""
    category = row.first("category", "product_type") or row["google_product_category"]
    reviews = read_figure(row["review_count"])
    reading = Reading(
        name=_with_size(row.first(*NAME_COLUMNS) or by_code, row["size"]),
        url=row.first("url", "link", "product_url") or None,
        image=row.first("image_link", "image", "image_url") or None,
        description=plain_text(row["description"]),
        brand=row.first("brand", "manufacturer") or None,
        sku=row["sku"] or None,
        mpn=row["mpn"] or None,
        gtin=read_barcode(row.first("gtin", "ean", "upc", "barcode", "isbn")),
        category=() if category.isdecimal() else category_path(category),
        availability=_availability(row),
        condition=_condition(row["condition"]),
        rating=read_figure(row["rating"]),
        review_count=None if reviews is None else int(reviews),
    )
    describe_variant(reading, [("Colour", row.first("color", "colour")), ("Size", row["size"])])
    return reading


def _with_size(name: str, size: str) -> str:
    """Matching reads the name, and must not take 250 ml for a litre. S, M and 42 are left out."""
    measure = _MEASURE.search(size[:40])
    is_unsaid = name and measure and measure[1] not in re.findall(r"\d+(?:[.,]\d+)?", name)
    return f"{name} - {size}" if is_unsaid else name


def _condition(text: str) -> Condition | None:
    """No condition means new, so a grade such as "Good" must not be passed over."""
    condition = read_condition(text)
    if condition is None and text.casefold() not in ("", "-", "n/a"):
        raise BadRow(f"Write the condition '{text[:40]}' as new, used or refurbished.")
    return condition


def _availability(row: Row) -> Availability | None:
    text = row.first("availability", "in_stock", "stock")
    if (in_stock := read_flag(text)) is None:
        return read_availability(text) if text else None
    return Availability.IN_STOCK if in_stock else Availability.OUT_OF_STOCK


def _is_sale_on(row: Row, context: Context) -> bool:
    period = row["sale_price_effective_date"]
    if period and period.count("/") != 1:
        raise BadRow(f"Write the sale's period '{period[:60]}' as 2030-01-01/2030-01-31.")
    start, _, end = period.partition("/")
    return is_during(context.now, start, end)


def _text_rates(text: str, named_parts: str) -> Iterator[Rate]:
    """`US:CA:Overnight:16.00 USD,US:::4.99 USD`, in the parts that the header names, if it does."""
    for rate in re.split(r",(?=\s*(?:[A-Za-z]{2})?:)", text) if text else ():
        values = [value.strip() for value in rate.split(":")]
        parts = named_parts if "price" in named_parts else _RATE_PARTS.get(len(values))
        names = (name.strip().replace(" ", "_") for name in (parts or _USUAL_RATE_PARTS).split(":"))
        yield dict(zip(names, values, strict=False))


def _shipping(rates: Sequence[Rate], currency: str | None) -> Decimal | None:
    """The cheapest service, if that costs the same wherever it goes. Otherwise unknown."""
    cheapest: dict[tuple[str, ...], Decimal] = {}
    for rate in rates:
        text = rate.get("price", "")
        try:
            cost = read_money("0" if text.casefold() == "free" else text, currency)
        except BadRow:
            return None
        if cost.currency == currency:
            destination = tuple(rate.get(part, "") for part in _DESTINATION)
            cheapest[destination] = min(cost.amount, cheapest.get(destination, cost.amount))
    costs = set(cheapest.values())
    return costs.pop() if len(costs) == 1 else None
