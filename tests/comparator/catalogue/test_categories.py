import pytest

from comparator.catalogue.categories import tree
from comparator.catalogue.categories.mapping import pin_shop_category
from comparator.catalogue.curating import place_product
from comparator.catalogue.models import (
    Category,
    Product,
    ProductSummary,
    ShopCategory,
)
from tests.comparator.catalogue.helpers import see, stock, summary_of

SCREENS = [f"Vistra VS{size}00 smart television" for size in (41, 52, 63, 74)]
KETTLES = [f"Norvik KT{number}40 cordless kettle" for number in (20, 31, 42, 53)]


def printed_tree():
    return [" > ".join(step.name for step in line) for line in tree.paths().values()]


def test_names_that_mean_the_same_become_one_category(shop, rival):
    first = see(shop, SCREENS[0], category=("Electronics", "Televisions"))
    second = see(rival, SCREENS[1], category=("Shop", "Tech", "TVs"))

    assert printed_tree() == ["Electronics", "Electronics > Televisions"]
    assert summary_of(first).category == summary_of(second).category


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [(("Men", "Shoes"), ("Women", "Shoes")), (("Phones", "Accessories"), ("Bikes", "Accessories"))],
)
def test_namesakes_that_mean_different_things_stay_apart(shop, rival, ours, theirs):
    first, second = see(shop, "Ostra", category=ours), see(rival, "Tarn", category=theirs)
    assert first.product.category != second.product.category


def test_a_shop_that_uses_one_name_twice_means_two_things(shop):
    see(shop, "Ostra", category=("Garden", "Chairs"))
    see(shop, "Tarn", category=("Office", "Chairs"))
    assert printed_tree() == ["Garden", "Garden > Chairs", "Office", "Office > Chairs"]


def test_categories_that_share_their_products_become_one(shop, rival):
    stock(shop, KETTLES, category=("Kitchen", "Kettles"))
    stock(rival, KETTLES, category=("Küche", "Wasserkocher"))

    assert printed_tree() == ["Kitchen", "Kitchen > Kettles"]
    assert set(ProductSummary.objects.values_list("category__name")) == {("Kettles",)}


def test_a_broad_category_does_not_swallow_narrow_ones(shop, rival):
    stock(shop, KETTLES, category=("Kettles",))
    stock(shop, SCREENS, category=("TVs",))
    stock(rival, KETTLES + SCREENS, category=("Gadgets",))

    assert printed_tree() == ["Gadgets", "Kettles", "TVs"]


def test_the_most_exact_category_wins(shop, rival):
    see(shop, category=("Kitchen",))
    assert see(rival, category=("Kitchen", "Kettles")).product.category.name == "Kettles"


def test_an_uncategorised_product_is_placed_by_its_title_or_not_at_all(shop, rival):
    early = see(rival, "Vistra VS8500 television")
    stock(shop, KETTLES, category=("Kettles",))
    stock(shop, SCREENS, category=("TVs",))

    assert summary_of(early).category.name == "TVs"
    assert see(rival, "Norvik KT7740 kettle", category=("Sale",)).product.category.name == "Kettles"
    assert see(rival, "Norvik oak garden bench").product.category is None


def test_an_admins_placements_outlast_later_visits(shop, rival):
    stock(shop, KETTLES[:2], category=("Kettles",))
    tea, gifts = (Category.objects.create(name=name, is_edited=True) for name in ("Tea", "Gifts"))

    place_product(Product.objects.earliest("pk"), gifts)
    pin_shop_category(ShopCategory.objects.get(), tea)
    stock(shop, KETTLES[:3], category=("Kettles",), image="https://alpha.example/new.jpg")

    assert [row.category for row in ProductSummary.objects.order_by("pk")] == [gifts, tea, tea]
