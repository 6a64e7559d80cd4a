"""Storing and printing amounts of money."""

from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal, InvalidOperation
from functools import cache
from typing import Any

from babel.numbers import get_currency_precision, is_currency
from django import forms
from django.core.exceptions import ValidationError
from django.db import models

STORED_PLACES = 4
LARGEST_AMOUNT = Decimal(10) ** 12


@dataclass(frozen=True)
class UnitPrice:
    amount: Decimal  # before shipping, to four places
    unit: str  # "kg", "l" or "piece"


class AmountField(models.Field):
    """A Decimal kept as whole ten-thousandths, because SQLite adds decimals up as floats."""

    def get_internal_type(self) -> str:
        return "BigIntegerField"

    def from_db_value(self, value: int | None, *_: object) -> Decimal | None:
        return None if value is None else Decimal(value).scaleb(-STORED_PLACES)

    def to_python(self, value: Any) -> Decimal | None:
        try:
            return None if value is None else Decimal(str(value))
        except InvalidOperation as error:
            raise ValidationError(f"'{value}' is not an amount.") from error

    def get_prep_value(self, value: Any) -> int | None:
        amount = self.to_python(value)
        return None if amount is None else round(amount.scaleb(STORED_PLACES))

    def formfield(self, *args: Any, **options: Any) -> forms.Field | None:
        limits = {"min_value": 0, "max_value": LARGEST_AMOUNT, "decimal_places": STORED_PLACES}
        return super().formfield(**{"form_class": forms.DecimalField, **limits, **options})


@cache
def _minor_unit(currency: str) -> Decimal:
    return Decimal(1).scaleb(-get_currency_precision(currency))


def rounded(amount: Decimal, currency: str) -> Decimal:
    """To the currency's own places: 1299.00 EUR, 1299 JPY, 1.250 KWD."""
    return amount.quantize(_minor_unit(currency), ROUND_HALF_UP)


def plain(amount: Decimal | None, currency: str) -> str:
    """The amount as exports print it, with the currency's places unless that would change it."""
    if amount is None:
        return ""
    usual = rounded(amount, currency)
    return f"{usual if usual == amount else amount.normalize():f}"


def validate_currency(code: str) -> None:
    if not is_currency(code):
        raise ValidationError(f"'{code}' is not a currency code such as EUR or USD.")
