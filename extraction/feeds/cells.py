"""Amounts and dates in a feed. A page is read as well as can be; a cell is clear or refused."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, datetime, time
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from babel.numbers import get_currency_precision

from extraction.currencies import SIGNS, read_currency
from extraction.feeds.items import BadRow
from extraction.feeds.vocabulary import listed, squash
from extraction.identifiers import read_gtin
from extraction.tables.lines import Number
from extraction.values import Evidence, Reading

NO_CURRENCY = "Give it in a currency column, or set 'currency' for the import or the shop."

_AMOUNT = re.compile(r"([^\d()+−-]*?)\s*([.,]?\d(?:[\d.,'’\s]*\d)?)(?:[.,]-{0,2})?\s*([^\d()-]*)")
_GROUPED = re.compile(r"\d+|[1-9]\d{0,2}([.,'’\s])(?:\d{2,3}\1)*\d{3}")
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_CENTS = re.compile(r"(\d{1,5}(?:\.\d)?) ?(p|c|ct|¢)")
_POUNDS_AND_PENCE = re.compile(r"(£\d+\.\d\d)p")
# Central European and Cyrillic code pages have these where the Western one has the pound sign.
_POUND_SIGNS = ("£", "Ł", "Ј")
_YEAR_FIRST = re.compile(r"(\d{4})[./-](\d\d?)[./-](\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4})")
_MONTH_NAMED = ("%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y")
_LONGEST_AMOUNT = 40
_LARGEST_AMOUNT = 10**11


class Money(NamedTuple):
    amount: Decimal
    currency: str | None


def read_money(text: str, usual_currency: str | None) -> Money:
    if isinstance(text, Number):
        return _read_marked_number(text, usual_currency)
    if pounds := _POUNDS_AND_PENCE.fullmatch(text):
        text = pounds[1]
    if cents := _CENTS.fullmatch(text):
        return _read_cents(Decimal(cents[1]), cents[2], usual_currency)
    is_short = len(text) <= _LONGEST_AMOUNT
    parts = _AMOUNT.fullmatch(unicodedata.normalize("NFKC", text).strip()) if is_short else None
    if not parts:
        raise BadRow(f"'{text[:_LONGEST_AMOUNT]}' is not an amount.")
    currency = usual_currency
    # A code goes first, so that it decides what the sign in "$20 CAD" means.
    for sign in sorted(filter(None, (parts[1], parts[3])), key=len, reverse=True):
        currency = read_sign(sign, currency)
    amount = _read_number(" ".join(parts[2].split()), currency)
    if amount is None or amount >= _LARGEST_AMOUNT:
        raise BadRow(f"'{text}' is not an amount.")
    return Money(amount, currency)


def _read_marked_number(number: Number, usual_currency: str | None) -> Money:
    amount = Decimal(number)
    if not amount.is_finite() or not 0 <= amount < _LARGEST_AMOUNT:
        raise BadRow(f"'{number[:_LONGEST_AMOUNT]}' is not an amount.")
    if number.unit in ("p", "c", "ct", "¢"):
        return _read_cents(amount, number.unit, usual_currency)
    currency = read_sign(number.unit, usual_currency) if number.unit else usual_currency
    places = get_currency_precision(currency) if currency else 2
    # Prices such as 1.299 exist, but not fractions of a yen. More digits are a formula's.
    if not places or amount != round(amount, places + 1):
        amount = amount.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)
    return Money(amount, currency)


def _read_cents(cents: Decimal, sign: str, usual_currency: str | None) -> Money:
    currency = "GBP" if sign == "p" else usual_currency
    is_rouble = sign == "p" and usual_currency in ("RUB", "BYN")
    if is_rouble or not currency or get_currency_precision(currency) != 2:
        raise BadRow(f"Write '{cents}{sign}' with its currency, and not in cents.")
    return Money(cents.scaleb(-2), currency)


def read_sign(sign: str, usual_currency: str | None) -> str:
    sign = "£" if sign in _POUND_SIGNS else sign
    meanings = SIGNS.get(sign.rstrip(". "), ())
    if usual_currency and usual_currency in meanings:
        return usual_currency
    if len(meanings) > 1 and sign != "£":
        raise BadRow(f"'{sign}' is the sign of several currencies. {NO_CURRENCY}")
    if currency := read_currency(sign):
        return currency
    raise BadRow(f"'{sign[:_LONGEST_AMOUNT]}' is not a currency.")


def is_sign_of(sign: str, currency: str | None) -> bool:
    try:
        return read_sign(sign, currency) == currency
    except BadRow:
        return False


def _read_number(number: str, currency: str | None) -> Decimal | None:
    if _EITHER_WAY.fullmatch(number):
        places = get_currency_precision(currency) if currency else 2
        digits = re.sub("[.,]", "", number)
        if places == 0:
            return Decimal(digits)
        if places != 3 or "," in number:
            raise BadRow(
                f"'{number}' could be {digits} or a fraction. "
                f"Write {digits}, or {number.replace(',', '.')}0."
            )
    whole, fraction = number, ""
    mark = max(".,", key=number.rfind)
    if number.count(mark) == 1:
        whole, fraction = number.split(mark)
    if not _GROUPED.fullmatch(whole or "0") or (fraction and not fraction.isdecimal()):
        return None
    return Decimal(f"{''.join(filter(str.isdecimal, whole)) or 0}.{fraction}")


def set_price(reading: Reading, price: str, former: str, usual_currency: str | None) -> None:
    """A former price counts only if it is higher, in the same currency."""
    reading.price, reading.currency = read_money(price, usual_currency)
    if not reading.price:
        raise BadRow("The price is zero.")
    reading.sources["price"] = Evidence("feed", price)
    if former:
        was = read_money(former, reading.currency)
        if was.currency == reading.currency and was.amount > reading.price:
            reading.old_price = was.amount


def set_sale_price(reading: Reading, sale: str, regular: str, usual_currency: str | None) -> None:
    """Shop software leaves zero, or an outdated higher price, where there is no sale."""
    usual = read_money(regular, usual_currency) if regular else None
    currency = usual.currency if usual else usual_currency
    if usual and not 0 < read_money(sale, currency).amount < usual.amount:
        set_price(reading, regular, "", currency)
    else:
        set_price(reading, sale, regular, currency)


def is_during(now: datetime, start: str, end: str) -> bool:
    """Either bound may be empty. Times are UTC unless they say otherwise; a day is a whole day."""
    has_begun = not start or read_moment(start, time.min) <= now
    return has_begun and (not end or now <= read_moment(end, time.max))


def read_moment(text: str, default_time: time) -> datetime:
    # WooCommerce writes hours without their leading zero.
    spelled = re.sub(r" (?=\d:)", " 0", _iso_date(text.strip()))
    try:
        moment = datetime.fromisoformat(spelled)
    except ValueError as error:
        raise BadRow(f"Write the date '{text[:40]}' as year-month-day.") from error
    if len(spelled) <= len("2000-01-01"):
        moment = datetime.combine(moment, default_time)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _iso_date(text: str) -> str:
    """Dotted dates have the day first. With slashes, it must be clear which number is the day."""
    if date := _YEAR_FIRST.match(text):
        return f"{date[1]}-{date[2]:0>2}-{date[3]:0>2}{text[date.end() :]}"
    if date := _YEAR_LAST.match(text):
        day, month = int(date[1]), int(date[3])
        if date[2] != "." and month > 12:
            day, month = month, day
        if date[2] == "." or day > 12 or day == month:
            return f"{date[4]}-{month:02}-{day:02}{text[date.end() :]}"
    for pattern in _MONTH_NAMED:
        with suppress(ValueError):
            return datetime.strptime(text, pattern).replace(tzinfo=UTC).date().isoformat()
    return text


def is_blank(text: str) -> bool:
    """Whether a cell is a way of saying nothing, such as a dash or `N/A`."""
    return not text.strip("-–—? ") or (len(text) < 8 and squash(text) in listed("cells", "blank"))


def read_id(text: str) -> str:
    """Some programs save a whole number with a decimal point."""
    return re.sub(r"^(\d+)\.0$", r"\1", text)


def read_barcode(text: str) -> str | None:
    """Spreadsheets take a code for a number: they drop its leading zeros, and may group it."""
    if not text:
        return None
    digits = re.sub(r"\D", "", text) if _GROUPED.fullmatch(text) else read_id(text)
    return read_gtin(digits.zfill(13) if digits.isdecimal() and len(digits) > 8 else text)


def read_flag(text: str) -> bool | None:
    if not text:
        return None
    if (figure := read_figure(text)) is not None:
        return figure > 0
    word = squash(text)
    return (
        True if word in listed("cells", "yes") else False if word in listed("cells", "no") else None
    )


def read_count(text: str) -> int | None:
    if _GROUPED.fullmatch(text) and not isinstance(text, Number) and len(text) < 13:
        return int(re.sub(r"\D", "", text))
    figure = read_figure(text)
    return None if figure is None else int(figure)


def read_figure(text: str) -> float | None:
    """A count or a rating, for which an odd cell is not worth losing the row."""
    figure = text.replace(",", ".").lstrip("'")
    return float(figure) if re.fullmatch(r"-?[0-9]{1,9}(\.[0-9]{1,20})?", figure) else None
