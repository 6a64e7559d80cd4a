import pytest
from hypothesis import given
from hypothesis import strategies as st
from stdnum import ean

from extraction.identifiers import read_gtin


@pytest.mark.parametrize(
    "text",
    [
        "200123456788",
        "0200123456788",
        "00200123456788",
        "UPC: 2 00123 45678 8",
        "https://id.example/01/00200123456788/21/7",
    ],
)
def test_every_spelling_of_one_gtin_gives_one_string(text):
    assert read_gtin(text) == "0200123456788"


@pytest.mark.parametrize("text", [None, "", "n/a", "0000000000000", "12345", "A200123456788"])
def test_a_filler_is_no_gtin(text):
    assert read_gtin(text) is None


def test_an_isbn_10_counts_only_when_called_one():
    assert read_gtin("ISBN 1-234-56789-X") == "9781234567897"
    assert read_gtin("123456789X") is None


@given(st.integers(2 * 10**11, 3 * 10**11 - 1).map(str), st.integers(0, 9).map(str))
def test_only_the_right_check_digit_passes(body, digit):
    is_right = digit == ean.calc_check_digit(body)

    assert read_gtin(body + digit) == (body + digit if is_right else None)
