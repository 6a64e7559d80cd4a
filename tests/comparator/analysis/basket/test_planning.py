from decimal import Decimal

import pytest

from comparator.analysis.basket import MAX_LINES, BasketError, plan_basket
from tests.factories import make_offer, make_product, make_shop

pytestmark = pytest.mark.django_db


@pytest.fixture
def kettle():
    return make_product("Kettle")


@pytest.fixture
def toaster():
    return make_product("Toaster")


def shops_of(split):
    return sorted(order.shop.name for order in split.orders)


def test_a_dearer_line_is_chosen_when_it_reaches_free_shipping(kettle, toaster):
    near = make_shop("Near", shipping_flat=6, free_shipping_from=50)
    far = make_shop("Far", shipping_flat=1)
    make_offer(kettle, "30.00", near)
    make_offer(toaster, "20.00", near)
    make_offer(toaster, "15.00", far)

    plan = plan_basket({kettle.pk: 1, toaster.pk: 1})

    assert (shops_of(plan.split), plan.split.total) == (["Near"], Decimal(50))
    assert plan.includes_shipping and plan.is_optimal


def test_quantities_can_make_a_second_parcel_worth_it(kettle, toaster):
    near, far = make_shop("Near", shipping_flat=5), make_shop("Far", shipping_flat=5)
    make_offer(kettle, "30.00", near)
    make_offer(toaster, "20.00", near)
    make_offer(toaster, "18.00", far)

    assert shops_of(plan_basket({kettle.pk: 1, toaster.pk: 1}).split) == ["Near"]
    plan = plan_basket({kettle.pk: 1, toaster.pk: 3})
    assert (plan.split.total, plan.single.total) == (Decimal(94), Decimal(95))
    assert plan_basket({kettle.pk: 1, toaster.pk: 3}, max_shops=1).split.total == 95


def test_a_shop_never_wins_by_saying_nothing_about_shipping(kettle):
    make_offer(kettle, "30.00", make_shop("Frank", shipping_flat=5))
    make_offer(kettle, "31.00", make_shop("Silent"))

    plan = plan_basket({kettle.pk: 1})

    assert (shops_of(plan.split), plan.includes_shipping) == (["Frank"], False)
    assert plan.split.orders[0].shipping is None


def test_what_nobody_can_buy_is_named_and_left_out(kettle, toaster):
    make_offer(kettle, "30.00")
    make_offer(toaster, "9.00", availability="out_of_stock")
    make_offer(toaster, "8.00", is_held=True)

    plan = plan_basket({kettle.pk: 1, toaster.pk: 1})

    assert (plan.unavailable, plan.split.total) == ([toaster], Decimal(30))


def test_no_plan_is_given_when_the_cap_cannot_be_met(kettle, toaster):
    make_offer(kettle)
    make_offer(toaster)

    plan = plan_basket({kettle.pk: 1, toaster.pk: 1}, max_shops=1)

    assert (plan.single, plan.split) == (None, None)


def test_a_merged_product_is_bought_as_the_one_it_became(kettle):
    make_offer(kettle, "30.00")
    twin = make_product("Kettle again", merged_into=kettle)

    assert plan_basket({kettle.pk: 1, twin.pk: 2}).split.total == 90


@pytest.mark.parametrize(
    ("basket", "message"),
    [
        ({1: 0}, "quantity"),
        ({404: 1}, "no product 404"),
        (dict.fromkeys(range(MAX_LINES + 1), 1), "at most"),
    ],
)
def test_a_bad_basket_is_refused_with_the_cause(basket, message):
    with pytest.raises(BasketError, match=message):
        plan_basket(basket)


@pytest.mark.parametrize("threshold_by", ["page", "admin"])
def test_a_threshold_is_met_by_the_order_and_not_by_each_item(kettle, toaster, threshold_by):
    limit = {"free_shipping_from": Decimal(500)}
    by_admin, by_page = (limit, {}) if threshold_by == "admin" else ({}, limit)
    birch, alder = make_shop("Birch", **by_admin), make_shop("Alder", **by_admin)
    for product, price, shop in [
        (kettle, 400, birch),
        (toaster, 300, birch),
        (toaster, 295, alder),
    ]:
        make_offer(product, price, shop, shipping=Decimal("4.99"), **by_page)

    plan = plan_basket({kettle.pk: 1, toaster.pk: 1})

    assert (shops_of(plan.split), plan.split.total) == (["Birch"], 700)
    assert plan_basket({kettle.pk: 1}).split.total == kettle.summary.total == Decimal("404.99")


def test_a_quantity_that_passes_the_threshold_needs_no_rate(kettle):
    make_offer(kettle, "30.00", free_shipping_from=Decimal(50))

    assert not plan_basket({kettle.pk: 1}).includes_shipping
    assert plan_basket({kettle.pk: 2}).split.orders[0].shipping == 0


def test_a_fraction_of_every_rivals_price_is_not_bought(kettle):
    make_offer(kettle, "299.00")
    make_offer(kettle, "3.49")

    assert plan_basket({kettle.pk: 1}).split.total == 299
