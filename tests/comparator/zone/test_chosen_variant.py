from decimal import Decimal
from types import SimpleNamespace

import pytest
from django.contrib.auth.models import User
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from comparator.alerts.delivering import deliver_due
from comparator.alerts.models import Alert, ConfirmedAddress
from comparator.alerts.watching import check_watches
from comparator.analysis.basket import Item, plan_basket, read_lines, spell_items
from comparator.catalogue.loading import colour_key
from comparator.catalogue.models import Offer
from comparator.catalogue.products.describing import describe_products
from comparator.catalogue.summaries import refresh_summaries
from tests.comparator.zone.reading import text
from tests.factories import make_offer, make_product, make_shop


@pytest.fixture
def flask(db):
    shop = make_shop("Ash", shipping_flat=Decimal(0))
    small, large = (make_product(f"Norvik steel flask {size}") for size in ("500ml", "1l"))
    make_offer(small, "30.00", shop, colour="Black")
    make_offer(large, "55.00", shop, colour="Black")
    red = make_offer(large, "80.00", shop, colour="Dark Red")
    describe_products([small.pk, large.pk])
    return SimpleNamespace(small=small, large=large, red=red)


@given(
    st.dictionaries(
        st.builds(Item, st.integers(1, 99), st.text(max_size=9).map(colour_key)), st.integers(1, 9)
    )
)
def test_a_link_holds_any_colour(quantities):
    assert read_lines(spell_items(quantities)) == quantities


def test_two_colours_of_one_product_are_two_lines(flask):
    plan = plan_basket({Item(flask.large.pk, "dark red"): 1, Item(flask.large.pk): 2})
    assert plan.split.total == 80 + 2 * 55


def test_a_colour_that_sold_out_is_left_out_and_not_replaced(client, flask):
    client.post(f"/basket/add/{flask.large.pk}/", {"colour": "Dark Red"})
    Offer.objects.filter(pk=flask.red.pk).update(availability="out_of_stock")
    page = text(client.get("/basket/"))
    assert "Dark red No current price, so left out" in page
    assert "55.00" not in page


@pytest.mark.django_db(transaction=True)
def test_a_size_and_colour_are_followed_into_the_basket_and_an_alert(
    tab, live_server, flask, mailoutbox
):
    shopper = User.objects.create_user("ann@example.org", "ann@example.org", "a long password")
    ConfirmedAddress.objects.create(user=shopper, address=shopper.email)
    tab.goto(live_server.url + flask.small.get_absolute_url())
    tab.get_by_label("Size", exact=True).get_by_role("link", name="1 l").click()
    tab.get_by_role("link", name="Dark Red").click()
    tab.get_by_role("button", name="Add to basket").click()
    tab.get_by_label("Quantity of").fill("2")
    tab.keyboard.press("Enter")
    expect(tab.locator(".split.winner")).to_contain_text("€160.00")

    tab.locator(".basket-lines a").click()
    tab.get_by_role("link", name="Watch the price").click()
    tab.get_by_label("Email or user name").fill(shopper.email)
    tab.get_by_label("Password").fill("a long password")
    tab.keyboard.press("Enter")
    expect(tab.locator("main")).to_contain_text("€80.00")
    tab.get_by_label("Target price").fill("70")
    tab.get_by_role("button", name="Watch this product").click()
    expect(tab.locator("main")).to_contain_text("You are watching Norvik steel flask 1l (Dark red)")
    assert not Alert.objects.exists()

    Offer.objects.filter(pk=flask.red.pk).update(price=69)
    refresh_summaries([flask.large.pk])
    check_watches()
    deliver_due()
    (mail,) = mailoutbox
    assert "69.00" in mail.body
    assert "?colour=dark+red" in mail.body
