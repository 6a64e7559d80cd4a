import unicodedata
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.titles import colour, condition
from extraction.titles.attributes import Attributes, read_attributes
from extraction.titles.quantities import split_quantities
from extraction.titles.words import fold, model_codes
from extraction.values import Condition


@given(st.integers(1, 99_999))
def test_millilitres_and_litres_agree(millilitres):
    litres = f"{Decimal(millilitres) / 1000:f}".replace(".", ",")
    assert split_quantities(fold(f"{millilitres}ml"))[0] == split_quantities(fold(f"{litres} L"))[0]


def test_a_code_that_ends_like_a_unit_is_no_quantity():
    quantities, rest = split_quantities(fold("Haldor W7460X4GB, KD-55X or CNX 3535, 9kg"))
    assert [str(quantity) for quantity in quantities] == ["9 kg"]
    assert model_codes(rest) == ["w7460x4gb", "kd55x", "cnx3535"]


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Pulse 12 Space Gray", "grey"),
        ("Wasserkocher, weiß", "white"),
        ("Чайник чёрный", "black"),
        ("Pulse 12 Rose Gold", "pink"),
        ("Blu-ray player", None),
        ("Bluetooth speaker", None),
    ],
)
def test_colour(title, expected):
    assert colour(title) == expected


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Pulse 12 (Renewed)", Condition.REFURBISHED),
        ("Pulse 12 reconditionné", Condition.REFURBISHED),
        ("Pulse 12, pre-owned", Condition.USED),
        ("Brand new Pulse 12", Condition.NEW),
        ("Pulse 12 - Like New", Condition.USED),
        ("Pulse 12, Zustand: sehr gut", Condition.USED),
        ("Pulse 12 comme neuf", Condition.USED),
        ("Wax that keeps leather in good condition", None),
        ("Polish, makes chrome look like new", None),
        ("Magnetic tray for parts", None),
        ("Sale rigeneratore 1 kg", None),
        ("Glue used for wood", None),
        ("Pulse 12", None),
        ("Grade A Maple Syrup 250 ml", None),
        ("Large Eggs, Grade A", None),
        ("Renewed Day Cream", None),
        ("Imperfect: An Improbable Life", None),
        ("New Harbour 574 trainers", None),
        ("Grade A Pulse 12 64GB", Condition.USED),
        ("Pulse 12 128GB Renewed Black", Condition.REFURBISHED),
        ("Used oak table", Condition.USED),
        ("Oak table (Grade B)", Condition.USED),
    ],
)
def test_condition(title, expected):
    assert condition(title) == expected


def test_attributes_are_read_together():
    read = read_attributes("Datum DS-9800X 500GB Portable Drive, Black, 2 Pack")
    assert (read.brand, read.model, str(read.capacity)) == ("Datum", "DS-9800X", "500 GB")
    assert (read.colour, read.pack_size) == ("black", 2)


def test_a_brand_need_not_come_first():
    read = read_attributes("Ruled Memo Pads, Yellow, by Papyra PAP40217")
    assert (read.brand, read.model) == ("Papyra", "PAP40217")


def test_markup_and_a_decimal_comma_do_not_disturb_the_reading():
    read = read_attributes("<b>Haldor</b> HK-3300 Kettle 1,7 l")
    assert (read.brand, str(read.capacity)) == ("Haldor", "1.7 l")


def test_an_empty_title_has_no_attributes():
    assert read_attributes("") == Attributes()


@given(st.text(), st.text())
def test_a_model_code_is_always_quoted_from_the_text(name, description):
    model = read_attributes(name, description).model or ""
    assert model in unicodedata.normalize("NFC", f"{name} {description}")
