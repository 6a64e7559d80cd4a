"""Everyday goods, which mostly have no model code, and no rival to show what matters."""

from itertools import permutations

import pytest

from comparator.matching import match
from tests.comparator.matching.offers import grouped, offer

DIFFERENT = {
    "colour as a name": ("Glenmora Red Label Whisky 70cl", "Glenmora Black Label Whisky 70 cl"),
    "colour on one side": ("Fernhill Gold instant coffee 200 g", "Fernhill instant coffee 200g"),
    "colour in a book title": ("The Red Garden by Mira Okafor", "The Blue Garden by Mira Okafor"),
    "flavour": (
        "Moorland Greek Style Yoghurt with Strawberry Pieces 450 g",
        "Moorland Greek Style Yoghurt with Peach Pieces 450g",
    ),
    "flavour on one side": (
        "Alpengut Schokolade Vollmilch 100 g",
        "Alpengut Schokolade Vollmilch Haselnuss 100g",
    ),
    "light": ("Fizzo Cola 1,5 l", "Fizzo Cola Light 1,5 l"),
    "diet": ("Pastelli Fusilli 500 g", "Pastelli Fusilli gluten free 500 g"),
    "crate": ("Fizzo Cola 330 ml", "Fizzo Cola 330ml x 30"),
    "strength": (
        "Dermia Sun Lotion SPF 30 200 ml",
        "Dermia Sun Lotion SPF50 water resistant 200ml",
    ),
    "dose": (
        "Vitalo Vitamin D3 1000 IU 90 tablets",
        "Vitalo Vitamin D3 4000IU high strength 90 tablets",
    ),
    "count in German": ("Vitalo Magnesium 60 Kapseln", "Vitalo Magnesium hochdosiert 120 Kapseln"),
    "brand": (
        "Fernhill Extra Virgin Olive Oil Cold Pressed 500 ml",
        "Oakridge Extra Virgin Olive Oil Cold Pressed 500ml",
    ),
    "brand with one code": ("Haldor HK-3300 Kettle", "Brewly HK-3300 Kettle"),
    "swapped word": (
        "Dermia Hydra Boost Anti Wrinkle Day Cream 50 ml",
        "Dermia Hydra Boost Anti Wrinkle Night Cream 50ml",
    ),
    "two swapped words": (
        "Mira Okafor: The Keepers and the Stone of Winter",
        "Mira Okafor: The Keepers and the Crown of Ashes",
    ),
    "tester": ("Velura Nuit Eau de Parfum 50 ml", "Velura Nuit Eau de Parfum 50 ml Tester"),
    "refill": (
        "Dermia Flüssigseife Lavendel 500 ml",
        "Dermia Flüssigseife Lavendel Nachfüllbeutel 500 ml",
    ),
    "wearer": (
        "Stride Men's Trail Running Shoes Waterproof Ridge UK 9",
        "Stride Women's Trail Running Shoes Waterproof Ridge UK 9",
    ),
    "clothing size": (
        "Nordwear Classic Crew Neck Organic Cotton T-Shirt Black M",
        "Nordwear Classic Crew Neck Organic Cotton T-Shirt Black L",
    ),
    "leg length": ("Nordwear Slim Jeans W32 L32", "Nordwear Slim Jeans W32 L34"),
    "dimensions": (
        "Nordwear Teppich Fjell 160 x 230 cm",
        "Nordwear Teppich Fjell kurzflor 200 x 230 cm",
    ),
    "binding": (
        "The Salt Road by Mira Okafor, Paperback",
        "The Salt Road by Mira Okafor, Hardcover",
    ),
    "age": (
        "Pawly Puppy Complete Dry Dog Food Chicken and Rice 12 kg",
        "Pawly Senior Complete Dry Dog Food Chicken and Rice 12kg",
    ),
    "battery": ("Torqa TD-1840 Drill 2 x 2.0Ah", "Torqa TD-1840 Drill 2 x 5.0Ah"),
    "voltage": (
        "Torqa Cordless Combi Drill 12V brushless",
        "Torqa 18V Brushless Cordless Combi Drill",
    ),
    "part": ("Torqa TS-2550 Circular Saw", "Torqa TS-2550 Circular Saw blade"),
    "made for": ("Torqa TD-1840 Drill", "Carbon brushes for Torqa TD-1840 Drill"),
    "added goods": ("Playbox PB5000 Console", "Playbox PB5000 Console + Star Drift"),
    "grade": ("Norvo Pulse 12 128GB", "Norvo Pulse 12 128GB Grade B"),
    "cellular": ("Norvo Tab 11 Wi-Fi 128GB", "Norvo Tab 11 Wi-Fi + Cellular 128GB"),
}
SAME = {
    "plural and order": (
        "Confiture de fraises Mamie Rose 370 g",
        "Mamie Rose confiture fraise 370g",
    ),
    "spelling": ("Moorland Strawberry Yoghurt 450 g", "Moorland Yogurt Strawberry 450g"),
    "little words": (
        "Pawly Adult Dry Dog Food Chicken 12 kg",
        "Pawly Dry Food for the Adult Dog, Chicken 12kg",
    ),
    "crate": ("Fizzo Cola 6x0,33l", "Fizzo Cola 33 cl 6er Pack"),
    "capsules": ("Vitalo Magnesium 60 Kapseln", "Vitalo Magnesium Kapseln 60 Stück"),
    "colours of clothes": (
        "Nordwear Fjell Rain Jacket Men Blue size M",
        "Nordwear Men's Fjell Rain Jacket, red, size M",
    ),
    "colour that is elsewhere a name": ("Norvo Pulse 12 128GB Oro", "Norvo Pulse 12 128GB Nero"),
    "short code": (
        "Haldor HC-230 Compact Espresso Maker",
        "Haldor Kompakte Espressomaschine HC-230",
    ),
    "alphabets": ("Sonique SQ-880 Speaker", "Колонка Sonique SQ-880"),
}


