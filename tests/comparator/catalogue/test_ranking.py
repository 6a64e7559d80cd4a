from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from comparator.catalogue.models import Offer
from comparator.catalogue.ranking import Exclusion, UnitPrice, rank_offers, rank_product
from comparator.catalogue.rates import Rates
from comparator.shops.models import Shop
from extraction.values import Availability
from tests.comparator.catalogue.helpers import KETTLE
from tests.factories import make_offer, make_product, make_shop

NOW = timezone.now()
RATES = Rates("EUR", {"EUR": Decimal(1), "USD": Decimal(2)}, {"USD": NOW.date()})

amounts = st.integers(1, 50).map(Decimal)
mostly_false = st.sampled_from([False] * 5 + [True])
ages = st.sampled_from([0, 0, 0, 2, 3, 9]).map(lambda days: NOW - timedelta(days=days))
offer_fields = st.fixed_dictionaries(
    {
        "price": amounts | st.none(),
        "shipping": amounts | st.none(),
        "currency": st.sampled_from(["EUR", "EUR", "USD", "UAH"]),
        "condition": st.sampled_from(["new"] * 5 + ["used"]),
        "availability": st.sampled_from(["", *Availability]),
        "is_held": mostly_false,
        "is_price_confirmed": st.just(True),
        "price_checked_at": ages,
        "stock_checked_at": ages,
    }
)
offer_lists = st.lists(offer_fields, max_size=12).map(
    lambda rows: [Offer(pk=pk, shop=Shop(pk=pk % 3), **fields) for pk, fields in enumerate(rows)]
)


def is_buyable(offer):
    return (
        offer.price is not None
        and offer.currency != "UAH"
        and offer.condition == "new"
        and offer.availability != "out_of_stock"
        and not offer.is_held
        and NOW - offer.price_checked_at < timedelta(days=3)
    )


def order(ranking):
    return [priced.offer.pk for priced in ranking.ranked]


@given(offer_lists)
def test_exactly_the_buyable_offers_are_ranked_cheapest_first(offers):
    buyable = list(filter(is_buyable, offers))
    with_shipping = all(offer.shipping is not None for offer in buyable)

    def cost(offer):
        return (offer.price + (offer.shipping if with_shipping else 0)) / RATES.per_euro[
            offer.currency
        ]

    ranking = rank_offers(offers, RATES, NOW)

    assert sorted(order(ranking)) == [offer.pk for offer in buyable]
    assert [cost(priced.offer) for priced in ranking.ranked] == sorted(map(cost, buyable))
    assert [ranking.cost(priced) for priced in ranking.ranked] == sorted(map(cost, buyable))
    assert len(ranking.unranked) == len(offers) - len(buyable)


@given(offer_lists, st.randoms())
def test_neither_order_nor_unbuyable_offers_change_the_ranking(offers, dice):
    buyable = list(filter(is_buyable, offers))
    dice.shuffle(buyable)
    assert order(rank_offers(buyable, RATES, NOW)) == order(rank_offers(offers, RATES, NOW))


@given(offer_lists)
def test_a_ranking_holds_until_the_time_that_it_names(offers):
    ranking = rank_offers(offers, RATES, NOW)
    end = ranking.valid_until or NOW + timedelta(days=99)

    assert rank_offers(offers, RATES, end - timedelta(seconds=1)).ranked == ranking.ranked
    assert not ranking.ranked or rank_offers(offers, RATES, end).ranked != ranking.ranked


def test_saying_nothing_about_shipping_never_wins(db):
    product = make_product()
    candid = make_offer(product, "10", shipping=Decimal(5))
    make_offer(product, "12")

    ranking = rank_product(product)

    assert (ranking.winner.offer, ranking.includes_shipping) == (candid, False)


def test_totals_add_tax_and_follow_the_shops_shipping_rule(db):
    product, rule = make_product(), {"shipping_flat": Decimal(5), "free_shipping_from": Decimal(50)}
    make_offer(product, "48", make_shop(**rule))
    make_offer(product, "42", make_shop(tax_rate=20, **rule))
    make_offer(product, "49", make_shop(**rule), shipping=Decimal(10))
    make_offer(product, "40", make_shop(tax_rate=20), shipping=10, free_shipping_from=45)

    assert [priced.total for priced in rank_product(product).ranked] == [
        Decimal("50.40"),
        53,
        54,
        60,
    ]


def test_a_from_price_ranks_only_while_no_definite_price_does(db):
    product = make_product()
    ranged = make_offer(product, "10", price_is_from=True)
    make_offer(product, "20", availability="out_of_stock")
    assert rank_product(product).winner.offer == ranged

    definite = make_offer(product, "30")

    assert [priced.offer for priced in rank_product(product).ranked] == [definite]


def test_an_offer_without_a_rate_is_listed_but_not_ranked(db):
    product = make_product()
    make_offer(product, "10")
    make_offer(product, "1", currency="UAH")

    assert [priced.exclusion for priced in rank_product(product).unranked] == [Exclusion.NO_RATE]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Olive oil 500 ml", UnitPrice(Decimal(12), "l")),
        ("Rice 2 x 1 kg", UnitPrice(Decimal(3), "kg")),
        (KETTLE, None),
    ],
)
def test_goods_sold_by_measure_have_a_unit_price(db, name, expected):
    product = make_product(name)
    make_offer(product, "6")
    assert rank_product(product).winner.unit_price == expected
