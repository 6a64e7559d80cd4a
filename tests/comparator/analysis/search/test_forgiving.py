import pytest

from comparator.analysis.models import SearchEntry
from comparator.analysis.search import entries
from comparator.analysis.search.filtering import ProductFilter, find_products
from comparator.catalogue.models import Category
from tests.comparator.analysis.search.test_filtering import listed, names

pytestmark = pytest.mark.django_db


def test_a_size_is_found_in_any_unit_and_in_specifications_but_not_as_another_measure():
    listed("Jug kettle 1,7L")
    listed("Glass kettle", offer={"specs": {"Capacity": "1700 ml"}})
    listed("Heavy kettle 1.7 kg")
    listed("Screen UE55NU71")
    listed("Screen cabinet 55cm")

    assert sorted(names("1.7 litre kettle")) == ["Glass kettle", "Jug kettle 1,7L"]
    assert names("55 inch screen") == ["Screen UE55NU71"]
    assert names("kettle 7") == []


def test_a_joined_word_needs_its_halves_side_by_side():
    listed("Wool carpet")
    listed("Pet seat for a car")
    listed("Fridge freezer")

    assert names("carpet") == ["Wool carpet"]
    assert names("fridgefreezer") == ["Fridge freezer"]


def test_a_category_is_named_by_its_main_word_and_follows_a_rename():
    phones = Category.objects.create(name="Mobile Phones")
    listed("Brisa X1", category=Category.objects.create(name="Android", parent=phones))
    listed("Brisa strap", category=Category.objects.create(name="Phone Accessories"))
    listed("Brisa beans", category=Category.objects.create(name="Coffee & Tea"))

    assert names("brisa phone") == ["Brisa X1"]
    assert (names("tea"), names("tea and coffee")) == ([], ["Brisa beans"])
    Category.objects.filter(pk=phones.pk).update(name="Handsets")
    assert names("handset") == ["Brisa X1"]


def test_a_filler_counts_only_in_a_brands_name():
    listed("New Harbour shoes", brand="New Harbour")
    listed("Harbour lamp")

    assert names("new harbour") == ["New Harbour shoes"]
    assert names("new lamp") == ["Harbour lamp"]


def test_of_two_corrections_the_one_that_fits_the_other_words_is_taken():
    listed("Norvik kettle")
    listed("Dales nettle tea")

    assert find_products(ProductFilter("mettle tea")).corrected_query == "nettle tea"
    assert find_products(ProductFilter("norvik mettle")).corrected_query == "norvik kettle"


def test_the_least_important_word_is_dropped_and_only_on_request():
    listed("Norvik kettle", brand="Norvik")
    listed("Red chair")
    listed("Altona WH-1000XM4")

    def dropped(query):
        found = find_products(ProductFilter(query), nearest=True)
        return found.query.dropped, [summary.name for summary in found.summaries]

    assert dropped("kettle Red") == (["Red"], ["Norvik kettle"])
    assert dropped("altona wh1000xm5") == (["wh1000xm5"], ["Altona WH-1000XM4"])
    assert dropped("wh1000xm5") == ([], [])
    assert dropped("dried red lentils") == ([], [])
    assert names("kettle red") == []
    assert find_products(ProductFilter("red and kettle"), nearest=True).corrected_query == "kettle"


def test_entries_are_rewritten_once_in_the_sites_new_language(settings, monkeypatch):
    monkeypatch.setattr(entries, "BATCH_SIZE", 1)
    listed("Rote Lampen")
    listed("Kleine Tische")
    settings.COMPARATOR_LANGUAGE = "de"

    entries.rewrite_outdated_entries()

    assert (names("roter lampe"), names("kleiner tisch")) == (["Rote Lampen"], ["Kleine Tische"])
    SearchEntry.objects.all().delete()
    entries.rewrite_outdated_entries()
    assert not SearchEntry.objects.exists()


def test_a_kind_includes_narrower_kinds_and_a_mixture_comes_after_the_thing_itself():
    for name in ("Rum & Cola 1l", "Fizz Original Cola 2l", "Nomade EDT", "Nomade Perfume"):
        listed(name)

    assert names("cola") == ["Fizz Original Cola 2l", "Rum & Cola 1l"]
    assert (names("perfume"), names("edt")) == (["Nomade Perfume", "Nomade EDT"], ["Nomade EDT"])


def test_a_mixture_that_ends_in_the_word_comes_last_but_a_brands_and_makes_none():
    listed("Rum & Fizz Cola")
    listed("Fizz Cola Zero 2l")
    listed("Hob & Nob Classic Cola", brand="Hob & Nob")

    assert names("cola")[0] == "Hob & Nob Classic Cola"
    assert names("fizz cola") == ["Fizz Cola Zero 2l", "Rum & Fizz Cola"]


@pytest.mark.parametrize("wish", ["under $50", "below £49.99", "unter 50 €"])
def test_a_wished_price_is_left_out_rather_than_the_goods(wish):
    listed("Desk speakers")
    listed("Under cabinet radio 50")

    found = find_products(ProductFilter(f"desk speakers {wish}"), nearest=True)

    assert [summary.name for summary in found.summaries] == ["Desk speakers"]
    assert found.query.dropped == [wish]


def test_a_word_that_is_left_out_is_named_as_it_was_typed():
    listed("Norvik HDMI cable")
    listed("LED lamp")

    assert find_products(ProductFilter("norvik hdmi lead"), nearest=True).query.dropped == ["lead"]
