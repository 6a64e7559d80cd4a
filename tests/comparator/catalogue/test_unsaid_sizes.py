"""An offer that does not say its size wins against no size, and joins no two."""

from decimal import Decimal

import pytest

from comparator.analysis.alternatives import find_alternatives
from comparator.analysis.families import family_ranges
from comparator.catalogue.curating import merge_products
from comparator.catalogue.models import UnsurePair
from comparator.catalogue.recording import Origin
from comparator.catalogue.reviewing import answer_pairs
from comparator.catalogue.variants import record_items
from comparator.matching import match
from tests.comparator.catalogue.helpers import product_of, reading, see, summary_of
from tests.comparator.matching.offers import grouped, offer
from tests.factories import make_shop

COLA = "Fernhill Max Cherry No Sugar Cola Bottle"


def test_an_offer_without_a_size_joins_the_only_size_but_not_one_of_several():
    large, unsaid = offer("a1", f"{COLA} 2L", "1.98"), offer("b1", COLA, "1.90")
    small = offer("c1", f"{COLA} 500ml", "0.60")

    found = match([large, unsaid, small])

    assert grouped(large, unsaid) == ["a1 b1"]
    assert [group.records for group in found.groups] == [("a1",), ("b1",), ("c1",)]
    assert "Only one title gives the volume" in found.unsure[0].reasons


def test_nobody_is_asked_about_a_pair_behind_which_stand_two_sizes():
    known = {"7": [offer("a1", f"{COLA} 2L", "1.98"), offer("b1", COLA, "1.90")]}

    assert match([offer("c1", f"{COLA} 1.5L", "1.80")], known).unsure == []


def test_two_answers_about_one_offer_do_not_merge_two_sizes(shop, rival):
    large, small = see(shop, f"{COLA} 2L", "1.98"), see(shop, f"{COLA} 1.5L", "1.80")
    unsaid = see(rival, COLA, "1.90")
    pairs = list(UnsurePair.objects.values_list("first", "second"))
    assert len(pairs) == 2

    edits = answer_pairs(dict.fromkeys(pairs, True))

    assert len(edits) == 1 and not UnsurePair.objects.open().exists()
    assert product_of(large) != product_of(small)
    assert product_of(unsaid) in (product_of(large), product_of(small))


@pytest.mark.parametrize(("price", "best_value"), [("1.98", Decimal("0.99")), ("1.90", None)])
def test_a_card_names_no_best_value_that_an_unsized_winner_may_beat(shop, rival, price, best_value):
    unsaid = see(rival, "Brown pop", price)
    large, small = see(shop, f"{COLA} 2L", "1.98"), see(shop, f"{COLA} 500ml", "1")
    merge_products(product_of(large), [product_of(unsaid)])

    (card,) = family_ranges([summary_of(small)]).values()

    assert (card.best_value and card.best_value.amount) == best_value


def test_a_small_pack_is_no_cheaper_alternative_to_an_unknown_amount(shop):
    unsaid = see(shop, COLA, "2")
    see(make_shop(), "Fernhill Max Lime No Sugar Cola Can 150ml", "1")

    found = find_alternatives(summary_of(unsaid))

    assert (found.cheaper, len(found.similar)) == ([], 1)


@pytest.mark.parametrize(("price", "is_from"), [("65", True), ("120", False)])
def test_the_low_end_of_a_titles_price_range_is_a_from_price(shop, price, is_from):
    recorded = record_items(shop, {"a": reading("Cologne €65.00 - €120.00", price)}, Origin.FEED)

    assert recorded.offers["a"].price_is_from == is_from
