from decimal import Decimal

import pytest
from django.db.models import Sum

from comparator.core.money import plain
from comparator.shops.models import Shop
from tests.factories import make_shop


@pytest.mark.parametrize(
    ("amount", "currency", "printed"),
    [
        ("1299", "EUR", "1299.00"),
        ("1300.0000", "JPY", "1300"),
        ("1.25", "KWD", "1.250"),
        ("0.0450", "USD", "0.045"),
    ],
)
def test_amounts_print_with_their_currencys_places_and_lose_nothing(amount, currency, printed):
    assert plain(Decimal(amount), currency) == printed


@pytest.mark.django_db
def test_stored_amounts_add_up_exactly():
    for amount in ("0.10", "0.20"):
        make_shop(shipping_flat=Decimal(amount))

    assert Shop.objects.aggregate(total=Sum("shipping_flat"))["total"] == Decimal("0.3")
