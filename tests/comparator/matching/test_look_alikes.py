"""Titles that are all but equal, and so score well, though a shopper would not swap the goods."""

import pytest

from comparator.matching import match
from tests.comparator.matching.offers import grouped, offer

# Braces hold what the first title says, and after the bar what the second says.
DIFFERENT = {
    "near length": "Norvo Watch Active GPS {40|41} mm aluminium",
    "near length beside a code": "Norvo NW-44100 Watch {45|46}mm",
    "near weight": "Alpengut Nuss Nougat Creme {440|450} g",
    "unnamed memory": "Norvo Pulse 12 smartphone {8GB RAM|12GB} 256GB",
    "dioptres": "Clearo Daily contact lenses {-|+}2.25 30 pack",
    "cartons": "Softa Sensitive Baby Wipes {4|12} x 56 wipes",
    "sheets": "Printo PP-2010 Glossy Photo Paper A4 {20|50} sheets",
    "metal": "Aurelle Heart Pendant Necklace 45 cm {gold|silver}",
    "plating": "Aurelle Heart Pendant Necklace 45 cm gold{| plated}",
    "platform": "Star Drift Legends of the Outer Rim {PlayStation 5|Xbox}",
    "medium": "The Salt Road: The Complete First Season {DVD|Blu-ray}",
    "resolution of a disc": "The Salt Road: The Complete First Season {|4K }Blu-ray",
    "bed size": "Dormia DM-7700 Pocket Sprung Mattress {Queen|King}",
    "size in words": "Pawly PB-3300 Orthopaedic Dog Bed {Small|Large}",
    "side": "Autolux AL-5520 Wing Mirror Glass heated {left|right}",
    "connection": "Datum DM-5000 {Wired|Wireless} Gaming Mouse",
    "grind": "Fernhill Crema Classico Espresso Coffee {Beans|Ground} 1 kg",
    "edition after a number": "Datum Vortex GX 4070{| Super} 12GB graphics card",
    "dummy": "Norvo Pulse NP-4410 128GB{| Dummy}",
    "contract": "Norvo Pulse NP-4410 128GB{| mit Vertrag}",
    "compatible ink": "Printo PX-5500 {|compatible }ink cartridge black",
    "pair": "Sonique SQ-8800 Bookshelf Speaker{| Pair}",
    "mobile network": "Norvo Tab NT-1100 tablet 128GB{| LTE}",
    "for children": "Dermia Sensitive Protect {|Kids }Sun Spray 200 ml",
    "generation": "Sonique Buds Wireless Earphones with Noise Cancelling{| 2nd Gen}",
    "generation after a code": "Haldor HF-2000L{| Mk2} Chest Freezer",
    "opening part": "{|Türdichtung }Haldor HW28461 Waschmaschine",
    "closing part": "Haldor HW28461 Washing Machine{| drain pump}",
    "two of it": "Sonique SQ-8800 Smart Speaker{| x2}",
    "terse word": "Voltix VX-6500 Travel Power Bank {UK|US} plug",
    "code's last letter": "Datum Core C7-8700{|K} desktop processor boxed",
    "other opening": "{Norvo 3|Vistel K10} Black 16GB 4G Unlocked SIM Free Smartphone",
    "rating": "Datum Fury DDR4 desktop memory 16GB {2666|3200} MHz",
    "spin": "{1200|1400}rpm Washing Machine 7kg Load Class A",
    "lettered model": "Norvo Pulse {8|8a 5G Smartphone} 128GB",
    "lettered series": "Norvo Pulse {A54|A54s Smartphone} 128GB",
    "lettered twice": "Datum Core 7 {5800X Processor|5800X3D 8-Core CPU}",
    "letter like a colour's": "Norvo Pulse {8|8s Smartphone} 128GB silver",
    "processor": "Datum Book 15IAH8 {Core i5|Laptop, Core i7,} 16GB RAM 512GB",
    "lamp cap": "Lumo Home {E27 Smart|B22 Smart LED} Bulb 800lm",
    "light": "Lumo Star GU10 {4.3W warm|Spot 4.3W cool} white",
    "memory card": "Datum Swift 128GB {microSDXC|SDXC Memory Card}",
    "plug": "Voltix {USB-C to USB-C|USB-A to USB-C braided} Cable 1.8 m",
    "size and a bit": "Softa Baby Dry Nappies Size {4|4+}, monthly box",
    "third of a size": "Stride Court OG {EU 42|Sneaker EU 42 2/3}",
    "waist and leg": "Nordwear 501 Original {Jeans 32/32|Fit Jeans 32/34}",
    "percentage": "Alpengut Finesse {70% Dark|Dark Chocolate 85% Cocoa} 100 g",
    "named edition": "Lumora Action LA-1200{| Creator Edition}",
    "with and without": "Papyra Reader Paperlight 16GB {with|without} ads",
    "solo tool": "Torqa TD-1855 Professional {solo|2x4.0Ah}",
    "other line": "Norvo Pulse Z {Flip5|Fold5 5G Smartphone} 256GB",
    "sub-model": "Norvo Edge 50 {|Fusion 5G Smartphone }256GB",
    "negation": "Brighta {Bio|Non Bio Washing} Liquid 38 washes",
    "shape": "Fornax Signature Cast Iron {Round|Enamelled Oval} Casserole 24 cm",
    "texture": "Dermia Men Sensitive Shaving {Gel|Foam for men,} 200 ml",
    "container": "Brauvo Extra Lager Beer {bottles|in cans,} 12 x 330 ml",
    "added word on groceries": "Vitalo Whey Protein {|Isolate }Powder 1 kg",
    "bare tool": "Torqa TD-1840 18V Cordless Drill {body only|with 2 batteries}",
    "tyre width": "Rodano GP5000 {700x25c|Road Tyre 700 x 28c}",
    "made for another": "Autolux AL-300 Rubber Floor Mats for {Corvan Estate|Miletta}",
    "tyre rating": "Rodano Grip 205/55 R16 {91H|91V} summer tyre",
    "layout": "Datum DK-8800 Mechanical Keyboard {QWERTY|QWERTZ}",
    "swapped counts": "Voltix Wall Hub with {2|4} sockets and {4|2} ports",
    "direction": "Voltix {HDMI to VGA|VGA to HDMI} Converter with audio",
}
SAME = {
    "rounded length": "Norvo Book Slate laptop {13|13.3} inch 512GB",
    "converted length": "Vistel Aurora Smart TV {55 inch|139 cm}",
    "binary capacity": "Datum Swift portable SSD {1000|1024} GB",
    "memory named once": "Norvo Pulse 12 smartphone 8GB {RAM |}256GB",
    "Roman numeral": "Star Drift {II|2} The Outer Rim",
    "cartons": "Softa Sensitive Baby Wipes {4 x 56|224} wipes",
    "spaced letter": "Norvo Pulse {8a|8 a Smartphone} 128GB",
    "colour's letter": "Haldor {R6014 Freestanding|R6014W} Under Counter Fridge white",
    "standard edition": "Star Drift Legends of the Outer Rim PS5{| Standard Edition}",
    "negation run together": "Fornax Signature {Non-Stick|Nonstick} Frying Pan 24 cm",
}
# One product, but nothing on a new site shows that the added word is harmless.
ASKED = {
    "included part": "Haldor HV-7700 Vacuum Cleaner{| with HEPA filter}",
    "a machine's sheets": "Papyra PS-1200 Shredder{| 12 sheets}",
    "colour's two letters": "Sonique SQB-{71|71BK} Front Surround System black",
    "first generation": "Sonique Buds Wireless Earphones with Noise Cancelling{| 1st Gen}",
    "generation that the code tells": "Sonique SQ-88120 Wireless Earphones{| 2nd Gen}",
    "super as praise": "Haldor HV-770 {|Super }Quiet Vacuum Cleaner",
    "discount": "Alpengut Finesse 70% Dark Chocolate 100 g{| 20% off}",
    "describing word after the number": "Sonique Era 100 {|Wireless Smart }Speaker",
}


