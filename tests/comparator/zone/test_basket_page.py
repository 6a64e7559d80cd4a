import pytest
from django.test import Client

from tests.comparator.zone.reading import text, tree
from tests.factories import make_offer, make_product

pytestmark = pytest.mark.django_db


def add(client, product, **headers):
    return client.post(f"/basket/add/{product.pk}/", headers=headers)


def lines_of(page):
    return {product: quantity for _item, product, quantity in page.context["lines"]}


def contents(client):
    return lines_of(client.get("/basket/"))


def test_it_shows_the_split_the_single_shop_and_a_link_that_others_can_open(client, market):
    for product in (market.kettle, market.kettle, market.toaster):
        add(client, product)

    page = client.get("/basket/")
    [link] = tree(page).xpath("//a[starts-with(@href, '/basket/?')]/@href")

    assert "Cheapest split €26.00 less than one shop €1,168.00 with shipping" in text(page)
    assert "Best single shop €1,194.00" in text(page)
    assert "€1,168.00" in text(Client().get(link))
    assert "Cheapest split" not in text(Client().get(f"{link}&shops=1"))


def test_editing_removing_and_emptying(client, market):
    form = {"product": [market.kettle.pk, market.toaster.pk], "quantity": [3, 1]}

    client.post("/basket/", form)
    assert contents(client) == {market.kettle: 3, market.toaster: 1}
    client.post("/basket/", form | {"remove": market.kettle.pk})
    assert contents(client) == {market.toaster: 1}
    client.post("/basket/", form | {"clear": ""})
    assert contents(client) == {}


@pytest.mark.parametrize("quantity", ["two", "-1", "1000", "1.5"])
def test_a_bad_quantity_is_refused_and_loses_nothing(client, market, quantity):
    add(client, market.kettle)

    page = client.post("/basket/", {"product": market.kettle.pk, "quantity": quantity}, follow=True)

    assert "Nothing was changed" in text(page)
    assert contents(client) == {market.kettle: 1}


def test_merged_missing_and_unavailable_products(client, market):
    merged = make_product(merged_into=market.kettle)
    gone = make_offer(make_product("Old lamp"), availability="out_of_stock").product

    page = client.get(f"/basket/?items={merged.pk}:2,{market.kettle.pk},999999:1,{gone.pk}:1")

    assert lines_of(page) == {market.kettle: 3, gone: 1}
    assert "Old lamp No current price, so left out" in text(page)


def test_a_link_past_the_limit_is_refused(client):
    response = client.get("/basket/", {"items": ",".join(map(str, range(1, 102)))})

    assert (response.status_code, "at most 100" in text(response)) == (400, True)


def test_another_site_cannot_change_the_basket(market):
    client = Client(enforce_csrf_checks=True)

    assert add(client, market.kettle, Origin="http://testserver").status_code == 302
    assert add(client, market.toaster, Origin="https://elsewhere.example").status_code == 403
    assert "That form has expired" in text(client.post("/basket/", {"clear": ""}))
    assert contents(client) == {market.kettle: 1}


def test_a_damaged_cookie_is_an_empty_basket(client):
    client.cookies["basket"] = "not:signed"

    assert contents(client) == {}


@pytest.mark.parametrize("items", ["x:{pk}", "{pk}:two", "{pk}:-3", "{pk}:1:2"])
def test_a_damaged_link_is_refused_rather_than_priced_as_another_basket(client, market, items):
    for path in ("/basket/", "/reports/basket/"):
        page = client.get(path, {"items": items.format(pk=market.kettle.pk)})

        assert (page.status_code, "such as 12:2,15:1" in text(page)) == (400, True)


def test_a_product_that_a_link_names_twice_is_added_up(client, market):
    page = client.get(f"/basket/?items={market.kettle.pk}:2,{market.kettle.pk}:3")

    assert lines_of(page) == {market.kettle: 5}


def test_a_basket_that_a_merge_took_past_the_limit_can_still_be_edited(client, market):
    twin = make_product()
    client.post("/basket/", {"product": [market.kettle.pk, twin.pk], "quantity": [600, 600]})
    twin.merged_into = market.kettle
    twin.save()

    page = client.get("/basket/")

    assert "from 1 to 999" in text(page)
    assert tree(page).xpath("//input[@name='quantity']/@value") == ["1200"]


@pytest.fixture
def radio():
    return make_product("Radio")


def form_of(page):
    """The basket's form as a browser would send it."""
    fields = {}
    for field in tree(page).xpath("//div[@class='basket']/form//input"):
        fields.setdefault(field.name, []).append(field.value)
    return fields


def test_editing_a_shared_basket_leaves_the_shoppers_own(client, market, radio):
    add(client, radio)
    form = form_of(client.get(f"/basket/?items={market.kettle.pk}:2,{market.toaster.pk}:1"))

    edited = client.post("/basket/", form | {"remove": market.toaster.pk}, follow=True)
    refused = client.post("/basket/", form | {"quantity": ["x", "1"]}, follow=True)

    assert lines_of(edited) == {market.kettle: 2}
    assert lines_of(refused) == {market.kettle: 2, market.toaster: 1}
    assert contents(client) == {radio: 1}


def test_a_shared_basket_is_added_to_the_shoppers_own_once(client, market, radio):
    add(client, radio)
    form = form_of(client.get(f"/basket/?items={market.kettle.pk}:2"))

    for _ in range(2):
        client.post("/basket/", form | {"adopt": ""})

    assert contents(client) == {radio: 1, market.kettle: 2}


def test_a_stale_tab_changes_only_what_was_changed_in_it(client, market, radio):
    add(client, market.kettle)
    add(client, market.toaster)
    stale = form_of(client.get("/basket/"))
    add(client, radio)
    add(client, market.toaster)

    client.post("/basket/", stale | {"quantity": [4, 1]})
    assert contents(client) == {market.kettle: 4, market.toaster: 2, radio: 1}
    client.post("/basket/", stale | {"clear": ""})
    assert contents(client) == {radio: 1}
