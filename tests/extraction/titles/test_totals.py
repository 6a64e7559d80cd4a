from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.titles import UnitQuantity, unit_quantity
from extraction.titles.totals import is_size_range, read_total


def kg(amount):
    return UnitQuantity(Decimal(amount), "kg")


@pytest.mark.parametrize(
    ("title", "amount", "unit"),
    [
        ("Olive oil 500 ml", "0.5", "l"),
        ("Шампунь хвойный,0,5л", "0.5", "l"),
        ("Lemonade 6 x 330ml", "1.98", "l"),
        ("Lemonade 330 ml x 6", "1.98", "l"),
        ("Coffee beans 250g, pack of 4", "1", "kg"),
        ("Flour 1,000 g", "1", "kg"),
        ("Mehl 1,500 kg", "1.5", "kg"),
        ("Mehl 1.000 g", "1", "kg"),
        ("Baby milk stage 2 800 g", "0.8", "kg"),
        ("AA batteries 12-pack", "12", "piece"),
        ("Vitamin C 500 mg, 60 tablets", "60", "piece"),
        ("Breakfast tea 80 bags 250 g", "80", "piece"),
        ("Kopierpapier A4 80 g 500 Blatt", "500", "piece"),
        ("Baby wipes 4 x 56 wipes", "224", "piece"),
        ("Dishwasher salt 2 kg", "2", "kg"),
        ("Mint Tea Bags 60 Pack 90g", "60", "piece"),
        ("Sardines 3 x 2 x 120 g", "0.72", "kg"),
        ("Rice cakes 5 x 20g (100g)", "0.1", "kg"),
        ("Coffee beans 12 oz (340 g)", "0.34", "kg"),
        ("Cologne 1.7 oz 50 ml", "0.05", "l"),
        ("Fudge 1/2 lb", "0.226796", "kg"),
        ("Goat's milk 2 pints", "1.136522", "l"),
        ("Ginger ale 12 cans 250ml", "3", "l"),
        ("Rooibos tea bags x40", "40", "piece"),
        ("Quark 18g Protein 150g", "0.15", "kg"),
        ("Pea protein 500g protein powder", "0.5", "kg"),
        ("Night pants size 6, 22 pants, 15-25kg", "22", "piece"),
        ("Laundry pods 30 washes", "30", "piece"),
        ("Kitchen towel 6 rolls, 80 sheets", "6", "piece"),
        ("Tonic 1.2L (1L + 20% extra free)", "1.2", "l"),
        ("Oven chips 900g", "0.9", "kg"),
    ],
)
def test_the_amount_that_a_price_buys(title, amount, unit):
    assert unit_quantity(title) == UnitQuantity(Decimal(amount), unit)


@pytest.mark.parametrize(
    "title",
    [
        "Haldor 8kg washing machine",
        "Fridge 300 l",
        "Pulse 12 5G 128GB",
        "Oil 0 ml",
        "Tea 100g 250g",
        "Cross-cut shredder, 12 sheets",
        "Booster seat 15-36kg",
        "Nappies size 5, 11kg+",
        "Cologne gift set 50ml",
        "Shaving foam 200+50 ml",
        "Haldor WMX944G graphite",
        "Camcorder with 3x zoom",
        "Pulse X20",
        "Omega 3 fish oil capsules",
    ],
)
def test_no_unit_quantity_where_it_would_mislead(title):
    assert unit_quantity(title) is None


@pytest.mark.parametrize(
    ("evidence", "settled"),
    [
        ([kg("0.45")], kg("0.45")),
        ([kg("2.7"), kg("9")], kg("2.7")),
        ([kg("0.45"), kg("2.7")], UnitQuantity(Decimal(6), "piece")),
        ([], UnitQuantity(Decimal(6), "piece")),
    ],
)
def test_evidence_settles_a_doubtful_title_unless_it_is_divided(evidence, settled):
    assert read_total("Fish cakes 6 Pack 450g").settle(evidence) == settled


@given(st.integers(2, 24), st.integers(10, 999), st.sampled_from(["x", " x ", " × ", "*"]))
def test_a_multipack_agrees_with_its_total(count, grams, sign):
    total = unit_quantity(f"Beans {Decimal(count * grams) / 1000} kg")
    assert unit_quantity(f"Beans {count}{sign}{grams}g").agrees_with(total)


@given(st.lists(st.sampled_from([*"014.,x+-/()%g§  ", "kg", "pack", " of ", "free"])))
def test_a_total_is_positive_or_absent(parts):
    total = read_total("".join(parts))
    assert all(one.amount > 0 for one in (total.sure, *total.possible) if one)


@pytest.mark.parametrize(
    ("title", "is_range"),
    [
        ("Coffee 250g - 1kg", True),
        ("Coffee 250g – 1kg", True),
        ("Coffee 250g/500g/1kg", True),
        ("Olive oil 500 ml to 5 l", True),
        ("Baked beans 4 x 415g - 1.66kg", False),
        ("Crisps 6 x 25g - 150g", False),
        ("Shampoo 500ml / 16.9 fl oz", False),
        ("Lamb shank 400g - 550g", False),
        ("Flea collar for dogs 4kg - 10kg", False),
        ("Digital scales 1g - 5kg", False),
    ],
)
def test_a_range_of_sizes(title, is_range):
    assert is_size_range(title) == is_range
