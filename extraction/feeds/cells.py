"""Amounts and dates in a feed. A page is read as well as can be; a cell is clear or refused."""

import re
import unicodedata
from datetime import UTC, datetime, time
from decimal import Decimal
from typing import NamedTuple

from babel.numbers import get_currency_precision

from extraction.currencies import SIGNS, read_currency
from extraction.feeds.items import BadRow
from extraction.identifiers import read_gtin
from extraction.values import Evidence, Reading

NO_CURRENCY = "Give it in a currency column, with --currency, or as the shop's currency."

_AMOUNT = re.compile(r"([^\d()+−-]*?)\s*([.,]?\d(?:[\d.,'’\s]*\d)?)(?:[.,]-{0,2})?\s*([^\d()-]*)")
_GROUPED = re.compile(r"\d+|[1-9]\d{0,2}([.,'’ ])(?:\d{2,3}\1)*\d{3}")
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_FLAGS = {"true": True, "yes": True, "y": True, "false": False, "no": False, "n": False}
_LONGEST_AMOUNT = 40
_LARGEST_AMOUNT = 10**11


class Money(NamedTuple):
    amount: Decimal
    currency: str | None


def read_money(text: str, usual_currency: str | None) -> Money:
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


def read_sign(sign: str, usual_currency: str | None) -> str:
    meanings = SIGNS.get(sign.rstrip(". "), ())
    if usual_currency and usual_currency in meanings:
        return usual_currency
    if len(meanings) > 1 and sign != "£":
        raise BadRow(f"'{sign}' is the sign of several currencies. {NO_CURRENCY}")
    if currency := read_currency(sign):
        return currency
    raise BadRow(f"'{sign[:_LONGEST_AMOUNT]}' is not a currency.")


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
    spelled = re.sub(r" (?=\d:)", " 0", text.strip())
    try:
        moment = datetime.fromisoformat(spelled)
    except ValueError as error:
        raise BadRow(f"Write the date '{text[:40]}' as year-month-day.") from error
    if len(spelled) <= len("2000-01-01"):
        moment = datetime.combine(moment, default_time)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def read_id(text: str) -> str:
    """Some programs save a whole number with a decimal point."""
    return re.sub(r"^(\d+)\.0$", r"\1", text)


def read_barcode(text: str) -> str | None:
    """Spreadsheets take a code for a number: they drop its leading zeros, and may group it."""
    digits = re.sub(r"\D", "", text) if _GROUPED.fullmatch(text) else read_id(text)
    return read_gtin(digits.zfill(13) if digits.isdecimal() and len(digits) > 8 else text)


def read_flag(text: str) -> bool | None:
    if (figure := read_figure(text)) is not None:
        return figure > 0
    return _FLAGS.get(text.casefold())


def read_figure(text: str) -> float | None:
    """A count or a rating, for which an odd cell is not worth losing the row."""
    figure = text.replace(",", ".").lstrip("'")
    return float(figure) if re.fullmatch(r"-?[0-9]{1,9}(\.[0-9]{1,20})?", figure) else None
