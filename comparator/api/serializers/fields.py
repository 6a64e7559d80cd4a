from decimal import Decimal
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.fields import get_attribute

from comparator.core.money import LARGEST_AMOUNT, STORED_PLACES, plain


@extend_schema_field({"type": "string", "pattern": r"^-?\d+(\.\d+)?$", "example": "1299.00"})
class Amount(serializers.DecimalField):
    """A decimal string with its currency's places. That is the site's, unless a source is named."""

    def __init__(self, currency: str = "", **options: Any) -> None:
        self._currency_source = currency
        options |= {"min_value": Decimal(0), "max_value": LARGEST_AMOUNT}
        super().__init__(max_digits=None, decimal_places=STORED_PLACES, **options)

    def get_attribute(self, instance: Any) -> Any:
        if (amount := super().get_attribute(instance)) is None:
            return None
        source = self._currency_source
        own = get_attribute(instance, source.split(".")) if source else ""
        return plain(amount, own or self.context["rates"].currency)

    def to_representation(self, value: Any) -> str:
        return str(value)


class Id(serializers.PrimaryKeyRelatedField):
    def __init__(self, **options: Any) -> None:
        in_range = serializers.IntegerField(min_value=1, max_value=2**63 - 1)
        super().__init__(pk_field=in_range, **options)
