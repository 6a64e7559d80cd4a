import pytest

from comparator.catalogue.models import (
    Offer,
)
from comparator.catalogue.products.naming import clean_name
from comparator.catalogue.recording import retire
from comparator.catalogue.settling import settle
from comparator.shops.models import Shop
from tests.comparator.catalogue.helpers import KETTLE, see, summary_of


@pytest.mark.parametrize(
    ("titles", "name"),
    [
        ([f"SALE! {KETTLE} - Free shipping | Alpha"], KETTLE),
        ([f"{KETTLE} (New) [20% off]"], KETTLE),
        (["New Harbour boots (pair)"], "New Harbour boots (pair)"),
        (["NORVIK KT2040 LED KETTLE"], "Norvik KT2040 LED Kettle"),
        (["norvik kt2040 kettle", KETTLE, f"{KETTLE} with a very fine spout"], KETTLE),
        (["Sale"], "Sale"),
    ],
)
def test_a_clean_name(titles, name):
    assert clean_name([Offer(name=title, shop=Shop(name="Alpha")) for title in titles]) == name


def test_a_product_takes_the_best_of_its_shops(shop, rival, third):
    picture = "https://beta.example/kettle.jpg"
    see(
        shop,
        f"{KETTLE} - Red",
        brand="NORVIK",
        specs={"Volume:": "1,5L", "SKU": "77", "Power": "900W"},
    )
    see(
        rival,
        f"{KETTLE} - Blue",
        brand="Norvik",
        image=picture,
        specs={"capacity": "1500 ml", "Power": "2000 W"},
    )
    product = see(third, f"{KETTLE} - Blue", specs={"Wattage (W)": "2000"}).product

    assert (product.name, product.brand, product.image_url) == (KETTLE, "Norvik", picture)
    assert sorted(map(str, product.attributes.all())) == [
        "Capacity: 1.5 l",
        "Colour: Blue",
        "Colour: Red",
        "Power: 2000 W",
    ]


def test_a_retired_offers_colour_and_picture_go_with_it(shop, rival):
    red = see(shop, f"{KETTLE} red", image="https://alpha.example/red.jpg")
    see(rival, f"{KETTLE} blue")

    retire(shop, [red.key])
    settle()

    assert list(map(str, red.product.attributes.all())) == ["Colour: Blue"]
    assert not summary_of(red).has_image
