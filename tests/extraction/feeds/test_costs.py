from decimal import Decimal

import pytest

from extraction.feeds import FeedError
from tests.extraction.feeds.test_mapping import offers, read


@pytest.mark.parametrize(
    "data",
    [
        "name,cost,price\nMug,7.50,12\n",
        "Name,Price,Cost per item\nMug,12,7.5000\n",
        "Name,Retail price,Purchase price (EUR)\nMug,12,7.50\n",
        "Artikel;EK brutto;EK netto;VK\nMug;8,93;7,50;12,00\n",
        "Désignation;Prix d’achat HT;Prix TTC\nMug;7,50 €;12\n",
        "title\tprice\tcost_of_goods_sold\nMug\t12 EUR\t7.50 EUR\n",
        [{"name": "Mug", "price": 12, "cost": 7.5, "shipping": {"cost": 3}}],
    ],
)
def test_a_cost_is_read_beside_the_price(data):
    assert offers(data, "price", "cost") == [(12, Decimal("7.50"))]


@pytest.mark.parametrize(
    ("heading", "cell"),
    [("cost", ""), ("cost", "ask Jo"), ("cost", "7 USD"), ("Cost (USD)", "7"), ("Cost/kg", "7")],
)
def test_an_unusable_cost_loses_no_row(heading, cell):
    assert offers(f"name,price,{heading}\nMug,12,{cell}\n", "price", "cost") == [(12, 0)]


def test_a_list_without_the_column_says_nothing_of_costs():
    assert offers("name,price\nMug,12\n", "cost") == [(None,)]


def test_a_cost_becomes_the_public_price_only_when_it_is_chosen():
    with pytest.raises(FeedError, match="No column was recognised as the price"):
        read("sku,name,cost\n1,Mug,7.50\n")

    chosen = offers("sku,name,cost\n1,Mug,7\n", "price", "cost", mapping={"price": "cost"})
    assert chosen == [(7, None)]


@pytest.mark.parametrize("data", ["name,Cost\nMug,7.50\n", "shop,name,Cost\nPots,Mug,7.50\n"])
def test_a_list_with_only_a_cost_says_how_to_go_on(data):
    with pytest.raises(
        FeedError, match=r"'Cost' may be what the shop pays.*choose it as the price"
    ):
        read(data)
