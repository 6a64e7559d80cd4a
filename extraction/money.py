"""Finding amounts of money in text and in elements."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from babel.numbers import get_currency_precision
from lxml.html import HtmlElement
from price_parser.parser import parse_number

from extraction.currencies import (
    SIGNS,
    Locale,
    currency_codes,
    is_foreign_word,
    page_locale,
    read_currency,
)
from extraction.flow import LINE_BREAK, SPACED_TAG_EDGE, TAG_EDGE, build_flow
from extraction.words import is_struck, labels

__all__ = [
    "Amount",
    "Locale",
    "element_amount",
    "find_amounts",
    "page_locale",
    "read_amount",
    "read_currency",
]

_EDGE = f"[{TAG_EDGE}{SPACED_TAG_EDGE}{LINE_BREAK}]"
_DIGIT = re.compile(r"\d")
_LEADING_POINT = re.compile(r"(?<![^ $£€])\.\d\d(?![\d.,])")  # as in "$.75"
_NUMBER = re.compile(
    rf"""
    (?P<whole> \d{{1,3}} (?: (?:,\d\d){{1,3}},\d{{3}} | (?:[ \xa0\u202f\u2009'’]\d{{3}}){{1,3}}
                           | (?:{TAG_EDGE}?[.,]{TAG_EDGE}?\d{{3}}){{1,4}} ) (?!\d) | \d* )
    (?: (?P<fraction> [.,]\d{{1,24}} | {_EDGE}?[.,]{_EDGE}?\d\d
                    | {TAG_EDGE}?['’´]\d\d (?=\s?€)
                    | [.,][ ]\d\d (?=$|{_EDGE}|[ ]?(?:€|zł)) ) (?!\d)
      | [.,][-–—]{{1,2}} )?""",
    re.VERBOSE,
)
_RAISED_CENTS = re.compile(rf"{_EDGE}(\d\d)(?=(?P<alone>$|{_EDGE})|\*| ?(?:€|zł|Kč|kr|lei))")
_CENTS_AFTER_SIGN = re.compile(rf"{TAG_EDGE}?(\d\d)(?![\d.,%]|\s?[%€])")
_MINOR_UNITS = re.compile(rf"(?<![\w/.,-])(\d\d?(?:\.\d)?){TAG_EDGE}?([p¢])(?![\w-])")
_RANGE_DASH = re.compile(r"[^\S\n]?[-–—][^\S\n]?(?=\d)")
_GAP_WIDTHS = {"": 0, TAG_EDGE: 2, SPACED_TAG_EDGE: 3, LINE_BREAK: 4}  # a plain space is 1
_NO_SPACES = str.maketrans("", "", f" \xa0\u202f\u2009'’{TAG_EDGE}")
_NO_MARKS = str.maketrans("", "", ".,")
_LONGEST_SIGN = 8
_MOST_DIGITS = 12
_NO_LOCALE = Locale()


@dataclass(frozen=True, slots=True)
class Amount:
    """`start` and `end` bound the number with its sign. `sign` is empty for a bare number."""

    value: Decimal
    currency: str | None
    start: int
    end: int
    sign: str = ""


def find_amounts(text: str, locale: Locale | None = None, *, bare: bool = False) -> list[Amount]:
    """Every number with a currency sign or code, in order. With `bare`, the other numbers too."""
    return list(_scan(text, locale or _NO_LOCALE, bare))


def read_amount(text: str, locale: Locale | None = None) -> Amount | None:
    """The price in a short text: the first that is not a former one, or else a bare number."""
    amounts = _likeliest_amounts(text, locale)
    return _current(text, amounts) if amounts else None


def element_amount(element: HtmlElement, locale: Locale | None = None) -> Amount | None:
    """The price that an element shows. Raised cents are cents; a crossed-out amount comes last."""
    flow = build_flow(element)
    amounts = _likeliest_amounts(flow.text, locale)
    standing = [amount for amount in amounts if not is_struck(flow.element_at(amount.start))]
    return _current(flow.text, standing or amounts) if amounts else None


def _likeliest_amounts(text: str, locale: Locale | None) -> list[Amount]:
    amounts = find_amounts(text, locale, bare=True)
    return [amount for amount in amounts if amount.sign] or [
        amount for amount in amounts if "%" not in text[amount.end : amount.end + 2]
    ]


def _current(text: str, amounts: list[Amount]) -> Amount:
    label_start = 0
    for amount in amounts:
        if not labels(text[label_start : amount.start]) & {"old_price", "usual_price", "saving"}:
            return amount
        label_start = amount.end
    return amounts[0]


@cache
def _sign_patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """A sign that follows a number, and one that precedes it, the second for reversed text."""
    signs = {*SIGNS, *currency_codes(), "Euro", "EURO", "Eur", "Kr", "Zł", "ZŁ", "Lei", "Руб"}
    longest_first = sorted(signs, key=lambda sign: (-len(sign), sign))

    def any_of(options: list[str]) -> str:
        first = re.escape("".join({option[0] for option in options}))
        whole = [re.escape(option) + r"(?![^\W\d])" * option[-1].isalpha() for option in options]
        return f"(?=[{first}])({'|'.join(whole)})"

    backwards = any_of([sign[::-1] for sign in longest_first])
    return (
        re.compile(rf"(\s?){any_of(longest_first)}"),
        re.compile(rf"(\s?)(?:\.(?=[^\W\d]|/))?{backwards}"),
    )


def _scan(text: str, locale: Locale, bare: bool) -> Iterator[Amount]:
    taken = position = 0
    while digit := _DIGIT.search(text, position):
        start = digit.start()
        if start > position and text[start - 1] == "." and _LEADING_POINT.match(text, start - 1):
            start -= 1
        number = _NUMBER.match(text, start)
        assert number  # any digit is a number
        position = number.end()
        if len(number["whole"]) > 2 * _MOST_DIGITS:
            continue
        amount = _signed_amount(text, number, locale, taken)
        if amount is None and (minor := _MINOR_UNITS.match(text, start)):
            amount = _minor_amount(text, minor, locale)
        if amount is None and number["fraction"]:
            amount = _range_start(text, number, locale)
        if amount is None and bare:
            cents, end = _raised_cents(text, number)
            value = _value(number, cents, locale.currency, locale)
            amount = Amount(value, None, number.start(), end)
        if amount and amount.value.adjusted() < _MOST_DIGITS:
            taken = position = amount.end
            yield amount


def _signed_amount(text: str, number: re.Match[str], locale: Locale, taken: int) -> Amount | None:
    follows, precedes = _sign_patterns()
    start = number.start()
    cents, end = _raised_cents(text, number)
    before = precedes.match(text[max(start - _LONGEST_SIGN, taken) : start][::-1])
    after = follows.match(text, end)
    if not (before or after):
        return None
    if before and is_foreign_word(before[2][::-1], locale):
        before = None
    if after and (is_foreign_word(after[2], locale) or _opens_next_amount(text, number, after)):
        after = None
    if before and not (after and _gap(after[1]) < _gap(before[1]) > 1):
        sign, start = before[2][::-1], start - before.end()
        if after and after[1] != LINE_BREAK and after[2] in SIGNS.get(sign, ()):  # "$20 CAD"
            sign, end = after[2], after.end()
    elif after and not (start and text[start - 1].isalpha() and text[start - 1].isascii()):
        sign, end = after[2], after.end()
        if split := _cents_after_sign(text, number, after):
            cents, end = split[1], split.end()
    else:
        return None
    currency = read_currency(sign, locale)
    return Amount(_value(number, cents, currency, locale), currency, start, end, sign)


def _minor_amount(text: str, minor: re.Match[str], locale: Locale) -> Amount | None:
    """Pence or cents alone, as in "85p". The amount gets the sign of the major unit."""
    start = minor.start()
    sign = "£" if minor[2] == "p" else "$"
    currency = read_currency(sign, locale)
    # Where the currency is not known, "24p" among other words is more likely a frame rate.
    edges = {text[max(start - 1, 0) : start], text[minor.end() : minor.end() + 1]}
    if currency in locale.currencies or (not locale.currencies and edges <= _GAP_WIDTHS.keys()):
        return Amount(Decimal(minor[1]).scaleb(-2), currency, start, minor.end(), sign)
    return None


def _range_start(text: str, number: re.Match[str], locale: Locale) -> Amount | None:
    """The 15,00 of "15,00 – 40,00 €", which shares the sign of the range's end."""
    dash = _RANGE_DASH.match(text, number.end())
    following = dash and _NUMBER.match(text, dash.end())
    high = following and _signed_amount(text, following, locale, following.start())
    if not high or (low := _value(number, "", high.currency, locale)) >= high.value:
        return None
    return Amount(low, high.currency, number.start(), number.end(), high.sign)


def _raised_cents(text: str, number: re.Match[str]) -> tuple[str, int]:
    """Two digits in a tag of their own after a whole number, and where the amount then ends."""
    cents = None if number["fraction"] else _RAISED_CENTS.match(text, number.end("whole"))
    if cents is None:
        return "", number.end()
    # Across a space or a line, both parts must stand alone: "Size 2" above "89 €" is not 2.89.
    previous = text[max(number.start() - 1, 0) : number.start()]
    stand_alone = cents["alone"] is not None and previous in _GAP_WIDTHS
    if cents[0][0] == TAG_EDGE or stand_alone:
        return cents[1], cents.end()
    return "", number.end()


def _cents_after_sign(
    text: str, number: re.Match[str], sign: re.Match[str]
) -> re.Match[str] | None:
    """The cents of "19€99"."""
    if sign[2] != "€" or number["fraction"] or sign.start() != number.end():
        return None
    cents = _CENTS_AFTER_SIGN.match(text, sign.end())
    return None if cents and sign[1] == " " and cents[0].isdigit() else cents


def _opens_next_amount(text: str, number: re.Match[str], sign: re.Match[str]) -> bool:
    """Whether the sign after a number belongs to the next one, as in "pack of 3 €15"."""
    following = text[sign.end() : sign.end() + 2]
    if not any(map(str.isdecimal, following)) or _cents_after_sign(text, number, sign):
        return False
    gap = "" if following[0].isdigit() else following[0]
    if gap and not gap.isspace():
        return False
    return _gap(gap) < _gap(sign[1]) or (_gap(gap) == _gap(sign[1]) and not number["fraction"])


def _gap(space: str) -> int:
    return _GAP_WIDTHS.get(space, 1)


def _value(number: re.Match[str], cents: str, currency: str | None, locale: Locale) -> Decimal:
    whole = number["whole"].translate(_NO_SPACES)
    if fraction := cents or (number["fraction"] or "").strip().lstrip(".,'’´").strip():
        return Decimal(f"{whole.translate(_NO_MARKS)}.{fraction}")
    # Three digits after a mark are thousands, except after a zero or in a three-decimal currency.
    mark = whole[-4:-3]
    has_thousandths = currency is not None and get_currency_precision(currency) == 3
    if whole.count(mark) == 1 and mark in (".", ","):
        mixed = "." in whole and "," in whole
        if mixed or whole[0] == "0" or (has_thousandths and mark in (".", locale.decimal_mark)):
            return parse_number(whole, decimal_separator=mark) or Decimal(0)
    return Decimal(whole.translate(_NO_MARKS))
