import itertools
from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from comparator.analysis import current
from comparator.analysis.products import summaries_of
from comparator.analysis.search import filtering, results
from comparator.analysis.search.facets import find_facets
from comparator.analysis.search.filtering import (
    ProductFilter,
    Sort,
    find_products,
    suggest_products,
)
from comparator.catalogue.models import Category, Offer, ProductSummary
from comparator.catalogue.summaries import refresh_summaries
from tests.factories import make_offer, make_product, make_shop

pytestmark = pytest.mark.django_db


@pytest.fixture(params=[2000, 0], ids=["few matches", "many matches"])
def either_plan(request, monkeypatch):
    monkeypatch.setattr(filtering, "MOST_RANKED", request.param)
    monkeypatch.setattr(filtering, "MOST_LOOKED_UP", request.param)


def listed(name, price="10.00", shop=None, offer=None, **fields):
    product = make_product(name, **fields)
    make_offer(product, price, shop, **offer or {})
    return product


def names(query="", **filters):
    return [summary.name for summary in find_products(ProductFilter(query, **filters)).summaries]


@pytest.mark.usefixtures("either_plan")
def test_queries_find_what_shoppers_mean():
    headphones, kettle = "Altona WH-1000XM5 headphones", "Norvik Crème kettle, 1.7 l"
    for name in (headphones, kettle, "Altona WH-1000XM4 speaker", "Чайник Норвик", "Wi-Fi plug"):
        listed(name)
    expected = {
        "wh1000xm5": headphones,
        "WH 1000 XM5": headphones,
        "HEADPHONE altona": headphones,
        "haedphones": headphones,
        "headph": headphones,
        "the kettles": kettle,
        "ketle norvik": kettle,
        "creme 1.7l": kettle,
        "чайнек": "Чайник Норвик",
        "wifi": "Wi-Fi plug",
    }

    assert {query: names(query) for query in expected} == {q: [n] for q, n in expected.items()}


def test_neither_a_model_code_nor_a_known_word_is_corrected():
    listed("Altona WH-1000XM4")
    listed("Bed lamp")
    listed("Red chair")

    assert names("wh1000xm5") == []
    assert names("red lamp") == []


def test_a_correction_is_reported():
    listed("Norvik kettle")

    assert find_products(ProductFilter("Norvik ketle")).corrected_query == "Norvik kettle"
    assert find_products(ProductFilter("Norvik kettle")).corrected_query == ""


@pytest.mark.parametrize(
    "query", ['"', "kettle OR lamp*", "') | !x:*", "%", "a\0b", "_shop_1", "http://[", "x " * 5000]
)
def test_query_syntax_is_only_text(query):
    listed("Norvik kettle", shop=make_shop(pk=1))

    assert names(query) == []


def test_a_barcode_or_a_shops_address_identifies_the_product():
    listed("Other")
    listed("Kettle", offer={"gtin": "0036000291452", "url": "https://www.shop.example/p/7/"})

    for query in (
        "036000291452",
        "0 36000 29145 2",
        "https://www.shop.example/p/7/?utm_source=mail#top",
        "shop.example/p/7?ref=friend",
    ):
        assert names(query) == ["Kettle"], query
    assert names("https://www.shop.example/p/8/") == []


def test_the_thing_itself_comes_before_a_more_widely_sold_accessory():
    make_offer(listed("Case for Brisa X1"))
    listed("Brisa X1 smartphone with a long name")

    assert names("brisa x1")[0].startswith("Brisa X1")


def test_the_index_follows_renames_other_shops_names_and_retirement():
    product = listed("Norvik kettle", offer={"name": "Norvik Wasserkocher"})
    product.name = "Norvik boiler"
    product.save()
    refresh_summaries([product.pk])
    assert names("kettle") == []
    assert names("boiler") == names("wasserkocher") == ["Norvik boiler"]

    Offer.objects.update(retired_at=timezone.now())
    refresh_summaries([product.pk])
    assert names("boiler") == []


