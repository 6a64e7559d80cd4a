from datetime import UTC, datetime
from decimal import Decimal

import pytest
from babel.numbers import format_decimal
from hypothesis import given
from hypothesis import strategies as st

from extraction.feeds.cells import is_during, read_money
from extraction.feeds.items import BadRow


@pytest.mark.parametrize(
    ("text", "usual", "amount", "currency"),
    [
        ("15.00 USD", "EUR", "15", "USD"),
        ("eur 1.299,5", None, "1299.5", "EUR"),
        ("£1,299.00", None, "1299", "GBP"),
        ("$20 CAD", None, "20", "CAD"),
        ("$20", "AUD", "20", "AUD"),
        ("49,-", "SEK", "49", "SEK"),
        ("1,980", "JPY", "1980", "JPY"),
        ("1.250 KWD", None, "1.25", "KWD"),
        ("0.125", None, "0.125", None),
        ("1.234.567", "EUR", "1234567", "EUR"),
    ],
)
def test_clear_amounts_are_read(text, usual, amount, currency):
    assert read_money(text, usual) == (Decimal(amount), currency)


@pytest.mark.parametrize(
    "text",
    [
        "1,299",
        "1.299",
        "-5",
        "(5)",
        "5-10",
        "1e3",
        "NaN",
        "1.2.3",
        "12 50",
        "5 each",
        "9" * 30,
        "$5",
    ],
)
def test_unclear_amounts_are_never_guessed(text):
    with pytest.raises(BadRow):
        read_money(text, "EUR")


@given(
    st.decimals(0, 10**9, places=2),
    st.sampled_from(["en_US", "de_DE", "fr_FR", "de_CH", "en_IN", "sv_SE"]),
)
def test_cents_make_any_locale_clear(amount, locale):
    pattern = "#,##,##0.00" if locale == "en_IN" else "#,##0.00"

    assert read_money(format_decimal(amount, pattern, locale), "EUR").amount == amount


@pytest.mark.parametrize(
    ("start", "end", "expected"),
    [
        ("2031-05-01", "2031-05-10", True),
        ("2031-05-11", "", False),
        ("", "2031-05-10 9:00:00", False),
        ("2031-05-01T00:00Z", "2031-05-10T09:00-0800", True),
    ],
)
def test_a_sale_runs_for_whole_days_unless_it_gives_times(start, end, expected):
    assert is_during(datetime(2031, 5, 10, 15, tzinfo=UTC), start, end) is expected
