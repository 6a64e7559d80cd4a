import pytest

from comparator.analysis.search import filtering
from comparator.zone.views import search
from tests.comparator.zone.reading import text, tree
from tests.factories import make_offer, make_product

pytestmark = pytest.mark.django_db


def titles(response):
    return tree(response).xpath("//li[@class='tile']//h3/a/text()")


def test_paging_keeps_the_filters_and_stops_at_the_limit(client, monkeypatch):
    monkeypatch.setattr(search, "PER_PAGE", 2)
    monkeypatch.setattr(search, "MAX_RESULTS", 4)
    for price in range(1, 7):
        make_offer(make_product(f"Mug {price}"), price)

    first = client.get("/search/?q=mug&sort=-price&max_price=5")
    second = client.get("/search/" + tree(first).xpath("//a[@rel='next']/@href")[0])

    assert titles(first) + titles(second) == ["Mug 5", "Mug 4", "Mug 3", "Mug 2"]
    assert "More than 4 results" in text(first)
    assert not tree(second).xpath("//a[@rel='next']")


def test_a_chip_removes_its_own_filter_only(client, market):
    page = client.get("/search/?brand=Brisa&attribute=Power=2+kW")
    without = tree(page).xpath("//a[@class='chip']/@href")

    assert [titles(client.get(f"/search/{query}")) for query in without] == [
        [market.kettle.name],
        [market.toaster.name],
    ]


def test_a_bad_filter_is_named_and_the_rest_still_apply(client, market):
    response = client.get("/search/?q=kettle&min_price=cheap")

    assert response.status_code == 400
    assert "Lowest price: Enter a number." in text(response)
    assert titles(response) == [market.kettle.name]


def test_a_shops_address_goes_straight_to_the_product(client, market):
    assert client.get("/search/", {"q": market.best.url}).url == market.kettle.get_absolute_url()


def test_the_page_says_which_word_it_left_out(client, market):
    page = client.get("/search/?q=purple+kettle")

    assert titles(page) == [market.kettle.name]
    assert "we left out purple" in text(page)
    assert "/reports/cheapest.csv?q=kettle" in tree(page).xpath("//a/@href")


def test_a_filter_or_sort_that_hides_products_says_so(client, monkeypatch):
    make_offer(make_product("Mug A"), 3, rating=4.5)
    make_offer(make_product("Mug B"), 4)
    make_offer(make_product("Mug C"), 9)
    make_offer(make_product("Mug D"), None)

    page = text(client.get("/search/?q=mug&sort=rating&max_price=5"))

    assert "Your filters hide 2 results." in page
    assert "leaves out products without a rating. It hides 1 result." in page
    assert "hide" not in text(client.get("/search/?q=mug&sort=name"))
    monkeypatch.setattr(filtering, "MOST_RANKED", 3)
    assert "Your filters hide some products." in text(client.get("/search/?q=mug&max_price=5"))
