from decimal import Decimal

import pytest

from comparator.analysis.personal import suggest_for
from comparator.analysis.prices import analyse_prices
from comparator.analysis.products import analyse_product, compare_products, summaries_of
from comparator.catalogue.models import Category
from comparator.catalogue.ranking import rank_product
from tests.factories import make_offer, make_product, make_shop

pytestmark = pytest.mark.django_db


def listed(name, price, **fields):
    return make_offer(make_product(name, **fields), price).product


@pytest.mark.parametrize(
    ("first", "second_price", "reason"),
    [
        ({}, "110", "Ash is the cheapest of 2 shops before shipping, €10.00 less than Birch."),
        ({}, "100", "Ash shares the lowest price before shipping with Birch."),
        ({"availability": ""}, "103", "Ash is the cheapest of 2 shops"),
        ({"availability": ""}, "101", "Birch has it in stock for €1.00 more"),
        ({"price_is_from": True}, "101", "Birch is the only shop with a current price that"),
        ({"is_held": True}, "500", "Birch is the only shop with a current price"),
    ],
)
def test_the_recommendation_gives_its_reason(first, second_price, reason):
    product = make_product()
    make_offer(product, "100", make_shop("Ash"), **first)
    make_offer(product, second_price, make_shop("Birch"))

    recommendation = analyse_product(product).recommendation

    assert recommendation.reason.startswith(reason)
    assert recommendation.priced.offer.shop.name == reason.split()[0]
    assert recommendation.is_cheapest == ("has it in stock" not in reason)


def test_used_and_sold_out_offers_are_apart_and_never_recommended():
    product = make_product()
    used = make_offer(product, "5", condition="used")
    gone = make_offer(product, "6", availability="out_of_stock")

    analysis = analyse_product(product)

    assert analysis.recommendation is None
    assert [p.offer for p in analysis.second_hand] == [used]
    assert [p.offer for p in analysis.unavailable] == [gone]


def test_narrowing_to_a_colour_changes_the_recommendation():
    product = make_product()
    make_offer(product, "10", colour="black")
    make_offer(product, "12", colour="red")

    assert analyse_product(product, "RED").recommendation.cost == 12
    assert analyse_product(product, "mauve").recommendation.cost == 10


def test_alternatives_come_from_the_category_and_cheaper_is_not_an_effect_of_shipping():
    kettles = Category.objects.create(name="Kettles")
    product = make_product("Norvik steel kettle", category=kettles)
    make_offer(product, "30", shipping=Decimal(5))
    listed("Brisa kettle", "20", category=kettles)
    listed("Altona kettle", "32", category=kettles)
    listed("Norvik steel pan", "10")

    alternatives = analyse_product(product).alternatives

    assert [s.name for s in alternatives.cheaper] == ["Brisa kettle"]
    assert [s.name for s in alternatives.similar] == ["Altona kettle"]


def test_a_cheaper_alternative_to_goods_by_weight_costs_less_a_kilo():
    beans = Category.objects.create(name="Coffee")
    product = listed("Norvik beans 1 kg", "24", category=beans)
    for name, price in (("Brisa beans 250 g", "8"), ("Altona beans 500 g", "9"), ("Ostra", "5")):
        listed(name, price, category=beans)

    assert [s.name for s in analyse_product(product).alternatives.cheaper] == ["Altona beans 500 g"]


def test_without_a_category_alternatives_need_a_like_name():
    product = listed("Norvik steel kettle", "30")
    listed("Brisa steel kettle", "40")
    listed("Long garden spade with a steel blade", "40")

    assert [s.name for s in analyse_product(product).alternatives.similar] == ["Brisa steel kettle"]


def test_a_comparison_lines_up_attributes_follows_merges_and_holds_four():
    products = [listed(f"Kettle {number}", "10") for number in range(5)]
    merged = make_product(merged_into=products[1])
    products[0].attributes.create(name="Power", value="2 kW")
    products[1].attributes.create(name="power", value="3 kW")
    products[1].attributes.create(name="Colour", value="red")
    products[1].attributes.create(name="Colour", value="blue")

    comparison = compare_products([merged.pk, 10**9, *(product.pk for product in products)])

    assert [s.name for s in comparison.summaries] == [f"Kettle {n}" for n in (1, 0, 2, 3)]
    assert [(row.name, row.values, row.differs) for row in comparison.attributes] == [
        ("Power", ["3 kW", "2 kW", "", ""], True),
        ("Colour", ["red, blue", "", "", ""], False),
    ]


def test_suggestions_favour_what_several_clues_lead_to_and_skip_what_was_seen():
    kettles = Category.objects.create(name="Kettles")
    seen = listed("Norvik kettle", "30", category=kettles)
    listed("Norvik travel kettle", "29", category=kettles)
    listed("Brisa glass boiler", "90", category=kettles)
    listed("Garden spade", "30")

    suggestions = suggest_for(summaries_of([seen.pk]), ["glass"])

    assert [s.summary.name for s in suggestions] == ["Brisa glass boiler", "Norvik travel kettle"]


def test_a_colour_keeps_its_cheapest_offer_however_a_shop_capitalises_it():
    product = make_product()
    cheapest = make_offer(product, "10", colour="GRÜN")
    make_offer(product, "20", colour="grün")
    make_offer(product, "5", colour="rot")

    assert analyse_product(product, "Grün").ranking.winner.offer == cheapest
    assert rank_product(product, "grün").winner.offer == cheapest
    assert analyse_prices(product, "grün").today == 10
