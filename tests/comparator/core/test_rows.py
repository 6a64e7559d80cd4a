from datetime import UTC, datetime
from decimal import Decimal

import pytest
from django.forms import model_to_dict

from comparator.catalogue.models import Offer
from comparator.core import rows
from comparator.shops.models import Shop

pytestmark = pytest.mark.django_db

SAID = {
    "name": "Kettle'); DROP TABLE x; -- 100%s",
    "price": Decimal("1299.95"),
    "specs": {"Größe": "1,7 l"},
    "rating": 4.5,
    "is_held": True,
    "price_checked_at": datetime(2026, 3, 29, 1, 30, 0, 250, UTC),
}


@pytest.fixture
def shop():
    return Shop.objects.create(name="Shop")


def test_a_row_is_read_as_the_orm_reads_it(shop):
    stored = Offer.objects.create(shop=shop, key="a", **SAID)
    [found] = rows.select(Offer, "name = %s", [SAID["name"]])
    assert model_to_dict(found) == model_to_dict(stored)
    assert found.is_held is True


def test_new_rows_get_their_own_ids_past_one_statements_limit(shop):
    offers = [Offer(shop=shop, key=str(number), **SAID) for number in range(1000)]
    rows.insert(offers)
    assert dict(Offer.objects.values_list("pk", "key")) == {one.pk: one.key for one in offers}
    assert model_to_dict(Offer.objects.last()) == model_to_dict(offers[-1])


def test_saving_writes_only_the_named_fields_of_stored_rows(shop):
    old = Offer.objects.create(shop=shop, key="old", **SAID)
    old.price, old.name = None, "Not written"
    rows.save([old, Offer(shop=shop, key="new", name="Toaster", price=Decimal(5))], ["price"])
    stored = set(Offer.objects.values_list("name", "price"))
    assert stored == {(SAID["name"], None), ("Toaster", Decimal(5))}


@pytest.mark.parametrize("keys", [[], ["a"], ["a", "c"]])
def test_one_of_selects_just_those_values(shop, keys):
    rows.insert([Offer(shop=shop, key=key) for key in "abc"])
    assert sorted(one.key for one in rows.select(Offer, rows.one_of("key", keys), keys)) == keys
