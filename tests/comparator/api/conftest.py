from types import SimpleNamespace

import pytest
from django.contrib.auth.models import User
from rest_framework.authtoken.models import Token
from rest_framework.test import APIClient

from comparator.catalogue.models import Category, Review
from tests.factories import make_offer, make_product, make_shop


def client_of(user):
    token = Token.objects.create(user=user)
    return APIClient(headers={"Authorization": f"Token {token.key}"})


@pytest.fixture
def visitor(db):
    return APIClient()


@pytest.fixture
def shopper(db):
    return client_of(User.objects.create_user("shopper@example.org", password="a long password"))


@pytest.fixture
def staff(admin_user):
    return client_of(admin_user)


@pytest.fixture
def market(db):
    near, far = make_shop("Near", shipping_flat=1), make_shop("Far", shipping_flat=6)
    kettle = make_product(category=Category.objects.create(name="Kitchen"))
    offers = [make_offer(kettle, "20.00", near), make_offer(kettle, "18.50", far)]
    for offer in offers:
        Review.objects.create(offer=offer, fingerprint="a", text="The lid is excellent.", rating=5)
    radio = make_offer(make_product("Radio"), "1299.00", far).product
    return SimpleNamespace(near=near, far=far, kettle=kettle, radio=radio, offers=offers)