def both_titles(pattern):
    start, _, rest = pattern.partition("{")
    if not rest:
        return start, start
    choices, _, end = rest.partition("}")
    return tuple(start + a + b for a, b in zip(choices.split("|"), both_titles(end), strict=True))


def grouped_at(pattern, *prices):
    return grouped(*map(offer, ("a1", "b1"), both_titles(pattern), prices))


@pytest.mark.parametrize("pattern", DIFFERENT.values(), ids=DIFFERENT)
def test_a_look_alike_stays_apart(pattern):
    assert grouped_at(pattern, "20", "21") == ["a1", "b1"]


@pytest.mark.parametrize("pattern", SAME.values(), ids=SAME)
def test_a_harmless_difference_is_joined(pattern):
    assert grouped_at(pattern, "20", "21") == ["a1 b1"]


@pytest.mark.parametrize("pattern", ASKED.values(), ids=ASKED)
def test_an_unknown_word_is_left_to_the_admin(pattern):
    found = match([*map(offer, ("a1", "b1"), both_titles(pattern), ("20", "21"))])
    assert (len(found.groups), len(found.unsure)) == (2, 1)


def test_vague_titles_do_not_chain_a_doubted_pair():
    endings = {"a1": "2.0Ah", "b1": "", "c1": "blue", "d1": "kit", "e1": "5.0Ah"}
    groups = grouped(
        *(offer(name, f"Torqa TD-18400 Cordless Drill {end}") for name, end in endings.items())
    )

    assert not any("a1" in group and "e1" in group for group in groups)
