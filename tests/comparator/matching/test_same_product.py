import pytest

from comparator.matching import match
from extraction.values import Condition
from tests.comparator.matching.offers import grouped, offer

BARCODE, OTHER_BARCODE = "2000000000015", "2000000000022"

DIFFERENT = {
    "capacity": ("Norvo Pulse NP-4410 128 GB Black", "Norvo Pulse NP-4410 256GB Black"),
    "memory": ("Norvo Book NB5520 8GB RAM 512GB", "Norvo Book NB5520 16GB RAM 512GB"),
    "case": ("Norvo Pulse NP-4410", "Norvo Pulse NP-4410 Case"),
    "case for": ("Norvo Pulse NP-4410 phone", "Leather cover for Norvo Pulse phone (NP-4410)"),
    "case in German": ("Norvo Pulse NP-4410", "Hülle Norvo Pulse NP-4410"),
    "two accessories": ("Norvo Pulse NP-4410 case", "Norvo Pulse NP-4410 screen protector"),
    "spare battery": ("Lumora LX-7000 camera", "Battery for Lumora LX-7000 camera"),
    "body and kit": ("Lumora LX-7000 Camera Body", "Lumora LX-7000 Camera Kit"),
    "lens": ("Lumora LX-7000 Camera", "Lumora LX-7000 Camera + 18-55mm"),
    "two lenses": ("Lumora LX-7000 18-55mm Kit", "Lumora LX-7000 18-135mm Kit"),
    "lettered codes": ("Lumora Soft Case - LCSCST", "Lumora Soft Case - LCSCSQ"),
    "bundle": ("Playbox PB5000 Console", "Playbox PB5000 Console Bundle"),
    "with a bag": ("Lumora LX-7000 Camera", "Lumora LX-7000 Camera with bag"),
    "pack": ("Aquell AQ-2200 Water Filter", "Aquell AQ-2200 Water Filter 2-Pack"),
    "pack of": ("Aquell AQ-2200 Filter, pack of 3", "Aquell AQ-2200 Filter, pack of 6"),
    "times": ("Fernhill Olive Oil 500 ml", "Fernhill Olive Oil 2 x 500 ml"),
    "volume": ("Fernhill Olive Oil 1 l", "Fernhill Olive Oil 500 ml"),
    "volume in Russian": ("Шампунь Лесовик хвойный 1 л", "Шампунь Лесовик хвойный 0,5л"),
    "screen": ('Vistel QN8400 49" Smart TV', "Vistel QN8400 55 inch Smart TV"),
    "bare screen": ("Vistel 49 QN8400 Smart TV", "Vistel VE55QN8400 Smart TV"),
    "screen in the code": ("Vistel VE49QN8400", "Vistel VE55QN8400"),
    "code's letter": ("Sonique WH-900XM4", "Sonique WF-900XM4"),
    "line": ("Fernhill Crema 1kg beans", "Fernhill Forte 1kg beans"),
    "colour as a line": ("Fernhill Crema 1kg beans", "Fernhill Oro 1kg beans"),
    "waist and leg": ("Nordwear Jeans W30 L34", "Nordwear Jeans W34 L30"),
    "gift cards": ("Gift Card 25", "Gift Card 25"),
    "pro": ("Norvo Pulse 12 128GB", "Norvo Pulse 12 Pro 128GB"),
    "pro max": ("Norvo Pulse 12 Pro 128GB", "Norvo Pulse 12 Pro Max 128GB"),
    "pro after a code": ("Norvo NP4410 phone", "Norvo NP4410 Pro phone"),
    "plus sign": ("Norvo Pulse S9 64GB", "Norvo Pulse S9+ 64GB"),
    "generation": ("Norvo Pulse 12 128GB", "Norvo Pulse 13 128GB"),
    "mark": ("Lumora R6 Body", "Lumora R6 Mark II Body"),
    "refurbished": ("Norvo Pulse NP-4410 128GB", "Norvo Pulse NP-4410 128GB (Refurbished)"),
    "used": ("Norvo Pulse NP-4410 128GB", "Norvo Pulse NP-4410 128GB gebraucht"),
    "shoe size": ("Stride Trail ST9000 size 9", "Stride Trail ST9000 size 10"),
    "ink": ("Printo PX-5500 ink cartridge cyan", "Printo PX-5500 ink cartridge yellow"),
}
SAME = {
    "units": ("Fernhill Olive Oil 0.5 l", "Fernhill Olive Oil 500 ml"),
    "units in Russian": ("Шампунь Лесовик хвойный 0,5л", "Лесовик шампунь хвойный, 500 мл"),
    "terabyte": ("Datum DS-9800 SSD 1 TB", "Datum DS9800 1000GB internal SSD"),
    "colours": ("Norvo Pulse 12 128GB Black", "Norvo Pulse 12 128 GB Coral Blue"),
    "colours and wording": (
        "Sonique WH-900XM Headphones Black",
        "Sonique WH900XM wireless, silver",
    ),
    "punctuation": ("Vistel KD-55XF9005 television", "Vistel KD55XF9005 55 inch Ultra HD TV"),
    "padded code": ("Datum Gaming Headset - 981-000040", "Datum Gaming Headset - 981000040"),
    "lettered code": ("Lumora Soft Case - LCS-CST", "Lumora Soft Case - LCSCST"),
    "languages": ("Haldor HW28461 Waschmaschine 8 kg", "Haldor HW28461 8kg washing machine"),
    "packs": ("Aquell AQ-2200 Filter, pack of 2", "Aquell AQ2200 Filter Twin Pack"),
}


