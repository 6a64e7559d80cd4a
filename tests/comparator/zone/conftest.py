from datetime import timedelta
from decimal import Decimal
from types import SimpleNamespace

import pytest
from django.utils import timezone

from comparator.catalogue.models import Category
from tests.factories import make_offer, make_product, make_shop


@pytest.fixture
def market(db):
    """Two shops, each the cheaper for one of two products."""
    kitchen = Category.objects.create(name="Kitchen")
    kettles = Category.objects.create(name="Kettles", parent=kitchen)
    ash, birch = (make_shop(name, shipping_flat=Decimal(4)) for name in ("Ash", "Birch"))
    kettle = make_product("Norvik K-200 kettle", brand="Norvik", category=kettles)
    toaster = make_product("Brisa T5 toaster", brand="Brisa", category=kitchen)
    best = make_offer(kettle, "30.00", ash, colour="red", rating=4.5, old_price=Decimal(90))
    earlier = timezone.now() - timedelta(days=20)
    best.observations.create(observed_at=earlier, price="36.00", currency="EUR")
    best.reviews.create(fingerprint="a", text="The handle is excellent.", rating=5)
    best.reviews.create(fingerprint="b", text="The lid is terrible.", rating=1)
    make_offer(kettle, "45.00", birch, colour="black", availability="")
    make_offer(kettle, "15.00", birch, condition="used")
    make_offer(toaster, "1200.00", ash)
    make_offer(toaster, "1100.00", birch)
    kettle.attributes.create(name="Power", value="2 kW")
    toaster.attributes.create(name="Power", value="1 kW")
    pages = [
        "/",
        "/search/?q=kettle",
        f"/search/?category={kitchen.pk}&shop={ash.pk}&brand=Norvik&attribute=Power=2+kW",
        f"/products/{kettle.pk}/",
        f"/products/{kettle.pk}/report/",
        f"/compare/?p={kettle.pk}&p={toaster.pk}",
        "/categories/",
        f"/categories/{kettles.pk}/",
        "/shops/",
        f"/shops/{ash.pk}/",
        f"/basket/?items={kettle.pk}:2,{toaster.pk}:1",
        "/for-you/",
        "/how-we-rank/",
    ]
    return SimpleNamespace(
        kettle=kettle,
        toaster=toaster,
        best=best,
        ash=ash,
        birch=birch,
        kettles=kettles,
        pages=pages,
    )
