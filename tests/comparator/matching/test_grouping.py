from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from comparator.matching import (
    MAX_KEY_LENGTH,
    KeyCounts,
    Matching,
    keys,
    match,
    rules,
    search_keys,
)
from comparator.matching.clustering import cluster
from comparator.matching.profiles import read_profile
from tests.comparator.matching.offers import grouped, offer

KETTLE = "Haldor HK-3300 Kettle"
PARTS = ["Norvo", "Pulse", "NP-4410", "NP4420", "Pro", "128GB", "256 GB", "case", "red", "2-pack"]
titles = st.lists(st.sampled_from(PARTS), max_size=5).map(" ".join) | st.text(max_size=20)
catalogues = st.lists(st.tuples(st.sampled_from("abc"), titles), max_size=8).map(
    lambda rows: [offer(f"{shop}{number}", title) for number, (shop, title) in enumerate(rows)]
)


def test_nothing_new_gives_nothing():
    assert match([]) == Matching([], [])


def test_a_new_offer_joins_a_known_product_and_says_why():
    known = {"7": [offer("a1", KETTLE)], "8": [offer("a2", "Haldor HT-5100 Toaster")]}

    (group,) = match([offer("b1", "Haldor cordless kettle HK3300")], known).groups

    assert (group.records, group.products) == (("b1",), ("7",))
    assert group.probability > 0.55
    assert "Both have the model code HK3300" in group.reasons


def test_a_known_product_is_not_split_and_two_are_not_merged_unasked():
    known = {"7": [offer("a1", KETTLE), offer("b1", "Water boiler")], "8": [offer("c1", KETTLE)]}

    groups = match([offer("d1", "Garden hose")], known).groups

    assert [(group.records, group.products) for group in groups] == [(("d1",), ())]


def test_a_later_rival_contests_a_join_that_it_would_have_prevented():
    plain = offer("a1", "Haldor Brewmaster Kettle")
    stopgap = offer("b1", "Kettle Haldor Brewmaster Classic")
    rival = offer("b2", "Haldor Brewmaster Kettle")
    assert grouped(plain, stopgap) == ["a1 b1"]

    assert match([rival], {"7": [plain, stopgap]}).contested == ("a1", "b1", "b2")
    assert "a1 b1" not in grouped(plain, stopgap, rival)


@pytest.mark.parametrize("name", ["b2", "c1"])
@pytest.mark.parametrize("title", [KETTLE, "Haldor HK-3300 Kettle 2-Pack", "Haldor HK-3400 Kettle"])
def test_a_sound_join_is_not_contested(name, title):
    known = {"7": [offer("a1", KETTLE), offer("b1", "Haldor Kettle HK3300")]}
    assert match([offer(name, title)], known).contested == ()


def test_the_admins_split_holds_through_a_third_offer_and_is_not_asked_again():
    found = match([offer(name, KETTLE) for name in ("a1", "b1", "c1")], apart=[("c1", "a1")])

    assert len(found.groups) == 2
    assert not any({"a1", "c1"} <= set(group.records) for group in found.groups)
    assert found.unsure == []


def test_a_repeated_id_is_refused():
    with pytest.raises(ValueError, match="'a1' is given 2 times"):
        match([offer("a1", KETTLE)], {"7": [offer("a1", KETTLE)]})


def test_hundreds_of_shops_with_one_offer_make_one_product():
    assert len(grouped(*(offer(chr(0x100 + shop), KETTLE) for shop in range(200)))) == 1


def test_search_keys_find_another_spelling_and_leave_out_common_words():
    stored = keys(offer("a1", "Haldor HK 3300B kettle"))
    counts = KeyCounts(50_000, Counter(stored) | Counter(haldor=9000, kettle=4000))

    wanted = set(search_keys(offer("b1", KETTLE), counts))

    assert "hk3300" in wanted & stored
    assert not wanted & {"haldor", "kettle"}


def test_a_chain_of_likely_pairs_is_not_one_cluster():
    scores = {(0, 1): 0.9, (1, 2): 0.8, (0, 2): 0.05}
    clusters = cluster([[0], [1], [2]], scores, 0.5, lambda *_: True)
    assert sorted(sorted(found.members) for found in clusters) == [[0, 1], [2]]


@given(st.text())
def test_any_title_gives_keys_that_fit_the_index(title):
    assert all(0 < len(key) <= MAX_KEY_LENGTH for key in keys(offer("a1", title + "x" * 60)))


@settings(max_examples=40)
@given(catalogues)
def test_groups_cover_every_offer_once_keep_the_rules_and_ignore_order(records):
    found = match(records)
    profiles = {record.id: read_profile(record) for record in records}

    assert sorted(name for group in found.groups for name in group.records) == sorted(profiles)
    assert not any(
        rules.conflict(profiles[first], profiles[second])
        for group in found.groups
        for first in group.records
        for second in group.records
        if first < second
    )
    assert match(records[::-1]) == found