@pytest.mark.parametrize(("first", "second"), DIFFERENT.values(), ids=DIFFERENT)
def test_different_products_stay_apart_even_at_one_price(first, second):
    assert grouped(offer("a1", first, "99"), offer("b1", second, "99")) == ["a1", "b1"]


@pytest.mark.parametrize("prices", [(None, None), ("10", "11"), ("10", "13")])
@pytest.mark.parametrize(("first", "second"), SAME.values(), ids=SAME)
def test_one_product_is_joined(first, second, prices):
    assert grouped(offer("a1", first, prices[0]), offer("b1", second, prices[1])) == ["a1 b1"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Norvo Pulse X 64GB", "Norvo Pulse 8 64GB"),
        ("Datum Core C7-8700K", "Datum Core C7-8700"),
        ("Washing machine", "Washing machine"),
    ],
)
def test_a_small_difference_in_short_titles_is_left_to_the_admin(first, second):
    found = match([offer("a1", first), offer("b1", second)])
    assert (len(found.groups), len(found.unsure)) == (2, 1)


def test_a_barcode_joins_titles_with_nothing_in_common():
    kettle = offer("a1", "Kettle", gtin=BARCODE)
    assert grouped(kettle, offer("b1", "Wasserkocher", gtin=f"0{BARCODE}")) == ["a1 b1"]


@pytest.mark.parametrize("filler", ["0000000000000", "2000000000016", "123", "n/a"])
def test_a_false_barcode_joins_nothing(filler):
    kettle = offer("a1", "Kettle", gtin=filler)
    assert grouped(kettle, offer("b1", "Garden hose", gtin=filler)) == ["a1", "b1"]


def test_conflicting_barcodes_keep_equal_titles_apart_and_ask_the_admin():
    title = "Haldor HK-3300 Kettle"
    found = match([offer("a1", title, gtin=BARCODE), offer("b1", title, gtin=OTHER_BARCODE)])

    assert len(found.groups) == 2
    assert [pair.reasons[0] for pair in found.unsure] == ["The barcodes differ"]


def test_colours_are_one_product_although_each_has_its_barcode():
    red = offer("a1", "Haldor HK-3300 Kettle Red", gtin=BARCODE)
    assert grouped(red, offer("b1", "Haldor HK-3300 Kettle Blue", gtin=OTHER_BARCODE)) == ["a1 b1"]


def test_a_stated_condition_outranks_a_barcode():
    new = offer("a1", "Haldor HK-3300 Kettle", gtin=BARCODE)
    used = offer("b1", "Haldor HK-3300 Kettle", gtin=BARCODE, condition=Condition.USED)
    assert grouped(new, used) == ["a1", "b1"]


def test_a_capacity_in_the_specifications_counts():
    small = offer("a1", "Norvo Pulse NP-4410", specs={"Storage": "128 GB"})
    large = offer("b1", "Norvo Pulse NP-4410", specs={"Internal storage": "256GB"})
    assert grouped(small, large, offer("c1", "Norvo NP4410 256 GB")) == ["a1", "b1 c1"]


