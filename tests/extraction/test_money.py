from decimal import Decimal

import pytest
from babel.numbers import format_currency, get_currency_precision
from hypothesis import given
from hypothesis import strategies as st

from extraction.money import Locale, element_amount, find_amounts, read_amount, read_currency
from extraction.page import parse_page

MARKETS = [
    *[("en", "US", "USD"), ("en", "CA", "CAD"), ("en", "GB", "GBP"), ("en", "IN", "INR")],
    *[("de", "DE", "EUR"), ("de", "AT", "EUR"), ("de", "CH", "CHF"), ("fr", "FR", "EUR")],
    *[("nl", "NL", "EUR"), ("pl", "PL", "PLN"), ("pt", "BR", "BRL"), ("es", "CL", "CLP")],
    *[("sv", "SE", "SEK"), ("cs", "CZ", "CZK"), ("ja", "JP", "JPY"), ("fr", "TN", "TND")],
    *[("en", "US", "KWD"), ("tr", "TR", "TRY"), ("ko", "KR", "KRW"), ("ru", "RU", "RUB")],
]


@given(st.sampled_from(MARKETS), st.integers(1, 10**9))
def test_an_amount_printed_by_its_locales_rules_reads_back(market, minor_units):
    language, territory, currency = market
    value = Decimal(minor_units).scaleb(-get_currency_precision(currency))
    printed = format_currency(value, currency, locale=f"{language}_{territory}")
    text = f"Today: {printed}!"

    [amount] = find_amounts(text, Locale(language, territory, (currency,)))

    assert (amount.value, amount.currency) == (value, currency)
    assert text[amount.start : amount.end] == printed


@given(st.text("0123456789.,$€ -\x1e\x1f\nkrRs", max_size=40))
def test_amounts_come_in_order_and_never_overlap(text):
    bounds = [edge for each in find_amounts(text, bare=True) for edge in (each.start, each.end)]

    assert bounds == sorted(bounds)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("12,00 € 15,00 €", ["12", "15"]),
        ("€ 12,00 € 15,00", ["12", "15"]),
        ("pack of 3 €15", ["15"]),
        ("19€99", ["19.99"]),
        ("Rs. 499", ["499"]),
        ("$.75", ["0.75"]),
        ("Size 2\n89 €", ["89"]),
        ("$47\n14 in stock", ["47"]),
        ("AMD 7600, TOP 10, R 18, 2 kg, 40% off, model 580S/W", []),
        ("€" + "9" * 40, []),
    ],
)
def test_each_sign_goes_with_its_own_number(text, values):
    assert [amount.value for amount in find_amounts(text)] == list(map(Decimal, values))


@pytest.mark.parametrize(
    ("text", "value", "currency"),
    [
        ("Was £50, now £35", "35", "GBP"),
        ("20% off: 1.299,5", "1299.5", None),
        ("$20 CAD", "20", "CAD"),
    ],
)
def test_a_short_text_gives_its_current_amount(text, value, currency):
    amount = read_amount(text)

    assert (amount.value, amount.currency) == (Decimal(value), currency)


def test_an_element_gives_the_amount_that_is_not_crossed_out_with_its_raised_cents():
    page = parse_page("<p><del>$60<sup>00</sup></del> $47<sup>97</sup></p>")

    assert element_amount(page.root.find(".//p")).value == Decimal("47.97")
    assert element_amount(page.root.find(".//del")).value == 60


def test_a_sign_or_code_gives_an_iso_code_or_nothing():
    assert [read_currency(sign) for sign in ("zł", "eur", "Kr.", "points")] == [
        "PLN",
        "EUR",
        "SEK",
        None,
    ]
