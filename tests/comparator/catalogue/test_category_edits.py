import pytest
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.urls import reverse

from comparator.analysis.search.forms import SearchForm
from comparator.catalogue.categories import editing
from comparator.catalogue.categories.undoing import undo_category_edit
from comparator.catalogue.curating import merge_products, place_product, undo
from comparator.catalogue.models import Category, CategoryEdit, Product, ShopCategory
from comparator.catalogue.settling import settle
from tests.comparator.catalogue.helpers import see, stock, summary_of
from tests.comparator.catalogue.test_categories import KETTLES, SCREENS, printed_tree


def named(name):
    return Category.objects.get(name=name)


def state():
    settle()
    products = Product.objects.values_list("pk", "category", "placed_by", "summary__category")
    mappings = ShopCategory.objects.values_list("pk", "category", "is_pinned")
    return printed_tree(), set(products), set(mappings)


def test_sending_one_shops_category_elsewhere_moves_no_other_shops(shop, rival):
    stock(shop, KETTLES, category=("Home", "Kettles"))
    stock(rival, KETTLES, category=("Home", "Kettles"))
    theirs = see(rival, "Tarn TW900 whistling kettle", category=("Home", "Kettles"))

    editing.pin_shop_category(shop.categories.get(), Category.objects.create(name="Tea"))
    settle()

    assert printed_tree() == ["Home", "Home > Kettles", "Tea"]
    assert summary_of(theirs).category == rival.categories.get().category == named("Kettles")
    assert named("Tea").products.count() == len(KETTLES)
    assert see(
        shop, "Ostra", category=("Home", "Kettles", "Lids")
    ).product.category.parent == named("Tea")


def test_an_undo_also_returns_what_a_later_shop_filed_under_the_old_name(shop, rival):
    for name in ("Garden", "Audio", "Tech"):
        see(shop, f"{name} thing", category=(name,))
    edits = [
        editing.merge_category(named("Tech"), named("Audio")),
        editing.delete_category(named("Garden")),
    ]
    later = [
        see(rival, "Ostra LS20 speaker", category=("Audio",)),
        see(rival, "Tarn hose", category=("Garden",)),
    ]

    for edit in edits:
        undo_category_edit(edit)
    settle()

    assert [summary_of(offer).category for offer in later] == [named("Audio"), named("Garden")]


def test_renamed_merged_and_deleted_categories_stay_so(shop, rival):
    for name in ("Garden", "Audio", "Tech", "Oddments"):
        see(shop, f"{name} thing", category=(name,))
    editing.change_category(named("Garden"), "Outdoors", None)
    editing.merge_category(named("Tech"), named("Audio"))
    editing.delete_category(named("Oddments"))

    see(shop, "Ostra hose", category=("Garden", "Hoses"))
    see(rival, "Tarn speaker", category=("Audio", "Speakers"))
    see(rival, "Quill", category=("Oddments",))

    assert printed_tree() == ["Outdoors", "Outdoors > Hoses", "Tech", "Tech > Speakers"]


def test_a_deleted_categorys_products_go_up_or_back_to_their_shops(shop):
    kettle = see(shop, KETTLES[0], category=("Home", "Kettles"))
    screen = see(shop, SCREENS[0], category=("Home", "TVs"))
    place_product(kettle.product, Category.objects.create(name="Gifts"))

    editing.delete_category(named("Gifts"))
    editing.delete_category(named("TVs"))

    assert [summary_of(offer).category.name for offer in (kettle, screen)] == ["Kettles", "Home"]


@pytest.mark.parametrize(
    "change",
    [
        lambda: editing.change_category(named("Kettles"), "Jugs", named("Office")),
        lambda: editing.merge_category(named("Office"), named("Kitchen")),
        lambda: editing.merge_category(named("Kitchen"), named("Kettles")),
        lambda: editing.delete_category(named("Kitchen")),
        lambda: editing.delete_category(named("Kettles")),
        lambda: editing.pin_shop_category(named("Kettles").shop_categories.get(), named("Office")),
    ],
)
def test_every_change_can_be_undone_once(shop, change):
    see(shop, KETTLES[0], category=("Kitchen", "Kettles"))
    see(shop, "Ostra apron", category=("Kitchen",))
    see(shop, "Tarn stool", category=("Kitchen", "Chairs"))
    place_product(see(shop, "Quill desk", category=("Office", "Chairs")).product, named("Kettles"))
    before = state()

    edit = change()
    assert state() != before
    undo_category_edit(edit)

    assert state() == before
    assert see(shop, "Pan", category=("Kitchen", "Pans")).product.category.parent == named(
        "Kitchen"
    )
    with pytest.raises(ValidationError, match="undone already"):
        undo_category_edit(edit)


def test_a_later_change_to_the_same_category_must_be_undone_first(shop):
    see(shop, category=("Kitchen", "Kettles"))
    renaming = editing.change_category(named("Kettles"), "Jugs", named("Kitchen"))
    editing.delete_category(named("Jugs"))

    with pytest.raises(ValidationError, match="Deleted “Jugs”"):
        undo_category_edit(renaming)


def test_merging_products_keeps_a_chosen_category_and_both_can_be_undone(shop):
    keep = see(shop, KETTLES[0], category=("Kettles",))
    other = see(shop, SCREENS[0], category=("Kettles",))
    placing = place_product(other.product, Category.objects.create(name="Gifts"))

    merging = merge_products(keep.product, [other.product])
    assert summary_of(keep).category.name == "Gifts"
    undo(merging)
    assert [summary_of(offer).category.name for offer in (keep, other)] == ["Kettles", "Gifts"]
    undo(placing)
    assert summary_of(other).category.name == "Kettles"


def test_the_admin_deletes_and_undoes_and_the_old_address_leads_on(admin_client, shop):
    offer = see(shop, category=("Kitchen", "Kettles"))
    kitchen, kettles = named("Kitchen"), named("Kettles")

    admin_client.post(reverse("admin:catalogue_category_delete", args=[kettles.pk]), {"post": "1"})

    assert admin_client.get(f"/categories/{kettles.pk}/").url == kitchen.get_absolute_url()
    assert SearchForm(QueryDict(f"category={kettles.pk}")).product_filter().category == kitchen.pk
    button = reverse("admin:catalogue_undo_category", args=[CategoryEdit.objects.get().pk])
    assert button in admin_client.get(reverse("admin:catalogue_category_changelist")).text
    admin_client.post(button)
    assert summary_of(offer).category == kettles