@pytest.mark.usefixtures("either_plan")
def test_each_filter_narrows():
    kitchen, shop = Category.objects.create(name="Kitchen"), make_shop()
    kettles = Category.objects.create(name="Kettles", parent=kitchen)
    wanted = listed("Big kettle", "30", offer={"rating": 4.6}, brand="Norvik", category=kettles)
    make_offer(wanted, "35", shop)
    wanted.attributes.create(name="Volume", value="2 l")
    other = listed("Toy kettle", "5", offer={"availability": "", "rating": 3.0}, brand="Brisa")
    other.attributes.create(name="Volume", value="1 l")

    for filters in (
        {"category": kitchen.pk},
        {"brand": "NORVIK"},
        {"min_price": Decimal(30)},
        {"shop": shop.pk},
        {"in_stock": True},
        {"min_rating": 4.5},
        {"attributes": (("Volume", "2 l"),)},
    ):
        assert names("kettle", **filters) == ["Big kettle"], filters
        assert find_products(ProductFilter("kettle", **filters)).count(at_most=10) == 1
    assert names(max_price=Decimal("29.99")) == ["Toy kettle"]
    assert names(category=kitchen.pk, sort=Sort.NAME) == ["Big kettle"]


@pytest.mark.usefixtures("either_plan")
def test_sorting_by_price_leaves_out_what_cannot_be_bought():
    listed("Dear kettle", "100")
    listed("Cheap kettle", "9")
    listed("Gone kettle", "1", offer={"availability": "out_of_stock"})

    assert names("kettle", sort=Sort.PRICE) == ["Cheap kettle", "Dear kettle"]
    assert names("kettle", sort=Sort.PRICE_DESCENDING) == ["Dear kettle", "Cheap kettle"]
    assert names("kettle")[-1] == "Gone kettle"
    assert find_products(ProductFilter("kettle")).count(at_most=2) == 2


@pytest.mark.usefixtures("either_plan")
@pytest.mark.parametrize("surveyed", [3, 100])
def test_pages_and_counts_agree_with_the_whole_list(monkeypatch, surveyed):
    monkeypatch.setattr(results, "MOST_SURVEYED", surveyed)
    kitchen = Category.objects.create(name="Kitchen")
    for price in (7, 3, 9, 1, 5, 8, 2):
        category = kitchen if price > 2 else None
        listed(f"Mug {10 - price}", price, offer={"rating": price / 2}, category=category)
    listed("Plate", "4", category=kitchen)
    prices_of_mugs = [
        ({}, [1, 2, 3, 5, 7, 8, 9]),
        ({"category": kitchen.pk}, [3, 5, 7, 8, 9]),
        ({"category": kitchen.pk, "min_price": Decimal(8)}, [8, 9]),
        ({"max_price": Decimal(5), "min_rating": 1}, [2, 3, 5]),
    ]

    for query, (narrowed, prices), sort in itertools.product(["", "mug"], prices_of_mugs, Sort):
        found = find_products(ProductFilter(query, sort=sort, **narrowed))
        whole = list(found.summaries)

        assert found.page(0, 2) + found.page(2, 4) + found.page(4, 9) == whole
        assert [found.count(most) for most in (2, 50)] == [len(whole[:2]), len(whole)]
        assert len({summary.pk for summary in whole} & {*found.some_ids}) == len(whole[:surveyed])
        if query and sort == Sort.PRICE:
            assert [summary.total for summary in whole] == prices


def test_in_stock_keeps_a_product_that_only_a_dearer_shop_has():
    make_offer(listed("Kettle", "5", offer={"availability": ""}), "8")
    make_offer(listed("Toaster", "5", offer={"availability": ""}), "3", condition="used")

    assert names(in_stock=True) == ["Kettle"]


