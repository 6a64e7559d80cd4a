import random

import pytest
from django.utils import timezone

from comparator.analysis import tallies, tasks
from comparator.analysis.categories import (
    analyse_category,
    catalogue_size,
    largest_categories,
)
from comparator.analysis.changes import RECENT_CHANGES
from comparator.analysis.models import ALL, BandTally, Change, Contribution, ShopTally
from comparator.analysis.standings import analyse_shop, rank_shops
from comparator.catalogue.categories.tree import merge_categories
from comparator.catalogue.models import Category, Product
from comparator.catalogue.summaries import refresh_summaries
from tests.factories import make_offer, make_product, make_shop

pytestmark = pytest.mark.django_db


def category(name, parent=None):
    return Category.objects.create(name=name, parent=parent)


def sold(prices_by_shop, **fields):
    product = make_product(**fields)
    return [make_offer(product, price, shop) for shop, price in prices_by_shop.items()]


def counts(nodes):
    return {node.name: (node.products, counts(node.children)) for node in nodes}


def test_shops_are_compared_only_on_products_that_they_share():
    ash, birch, cedar = make_shop(), make_shop(), make_shop()
    sold({ash: "80", birch: "100"})
    sold({ash: "50", birch: "50"})
    sold({cedar: "1"})
    make_offer(make_offer(make_product(), "900", ash).product, "1", birch, condition="used")

    first, second, third = rank_shops()

    assert (first.shop, first.products, first.compared, first.wins) == (ash, 3, 2, 2)
    assert (first.mean_lead, first.mean_premium) == (0.1, 0)
    assert (second.shop, second.win_share, second.mean_premium) == (birch, 0.5, 0.125)
    assert (third.shop, third.products, third.win_share) == (cedar, 1, None)
    assert [deal.total for deal in analyse_shop(ash).best_deals] == [80]


def test_a_category_counts_its_descendants_and_bands_their_prices():
    home, shop = category("Home"), make_shop()
    kettles = category("Kettles", home)
    category("Empty", home)
    for price in ("10", "14.99", "25"):
        sold({shop: price}, category=kettles)
    sold({shop: "500"})

    bands = analyse_category(home).bands

    assert counts(analyse_category().children) == {"Home": (3, {"Kettles": (3, {})})}
    assert [(b.low, b.high, b.products) for b in bands] == [(10, 15, 2), (15, 20, 0), (20, 30, 1)]
    assert catalogue_size() == 4
    assert [standing.category for standing in analyse_shop(shop).by_category] == [home, kettles]


def test_counts_follow_a_moved_or_merged_category():
    home, garden, outdoors = category("Home"), category("Garden"), category("Outdoors")
    tools = category("Tools", home)
    sold({make_shop(): "10"}, category=tools)
    assert list(counts(analyse_category().children)) == ["Home"]

    tools.parent = garden
    tools.save()
    assert counts(analyse_category().children) == {"Garden": (1, {"Tools": (1, {})})}

    merge_categories(outdoors, garden)
    assert counts(analyse_category().children) == {"Outdoors": (1, {"Tools": (1, {})})}


def test_best_value_needs_enough_good_reviews_and_a_modest_price():
    kettles = category("Kettles")
    for name, price, rating, reviews in [
        ("Bargain", "20", 4.6, 50),
        ("One rave", "15", 5.0, 1),
        ("Poor", "10", 3.0, 80),
        ("Luxury", "200", 4.9, 90),
        ("Dear", "100", 4.8, 90),
    ]:
        make_offer(make_product(name, category=kettles), price, rating=rating, review_count=reviews)

    assert [summary.name for summary in analyse_category(kettles).best_value] == ["Bargain"]


def test_a_page_counts_only_so_many_products_and_the_next_goes_on(monkeypatch):
    monkeypatch.setattr(tallies, "MOST_CAUGHT_UP", 2)
    for _ in range(3):
        sold({make_shop(): "10"})

    assert [catalogue_size(), catalogue_size()] == [2, 3]


def test_the_worker_stays_while_changes_keep_coming(monkeypatch):
    shop, counted = make_shop(), []

    def crawl(_seconds):
        counted.append(ShopTally.objects.get(category_id=ALL, shop_id=ALL).products)
        if len(counted) < 3:
            sold({shop: "10"})

    monkeypatch.setattr(tasks.time, "sleep", crawl)
    sold({shop: "10"})
    tasks.tally_changes()

    assert counted == [1, 2, 3]


def stored_tallies():
    shops = ShopTally.objects.values_list("category_id", "shop_id", *ShopTally.COUNTS)
    bands = BandTally.objects.values_list("category_id", "band", "products")
    return [{row for row in rows if any(row[2:])} for rows in (shops, bands)]


def test_running_tallies_equal_a_fresh_count_after_random_changes():
    chance, top = random.Random(7), category("Top")
    categories, shops = [None, top, category("Sub", top)], [make_shop() for _ in range(3)]
    offers = [o for _ in range(4) for o in sold({s: chance.randint(5, 9) for s in shops})]
    for _ in range(40):
        offer = chance.choice(offers)
        offer.price = chance.randint(5, 30)
        offer.retired_at = chance.choice([None, None, timezone.now()])
        offer.save()
        Product.objects.filter(pk=offer.product_id).update(category=chance.choice(categories))
        refresh_summaries([offer.product_id])
        if chance.random() < 0.5:
            tallies.refresh_statistics()
    tallies.refresh_statistics()
    running = stored_tallies()
    assert all(running)
    assert Change.objects.count() <= RECENT_CHANGES + 1

    for model in (ShopTally, BandTally, Contribution):
        model.objects.all().delete()
    refresh_summaries(offer.product_id for offer in offers)
    tallies.refresh_statistics()

    assert stored_tallies() == running


def test_the_largest_categories_are_the_top_ones_and_then_those_below():
    home, garden, _empty = (Category.objects.create(name=n) for n in ("Home", "Garden", "Empty"))
    cups, pans = (Category.objects.create(name=name, parent=home) for name in ("Cups", "Pans"))
    for category in (garden, cups, pans, pans):
        make_offer(make_product(category=category))

    assert [node.name for node in largest_categories(3)] == ["Home", "Garden", "Pans"]
    assert [node.products for node in largest_categories(9)] == [3, 1, 2, 1]