@pytest.mark.parametrize(("first", "second"), DIFFERENT.values(), ids=DIFFERENT)
def test_a_near_miss_stays_apart(first, second):
    assert grouped(offer("a1", first, "20"), offer("b1", second, "21")) == ["a1", "b1"]


@pytest.mark.parametrize(("first", "second"), SAME.values(), ids=SAME)
def test_another_wording_is_joined(first, second):
    assert grouped(offer("a1", first, "20"), offer("b1", second, "21")) == ["a1 b1"]


def test_a_colour_in_the_name_does_not_excuse_another_barcode():
    green = offer("a1", "Casa Bruna Pesto Verde 190 g", "3", gtin="2000000000015")
    red = offer("b1", "Casa Bruna Pesto Rosso 190 g", "3", gtin="2000000000022")
    assert grouped(green, red) == ["a1", "b1"]


def test_a_title_without_a_flavour_does_not_chain_two():
    groups = grouped(
        offer("a1", "Pawly Adult Dry Dog Food Chicken 12 kg"),
        offer("b1", "Pawly Adult Dry Dog Food 12 kg"),
        offer("c1", "Pawly Adult Dry Dog Food Lamb 12 kg"),
    )
    assert groups == ["a1", "b1", "c1"]


def test_one_brand_and_code_join_across_languages_in_any_order():
    offers = [
        offer("a1", "Haldor HD-C230 Compact Espresso Maker, Green", "103"),
        offer("b1", "Compact Espresso Maker by Haldor (HD-C230)", "100"),
        offer("c1", "Haldor Kompakte Espressomaschine HD-C230", "135"),
    ]
    for first, *later in permutations(offers):
        known = [first]
        for record in later:
            assert match([record], {"7": known}).groups[0].products == ("7",)
            known.append(record)