def test_an_outdated_winner_is_replaced_or_left_out_but_never_shown(monkeypatch):
    monkeypatch.setattr(current, "MOST_CAUGHT_UP", 1)
    for name in "AB":
        make_offer(listed(name, "5"), "8")
    Offer.objects.filter(price=5).update(price_checked_at=timezone.now() - timedelta(days=9))
    ProductSummary.objects.update(valid_until=timezone.now())

    assert list(find_products(ProductFilter()).summaries) == []
    assert [s.total for s in summaries_of([ProductSummary.objects.get(name="A").pk])] == [8]
    assert not current.catch_up()
    assert [s.total for s in find_products(ProductFilter()).summaries] == [8]
    assert current.catch_up()
    assert [s.total for s in find_products(ProductFilter()).summaries] == [8, 8]


def test_suggestions_complete_the_last_word():
    listed("Altona running shoes")
    listed("Altona WH-1000XM5")

    assert [s.name for s in suggest_products("altona runni")] == ["Altona running shoes"]
    assert [s.name for s in suggest_products("wh-10")] == ["Altona WH-1000XM5"]
    assert suggest_products("a") == []


def test_facets_offer_only_attributes_that_tell_products_apart():
    for number, size in enumerate(["128 GB", "64 GB", "64 GB"]):
        product = listed(f"Phone {number}", brand="Brisa")
        for name, value in {"Storage": size, "Kind": "phone", "Serial": str(number)}.items():
            product.attributes.create(name=name, value=value)

    facets = find_facets(find_products(ProductFilter("phone")))

    assert facets.attributes == {"Storage": ["64 GB", "128 GB"]}
    assert (facets.brands, len(facets.shops)) == (["Brisa"], 3)


@pytest.mark.usefixtures("either_plan")
def test_a_filter_that_nothing_can_meet_finds_nothing():
    shop = make_shop()
    listed("Kettle", shop=shop)

    for wanted in (ProductFilter("?!", shop=shop.pk), ProductFilter("kettle", category=999_999)):
        found = find_products(wanted)
        assert (found.count(10), found.page(0, 10), found.first(10)) == (0, [], [])


@pytest.mark.parametrize("looked_up", [2, 4])
def test_the_cheapest_come_first_though_only_a_sample_is_counted(monkeypatch, looked_up):
    monkeypatch.setattr(results, "MOST_SURVEYED", 4)
    monkeypatch.setattr(filtering, "MOST_LOOKED_UP", looked_up)
    for price in range(9, 0, -1):
        listed("Mug", price)

    found = find_products(ProductFilter("mug", sort=Sort.PRICE))
    few = find_products(ProductFilter("mug", max_price=Decimal(3), sort=Sort.PRICE))

    assert [summary.total for summary in found.page(0, 2) + found.page(2, 4)] == [1, 2, 3, 4]
    assert (found.count(4), found.count(50), len(found.typical_ids(2))) == (4, 9, 2)
    assert (few.count(4), [summary.total for summary in few.page(0, 3)]) == (3, [1, 2, 3])


@pytest.mark.parametrize("most_labels", [1, 100])
def test_words_are_found_in_the_category_that_a_product_moved_to(monkeypatch, most_labels):
    monkeypatch.setattr(filtering, "MOST_CATEGORY_LABELS", most_labels)
    kitchen, garden = (Category.objects.create(name=name) for name in ("Kitchen", "Garden"))
    pots = Category.objects.create(name="Pots", parent=kitchen)
    product = listed("Mug", category=garden)
    product.category = pots
    product.save()
    refresh_summaries([product.pk])

    assert names("mug", category=kitchen.pk) == ["Mug"]
    assert find_products(ProductFilter("mug", category=garden.pk)).hidden().by_filters == 1


def test_what_a_shop_or_a_brand_hides_is_counted():
    shop = make_shop(pk=1)
    listed("Mug", shop=shop, brand="Brisa")
    listed("Mug", shop=shop, brand="Brisa Home")
    listed("Mug", shop=make_shop(pk=12))

    assert find_products(ProductFilter("mug", shop=1)).hidden().by_filters == 1
    assert find_products(ProductFilter("mug", brand="brisa")).hidden().by_filters == 2
