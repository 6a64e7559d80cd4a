from datetime import timedelta
from decimal import Decimal
from types import SimpleNamespace

import pytest
from django.utils import timezone

from comparator.catalogue.models import Category, PriceObservation, Review
from comparator.visits.models import ShopState
from tests.factories import make_offer, make_product, make_shop


@pytest.fixture
def market(db):
    """Near wins the kettle only once shipping counts; Far wins the radio."""
    kitchen = Category.objects.create(name="Kitchen")
    near, far = make_shop("Près", shipping_flat=1), make_shop("=Far", shipping_flat=6)
    kettle = make_product("=1+1 Βραστήρας Чайник <b>é", category=kitchen)
    radio = make_product("Radio")
    winner = make_offer(kettle, "20.00", near)
    make_offer(kettle, "18.50", far)
    make_offer(kettle, "5.00", far, availability="out_of_stock")
    make_offer(radio, "1299.00", far)
    make_offer(make_product("Sold-out lamp"), "9.00", near, availability="out_of_stock")
    for days, price, status in ((60, 30, "accepted"), (5, 25, "accepted"), (3, 2, "struck")):
        PriceObservation.objects.create(
            offer=winner,
            observed_at=timezone.now() - timedelta(days=days),
            price=Decimal(price),
            currency="EUR",
            status=status,
        )
    Review.objects.create(offer=winner, fingerprint="a", text="The lid is excellent.", rating=5)
    ShopState.objects.create(shop=near, home_link_count=42, home_keywords=["kettles", "lamps"])
    return SimpleNamespace(kitchen=kitchen, near=near, far=far, kettle=kettle, radio=radio)
