"""What the matcher learns from a catalogue and from its admin, with no labels."""

import pytest
from stdnum import ean

from comparator.matching import Lessons, bears_saving, differing_words, match, verdicts
from comparator.matching.alignment import leftovers
from comparator.matching.brands import brand_in, learn_brands
from comparator.matching.profiles import read_profile
from tests.comparator.matching.offers import grouped, offer

LINES = ["Fernhill Lemon", "Oakridge Ginger", "Moorland Cherry", "Brauvo Apple", "Dunmore Peach"]
PLAIN = offer("a0", "Glenmora Elderflower Tonic 500ml", "2")
WORDY = offer("b0", "Glenmora Elderflower Tonic Flaska 500ml", "2.10")


def barcode(number):
    digits = f"200000000{number:03}"
    return digits + ean.calc_check_digit(digits)


def pairs_that_drop_the_word():
    return [
        offer(f"{shop}{n}", f"{line} Cordial {word}750ml", "3", gtin=barcode(n))
        for n, line in enumerate(LINES, 1)
        for shop, word in (("a", ""), ("b", "Flaska "))
    ]


def test_an_unknown_word_keeps_offers_apart_and_asks_the_admin():
    found = match([PLAIN, WORDY])
    assert (len(found.groups), [pair.words for pair in found.unsure]) == (2, [("flaska",)])


def test_a_word_that_offers_with_one_barcode_drop_is_harmless():
    assert "a0 b0" in grouped(PLAIN, WORDY, *pairs_that_drop_the_word())


def test_what_a_catalogue_showed_serves_a_later_call():
    lessons = Lessons(match(pairs_that_drop_the_word()).words)
    assert grouped(PLAIN, WORDY, lessons=lessons) == ["a0 b0"]


def test_a_products_own_offers_do_not_vouch_for_its_word():
    others = [
        offer(f"{shop}0", each.name, "2")
        for shop, each in zip("cdef", [PLAIN, WORDY] * 2, strict=True)
    ]
    assert grouped(PLAIN, WORDY, *others) == ["a0 c0 e0", "b0 d0 f0"]


def test_the_admins_verdicts_join_and_part():
    assert grouped(PLAIN, WORDY, lessons=Lessons(verdicts={"flaska": True})) == ["a0 b0"]
    bottled = offer("b0", "Glenmora Elderflower Tonic Bottle 500ml", "2.10")
    assert grouped(PLAIN, bottled) == ["a0 b0"]
    assert grouped(PLAIN, bottled, lessons=Lessons(verdicts={"bottle": False})) == ["a0", "b0"]


def test_a_verdict_needs_several_answers_that_agree():
    words = differing_words(PLAIN, WORDY)
    assert verdicts([(words, True)] * 2) == {}
    assert verdicts([(words, True)] * 3) == {"flaska": True}
    assert verdicts([(words, False)] * 3) == {"flaska": False}
    assert verdicts([(words, True)] * 3 + [(words, False)]) == {}
    assert verdicts([(("flaska", "diet"), False)] * 3) == {}


def test_a_larger_saving_needs_stronger_evidence():
    assert grouped(PLAIN, offer("b0", "Glenmora Tonic Elderflower Drink 0.5l", "2.2")) == ["a0 b0"]
    assert len(grouped(PLAIN, offer("b0", "Glenmora Tonic Elderflower Drink 0.5l", "7"))) == 2
    assert bears_saving(0.9, 1.2) and not bears_saving(0.9, 2) and bears_saving(1, 10)


@pytest.mark.parametrize(
    ("first", "second", "left"),
    [
        ("ČOK. MLIJ. LJEŠNJAK", "Čokolada mliječna lješnjak", ([], [])),
        ("Nuit EDT", "Nuit Eau de Toilette", ([], [])),
        ("Hobb's Corn Flakes", "Hobbs Cornflakes", ([], [])),
        ("Ridge Men", "Ridge Women", (["men"], ["women"])),
        ("Salted Butter", "Unsalted Butter", (["salted"], ["unsalted"])),
    ],
)
def test_spelling_explains_a_word_but_containing_it_does_not(first, second, left):
    assert leftovers(read_profile(offer("a", first)), read_profile(offer("b", second))) == left


def test_brands_are_the_stated_ones_and_the_words_that_only_open_titles():
    titles = {
        "Mamie Rose Fig Jam 370g": "Mamie Rose",
        "Mamie Rose Lemon Curd": "Mamie Rose",
        "Mamie Rose Marmalade": "Mamie Rose",
        "ORVANA Baked Beans 415g": "Orvana",
        "Orvana Baked Beans 200g": "Orvana",
        "Cordless kettle by Haldor": "Haldor",
        "Filter for Haldor kettles": "",
        "Lemon Squash": "",
        "Lemon Tart": "",
    }
    records = [offer(f"a{n}", title) for n, title in enumerate(titles)]
    brands = learn_brands([*records, offer("b1", "Toaster", brand="Haldor")])

    assert {title: brand_in(title, brands) for title in titles} == titles


def test_the_kind_of_goods_is_no_brand_in_a_language_that_names_it_first():
    titles = ["Aceite de girasol Solera 1 l", "Aceite de oliva Brava 500 ml"]
    assert learn_brands([offer(f"a{n}", title) for n, title in enumerate(titles)]) == {}
