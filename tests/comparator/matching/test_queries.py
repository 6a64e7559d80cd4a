import pytest

from comparator.matching import is_product
from tests.comparator.matching.offers import offer


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("lumora snap az252", "Lumora SNAP AZ-252 Bridge Camera Black"),
        ("haldor w7460x4gb", "Haldor W7460X4GB 9kg 1400rpm Washing Machine"),
        ("vistel ve49qn8400", "Vistel VE49QN8400TXXU 49 inch Ultra HD Smart TV"),
        ("vistel ve49qn8400", "VE49QN8400 49 4K HDR Premium TV"),
        ("VE 49 QN8400", "Vistel VE49QN8400 TV"),
        ("norvo pulse 12", "Norvo Pulse 12 128GB Blue"),
        ("norvo pulse 12 128gb", "Norvo Pulse 12 (128 GB)"),
        ("case for pulse 12", "Norvo leather case for Pulse 12"),
    ],
)
def test_the_typed_product_is_recognised(query, title):
    assert is_product(query, offer("a1", title))


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("lumora snap az252", "Lumora Snap AZ2520 Camera"),
        ("lumora snap az252", "Lumora Snap AZ421 Camera"),
        ("lumora snap az252", "Lumora Snap AZ252 camera bag"),
        ("lumora snap az252", "Tripod for Lumora Snap AZ252"),
        ("lumora snap az252", "Lumora Snap AZ252 with case"),
        ("lumora snap az252", "Lumora Snap AZ252, refurbished"),
        ("norvo pulse 12", "Norvo Pulse 12 Pro 128GB"),
        ("norvo pulse 12", "Norvo Pulse 11 12 MP"),
        ("norvo pulse 12 pro", "Norvo Pulse 12"),
        ("norvo pulse 12 128gb", "Norvo Pulse 12 256GB"),
        ("norvo pulse 12 128gb", "Norvo Pulse 12"),
        ("", "Norvo Pulse 12"),
    ],
)
def test_accessories_and_siblings_are_not_the_product(query, title):
    assert not is_product(query, offer("a1", title))


def test_a_barcode_is_compared_with_the_offers_own():
    kettle = offer("a1", "Kettle", gtin="2000000000015")
    assert is_product("2000000000015", kettle)
    assert not is_product("2000000000022", kettle)


def test_brand_and_part_number_may_stand_outside_the_title():
    kettle = offer("a1", "Cordless kettle", brand="Haldor", mpn="HK-3300")
    assert is_product("haldor hk3300", kettle)
    assert not is_product("brewly hk3300", kettle)