def test_one_shop_may_list_a_product_twice():
    twice = [offer(name, "Haldor HK-3300 Kettle", "30") for name in ("a1", "a2")]
    assert grouped(*twice) == ["a1 a2"]


@pytest.mark.parametrize("again", ["Haldor HK-3300 Kettle", "Haldor HK3300 cordless kettle, offer"])
def test_a_second_listing_at_another_price_joins_through_another_shop(again):
    twice = [offer("a1", "Haldor HK-3300 Kettle", "30"), offer("a2", again, "27")]

    assert [(pair.first, pair.second) for pair in match(twice).unsure] == [("a1", "a2")]
    assert grouped(*twice, offer("b1", "Haldor Kettle HK3300 1.7 l", "29")) == ["a1 a2 b1"]


def test_a_shops_colours_with_part_numbers_of_their_own_keep_their_own_partners():
    assert grouped(
        offer("a1", "Norvo Pulse Trail Tripod Orange", "20", mpn="NP1ATEN"),
        offer("a2", "Norvo Pulse Trail Tripod Yellow", "20", mpn="NP1AYEN"),
        offer("b1", "Norvo Pulse Trail Tripod, yellow", "21", mpn="NP1AYEN"),
    ) == ["a1", "a2 b1"]


def test_one_title_with_two_descriptions_is_no_repeat():
    title = "Haldor Steady Articulating Wall Arm Large"
    assert grouped(
        offer("a1", title, "30", description="For screens up to 45 inch"),
        offer("a2", title, "30", description="For screens up to 60 inch"),
    ) == ["a1", "a2"]


def test_two_shops_colours_at_several_prices_are_one_product():
    assert grouped(
        offer("a1", "Norvo Pulse 12 128GB Black", "500"),
        offer("a2", "Norvo Pulse 12 128GB Blue", "520"),
        offer("b1", "Norvo Pulse 12 smartphone 128 GB, black", "510"),
        offer("b2", "Norvo Pulse 12 smartphone 128 GB, blue", "490"),
    ) == ["a1 a2 b1 b2"]


def test_each_sibling_finds_its_own_partner():
    assert grouped(
        offer("a1", "Norvo Pulse 12 128GB"),
        offer("a2", "Norvo Pulse 12 Pro 128GB"),
        offer("a3", "Norvo Pulse 12 256GB"),
        offer("b1", "Smartphone Norvo Pulse 12 (128 GB) unlocked"),
        offer("b2", "Smartphone Norvo Pulse 12 Pro (128 GB) unlocked"),
        offer("b3", "Smartphone Norvo Pulse 12 (256 GB) unlocked"),
    ) == ["a1 b1", "a2 b2", "a3 b3"]


def test_a_vague_title_does_not_chain_two_capacities():
    groups = grouped(
        offer("a1", "Norvo Pulse NP-4410 128GB"),
        offer("b1", "Norvo Pulse NP-4410"),
        offer("c1", "Norvo Pulse NP-4410 256GB"),
    )
    assert not any("a1" in group and "c1" in group for group in groups)


def test_a_price_alone_joins_nothing():
    kettle = offer("a1", "Haldor cordless kettle", "24.99")
    assert grouped(kettle, offer("b1", "Haldor sandwich toaster", "24.99")) == ["a1", "b1"]


def test_of_one_pages_variants_only_colours_are_one_product():
    def variant(name, **options):
        title = f"Nordwear Fjell Jacket - {' / '.join(options.values())}"
        return offer(name, title, "80", options=options, page="jacket")

    assert grouped(
        variant("a1", Colour="Sage", Size="M"),
        variant("a2", Colour="Rust", Size="M"),
        variant("a3", Colour="Sage", Size="L"),
    ) == ["a1 a2", "a3"]


def test_a_variants_option_outranks_the_size_in_its_pages_name():
    large = offer("a1", "Fernhill Harrar Coffee 250g - 1kg", options={"Size": "1kg"})
    small, same = (offer(f"b{n}", f"Fernhill Harrar Coffee {n} g") for n in (250, 1000))
    assert grouped(large, small, same) == ["a1 b1000", "b250"]


def test_an_unknown_size_never_joins_a_definite_one():
    definite = offer("b1", "Fernhill Harrar Coffee 250 g", gtin=BARCODE)
    vague = offer("a1", "Fernhill Harrar Coffee", gtin=BARCODE, is_size_unknown=True)
    assert grouped(vague, definite) == ["a1", "b1"]
