from decimal import Decimal
from itertools import product as every_combination

from hypothesis import given, settings
from hypothesis import strategies as st

from comparator.analysis.basket.optimiser import best_single_shop, cheapest_choice
from comparator.analysis.basket.quotes import Quote, total_cost
from comparator.catalogue.shipping import ShippingRule

SHOPS = 4


def money(low, high):
    return st.integers(low * 100, high * 100).map(lambda cents: Decimal(cents) / 100)


@st.composite
def markets(draw):
    rules = st.builds(ShippingRule, money(0, 12), st.none() | money(10, 60))
    usual = [draw(rules) for _ in range(SHOPS)]
    offers = st.tuples(st.integers(0, SHOPS - 1), money(1, 30), st.none() | rules)
    lines = draw(st.lists(st.lists(offers, min_size=1, max_size=5), min_size=1, max_size=5))
    return [
        [Quote(0, product, shop, amount, own or usual[shop]) for shop, amount, own in line]
        for product, line in enumerate(lines)
    ]


def cost_by_brute_force(lines, max_shops):
    allowed = (c for c in every_combination(*lines) if len({q.shop for q in c}) <= max_shops)
    return min((total_cost(chosen) for chosen in allowed), default=None)


@settings(max_examples=120)
@given(markets(), st.integers(1, SHOPS))
def test_the_split_costs_what_brute_force_finds(lines, max_shops):
    choice = cheapest_choice([q for line in lines for q in line], max_shops, time_limit_s=60)

    assert choice.is_proven
    cost = total_cost(choice.quotes) if choice.quotes else None
    assert cost == cost_by_brute_force(lines, max_shops)


@given(markets())
def test_the_single_shop_costs_what_brute_force_finds(lines):
    order = best_single_shop([q for line in lines for q in line])

    assert (total_cost(order) if order else None) == cost_by_brute_force(lines, 1)


def test_a_search_that_ran_out_of_time_is_not_called_proven():
    quotes = [
        Quote(
            0,
            product,
            shop,
            Decimal(10 + product * shop % 7),
            ShippingRule(Decimal(5), Decimal(50)),
        )
        for product in range(20)
        for shop in range(10)
    ]

    assert not cheapest_choice(quotes, 4, time_limit_s=0.0).is_proven
