from decimal import Decimal

from django.core.validators import MinValueValidator
from django.db import models

from comparator.core.money import validate_currency


class ExchangeRate(models.Model):
    currency = models.CharField(max_length=3, unique=True, validators=[validate_currency])
    per_euro = models.DecimalField(
        "units per euro",
        max_digits=15,
        decimal_places=6,
        validators=[MinValueValidator(Decimal("0.000001"))],
    )
    date = models.DateField()
    is_manual = models.BooleanField("set by an admin", default=False)

    class Meta:
        ordering = ["currency"]

    def __str__(self) -> str:
        return f"1 EUR = {self.per_euro} {self.currency}"


class SiteCurrency(models.Model):
    """One row: the currency that the summaries are in."""

    code = models.CharField(max_length=3)
    is_from_setting = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.code
