import pytest

from comparator.catalogue.categories import names, tree
from comparator.catalogue.categories.classifier import TitleClassifier
from comparator.catalogue.categories.editing import pin_shop_category
from comparator.catalogue.curating import place_product
from comparator.catalogue.models import (
    Category,
    Product,
    ProductAttribute,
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

    assert printed_tree() == ["Gadgets", "Gadgets > Kettles", "Gadgets > TVs"]


def test_a_specialists_category_is_not_the_twin_of_a_broad_one(shop, rival):
    stock(rival, KETTLES + SCREENS, category=("Gadgets",))
    stock(shop, KETTLES, category=("Kettles",))

    assert printed_tree() == ["Gadgets", "Gadgets > Kettles"]


@pytest.mark.parametrize(("name", "depth"), [("Kitchen Gadgets", 1), ("Home & Kitchen", 2)])
def test_a_category_moves_below_no_narrower_name(shop, rival, name, depth):
    stock(rival, KETTLES + SCREENS, category=(name,))
    stock(shop, KETTLES, category=("Kitchen",))

    assert len(tree.paths()[Category.objects.get(name="Kitchen").pk]) == depth


def test_like_names_need_fewer_shared_products(shop, rival):
    stock(shop, KETTLES[:3], category=("Kitchen", "Kettles"))
    stock(rival, KETTLES[1:], category=("Kitchen Appliances", "Electric Kettles"))

    assert printed_tree() == ["Kitchen", "Kitchen > Kettles"]


def test_a_brands_shelf_is_not_a_kind_of_goods(shop, rival):
    stock(shop, KETTLES, category=("Norvik",), brand="Norvik")
    stock(rival, KETTLES, category=("Kettles",), brand="Norvik")

    assert printed_tree() == ["Kettles", "Norvik"]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("womens-fragrance", "Women's Fragrance"),
        ("t-shirts-and-tops", "T-Shirts and Tops"),
        ("SMART TVS (12)", "Smart TVs"),
        ("Shop all iPhones", "iPhones"),
        ("🔥 Wi-Fi", "Wi-Fi"),
    ],
)
def test_names_are_made_readable(written, shown):
    assert names.readable(written) == shown
    assert names.name_key(written) == names.name_key(shown)


def test_shelves_are_no_categories_and_common_namesakes_meet():
    shelves = ["NEW!", "Up to 50% off", "Under £20", "Black Friday", "Staff Picks", "frontpage"]

    assert names.meaningful([*shelves, "Tops", "New World Wine"]) == ["Tops", "New World Wine"]
    assert names.name_key("Frozen Food") == names.name_key("frozen")
    assert names.name_key("Beer, Wine & Spirits") == names.name_key("Alcohol")
    assert names.name_key("Dog Food") != names.name_key("Dog")


def test_many_titles_of_a_kind_that_the_tree_lacks_stay_unplaced():
    examples = [(f"Norvik KT{n}40 cordless steel kettle", 1) for n in range(10, 50)]
    examples += [(f"Vistra VS{n}00 smart television", 2) for n in range(10, 50)]
    whisks = [f"Norvik KT{n}40 cordless steel whisk" for n in range(60, 70)]
    titles = [*whisks, "Norvik KT9940 cordless steel kettle"]

    assert TitleClassifier(examples).classify(titles) == [None] * 10 + [1]


def specify(shop, category, **columns):
    for name, *values in zip(KETTLES, *columns.values(), strict=True):
        see(shop, name, category=(category,), specs=dict(zip(columns, values, strict=True)))


def test_specification_names_join_through_matched_products_within_their_category(shop, rival):
    specify(shop, "Kettles", Cord=["1 m", "2 m", "3 m", "1 m"], Timer=["Yes"] * 4)
    specify(rival, "Kettles", Kabellänge=["100 cm", "2 m", "3 m", "1 m"], Sieb=["Yes"] * 4)
    other = see(rival, SCREENS[0], category=("TVs",), specs={"Kabellänge": "2 m"}).product

    kettles = ProductAttribute.objects.exclude(product=other)
    assert set(kettles.values_list("name", flat=True)) == {"Cord", "Timer", "Sieb"}
    assert other.attributes.get().name == "Kabellänge"


def test_two_names_that_one_shop_gives_together_stay_two(shop, rival):
    sizes = ["10 cm", "20 cm", "30 cm", "40 cm"]
    specify(shop, "Kettles", Base=sizes, Lid=sizes)
    specify(rival, "Kettles", Base=sizes)

    assert set(ProductAttribute.objects.values_list("name", flat=True)) == {"Base", "Lid"}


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
