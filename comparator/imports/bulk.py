"""Adding shops or products from a table."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import timedelta
from decimal import Decimal
from itertools import islice
from typing import Any

from django.core.exceptions import ValidationError

from comparator.catalogue.cleaning import clean_text
from comparator.catalogue.curating import define_product
from comparator.catalogue.models import Product
from comparator.imports.problems import MAX_MESSAGE_LENGTH, Problems
from comparator.shops.registering import feed_address, register_shop
from extraction.feeds.cells import read_barcode, read_money, read_sign
from extraction.feeds.items import BadRow, line_of
from extraction.tables import Row, Table, TableError, open_table

MAX_ROWS = 5000

_ADDRESS_COLUMNS = ("url", "address", "website")
_NAME_COLUMNS = ("name", "product", "title", "query")
_GTIN_COLUMNS = ("gtin", "ean", "upc", "barcode")
_MODEL_COLUMNS = ("model_code", "model", "mpn")
_INTERVAL = re.compile(
    r"([0-9]{1,6}(?:[.,][0-9]{1,2})?)\s*(m(?:in|inute)?|h(?:r|our)?|d(?:ay)?|w(?:eek)?)s?"
)
_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


@dataclass
class BulkOutcome:
    kind: str
    warnings: list[str]
    added: int = 0
    known: int = 0
    problems: Problems = field(default_factory=Problems)

    @property
    def summary(self) -> str:
        return (
            f"New {self.kind}: {self.added:,}. Known already: {self.known:,}."
            f" Bad rows left out: {self.problems.count:,}."
        )


def add_shops(data: bytes, allow_private: bool = False) -> BulkOutcome:
    """Raises TableError. A shop that is registered already keeps its settings."""

    def add(row: Row) -> bool:
        address = row.first(*_ADDRESS_COLUMNS)
        return register_shop(address, allow_private=allow_private, **_shop_options(row))[1]

    return _add_rows("shops", open_table(data, *zip(_ADDRESS_COLUMNS)), add)


def add_products(data: bytes) -> BulkOutcome:
    """Raises TableError."""
    defined = set(Product.objects.filter(is_tracked=True).values_list("pk", flat=True))

    def add(row: Row) -> bool:
        gtin = row.first(*_GTIN_COLUMNS)
        product = define_product(
            name=row.first(*_NAME_COLUMNS),
            gtin=read_barcode(gtin) or gtin,
            model_code=row.first(*_MODEL_COLUMNS),
        )
        is_new = product.pk not in defined
        defined.add(product.pk)
        return is_new

    headers = zip(_NAME_COLUMNS + _GTIN_COLUMNS + _MODEL_COLUMNS)
    return _add_rows("products", open_table(data, *headers), add)


def _add_rows(kind: str, table: Table, add: Callable[[Row], bool]) -> BulkOutcome:
    rows = list(islice(table.rows, MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise TableError(f"The file has more than {MAX_ROWS:,} rows. Split it.")
    outcome = BulkOutcome(kind, [clean_text(each, MAX_MESSAGE_LENGTH) for each in table.warnings])
    for row in rows:
        try:
            if row.problem:
                raise BadRow(row.problem)
            is_new = add(row)
        except (BadRow, ValidationError) as error:
            outcome.problems.add(line_of(row), _explain(error))
        else:
            outcome.added += is_new
            outcome.known += not is_new
    return outcome


def _explain(error: BadRow | ValidationError) -> str:
    if isinstance(error, BadRow):
        return str(error)
    if hasattr(error, "error_dict"):
        return " ".join(f"{name}: {said[0]}" for name, said in error.message_dict.items())
    return " ".join(error.messages)


def _shop_options(row: Row) -> dict[str, Any]:
    currency = read_sign(row["currency"], None) if row["currency"] else None

    def amount(text: str) -> Decimal:
        money = read_money(text, currency)
        if money.currency != currency:
            raise BadRow(f"'{text}' is not in the currency that the currency column gives.")
        return money.amount

    readers: dict[str, Callable[[str], object]] = {
        "name": lambda text: clean_text(text, 200),
        "currency": lambda _: currency,
        "feed_url": feed_address,
        "depth": _whole_number,
        "max_pages": _whole_number,
        "delay": lambda text: float(amount(text)),
        "visit_interval": _interval,
        "shipping_flat": amount,
        "free_shipping_from": amount,
        "tax_rate": _percentage,
    }
    return {column: read(row[column]) for column, read in readers.items() if row[column]}


def _percentage(text: str) -> Decimal:
    rate = read_money(text.rstrip("% "), None).amount
    if 0 < rate < 1 and "%" not in text:  # a spreadsheet keeps 19% as 0.19
        raise BadRow(f"Write the tax rate '{text}' in percent, as the plain number 19 for 19%.")
    return rate


def _whole_number(text: str) -> int:
    if not (whole := re.fullmatch(r"([0-9]{1,9}(?:[.,'\s][0-9]{3}){0,2})(?:[.,]00?)?", text)):
        raise BadRow(f"'{text[:40]}' is not a whole number.")
    return int(re.sub(r"\D", "", whole[1]))


def _interval(text: str) -> timedelta:
    if not (spelled := _INTERVAL.fullmatch(text.lower())):
        raise BadRow(f"Write the interval '{text[:40]}' with its unit, such as 30 min or 1 day.")
    return timedelta(**{_UNITS[spelled[2][0]]: float(spelled[1].replace(",", "."))})
