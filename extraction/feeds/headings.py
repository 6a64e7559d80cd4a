"""What one heading or path says: its field and, for an amount, its currency, tax and unit."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache

from extraction.currencies import SIGNS, currency_codes
from extraction.feeds.vocabulary import known_headings, listed, split_words, squash

PRICES = ("price", "sale_price", "old_price", "regular_price")
AMOUNTS = (*PRICES, "shipping", "free_shipping_from", "cost")
INHERITED = "../"  # starts the path of a value that a record takes from an element around it
LAST_RESORT = 500  # the rank from which a heading is only a guess

_INEXACT = 100
_LONGEST_TAX_NOTE = 30
_NOTE = re.compile(r"\(([^()]*)\)\W*$")
_LABEL = re.compile(r"\[([^\]]*)\]")
_SIGN = re.compile(r"[A-Z]{0,3}\$|[€£¥₩₹₽₴₺₪฿₫Ł]|[^\W\d_]+")
_PER_MEASURE = re.compile(r"/\s*\d*\s*([^\W\d_]+\d?)")
_COMPOUND = re.compile(r"\b(netto|brutto|bruto)|(incl?|excl?|ex)(?=vat|tax)", re.IGNORECASE)
_DOTTED = re.compile(r"(?<![^\W\d])([A-Z])\.(?=[A-Z]\b)")  # H.T. and V.A.T.
_NO_WORDS = re.compile(r"\S*\.(?:net|ht)\b|\+\d\d[\d ()/-]{6,}")  # a web address, a phone number
_CLAUSE_END = re.compile(r"[,;] ")
_SUBJECT_TO_TAX = re.compile(r"subject to(?= (?:vat|tax|gst)\b)", re.IGNORECASE)
_TAX_REACH = 4  # words
_TAX_UNDERSTOOD = ("inc", "incl", "ex", "exc", "excl")  # as in "Price ex"
_COMMON_WORDS = ("all", "top", "try", "cup", "pen", "gel", "mad", "bob", "sos", "mop", "km", "le")


@dataclass(frozen=True, slots=True)
class Heading:
    """A lower `rank` is a likelier column for its `field`."""

    field: str = ""
    rank: int = 0
    sign: str = ""  # a currency's sign or code
    tax: str = ""  # "gross" or "net"
    is_in_cents: bool = False
    is_not_paid: bool = False  # for a kilo, a month, members and the like


@lru_cache(maxsize=4096)
def read_heading(heading: str) -> Heading:
    text = unicodedata.normalize("NFKC", heading)
    words, qualities = _qualities(text)
    if found := _look_up(split_words(text)):  # so its words are no qualities, but its signs may be
        is_amount = found[0] in AMOUNTS
        sign = qualities.sign if is_amount and not qualities.sign.isalpha() else ""
        return Heading(*found, sign, tax=qualities.tax if is_amount and "+" in text else "")
    if (found := _look_up(words)) and found[0] in AMOUNTS:
        return replace(qualities, field=found[0], rank=found[1])
    if qualities.sign and words == ("delivery",):  # alone, it is as often a number of days
        return replace(qualities, field="shipping")
    if not words and (qualities.sign or qualities.tax):  # as in "Item, EUR" or "Item, Gross"
        return replace(qualities, field="price", rank=LAST_RESORT)
    if (note := _NOTE.search(text) or _LABEL.search(text)) and note.start():
        bare = read_heading(text[: note.start()])
        if bare.field in PRICES:
            is_special = not listed("headings", "not_paid").isdisjoint(split_words(note[1]))
            is_not_paid = qualities.is_not_paid or is_special
            return replace(qualities, field=bare.field, rank=LAST_RESORT, is_not_paid=is_not_paid)
        sign = qualities.sign if bare.field in AMOUNTS else ""
        return replace(bare, rank=bare.rank + _INEXACT, sign=sign)
    return qualities


@lru_cache(maxsize=4096)
def read_path(path: str) -> Heading:
    """As `read_heading`, for a path such as `prices/sale/amount` or `param[Colour]`."""
    if path.startswith(INHERITED):
        parent, _, name = path.removeprefix(INHERITED).partition("/")
        if read_heading(name).field == "currency":
            return Heading("currency", _INEXACT * 3)
        is_seller = squash(parent) in ("merchant", "advertiser", "program") and name == "name"
        return Heading("shop", _INEXACT * 3) if is_seller else Heading()
    steps = path.split("/")
    label = _LABEL.search(steps[-1])
    if label and squash(steps[-1][: label.start()]) in listed("headings", "labelled"):
        found = read_heading(label[1])
        is_taken = found.field not in ("name", "id", "status", *AMOUNTS)
        return replace(found, rank=found.rank + _INEXACT * 2) if is_taken else Heading()
    for rank, tried in enumerate(_shortenings(steps)):
        if (found := read_heading(" ".join(tried))).field and _fits(found, steps, tried):
            return replace(found, rank=found.rank + rank * _INEXACT // 2)
    return Heading()


def _shortenings(steps: list[str]) -> list[list[str]]:
    """The path, then without the steps that only hold a value or group other elements."""
    ends = [steps]
    while len(ends[-1]) > 1 and squash(ends[-1][-1]) in listed("headings", "values"):
        ends.append(ends[-1][:-1])
    starts = [0]
    while starts[-1] < len(steps) - 1 and (
        squash(steps[starts[-1]]) in listed("headings", "wrappers")
    ):
        starts.append(starts[-1] + 1)
    return [end[start:] for start in starts for end in ends if end[start:]]


def _fits(found: Heading, steps: list[str], tried: list[str]) -> bool:
    """`shipping/name` is not the product's name, nor `images/url` its page."""
    first = squash(steps[0])
    if tried[0] == steps[0] or not (outer := read_heading(first).field or _KINDS.get(first)):
        return True
    return found.field in _WITHIN.get(outer, (outer,))


_KINDS = {
    "imgs": "image", "media": "image", "cat": "category", "delivery": "shipping",
    "prices": "price", "pricing": "price",
}  # fmt: skip
_WITHIN = {
    "price": (*AMOUNTS, "currency", "includes_tax"),
    "stock": ("stock", "in_stock", "availability", "sold_out"),
}


def _look_up(words: tuple[str, ...]) -> tuple[str, int] | None:
    known = known_headings()
    if found := known.get("".join(words)) or known.get("".join(sorted(words))):
        return found
    if "".join(words) in listed("headings", "last_price"):
        return "price", LAST_RESORT
    plain = tuple(word for word in words if word not in listed("headings", "filler"))
    if plain and plain != words and (found := _look_up(plain)):
        return found[0], found[1] + _INEXACT
    return None


def read_title(title: str) -> Heading:
    """The currency and tax of a line such as "All prices in EUR, excl. VAT", or "plus 20% VAT"."""
    text = _SUBJECT_TO_TAX.sub("plus", _NO_WORDS.sub("", title))
    others, qualities = _qualities(text)
    if any(stem in squash(title) for stem in listed("headings", "like_price")):
        return Heading(sign=qualities.sign, tax=_tax_in_its_clause(text) or qualities.tax)
    return Heading(tax=qualities.tax if _names_tax(title) and len(others) < 2 else "")


def _names_tax(text: str) -> bool:
    return not listed("headings", "tax").isdisjoint(split_words(text))


def _tax_in_its_clause(text: str) -> str:
    """In "incl. VAT, plus delivery", only the words nearest the tax speak of it."""
    for words in map(split_words, _CLAUSE_END.split(text)):
        for end, word in enumerate(words):
            if word in listed("headings", "tax"):
                before, after = words[max(end - _TAX_REACH, 0) : end + 1], words[end:][:_TAX_REACH]
                return _take_tax([*before], "") or _take_tax([*after], "")
    return ""


def read_tax_note(cell: str) -> str:
    """Whether a cell such as "plus VAT" says "gross" or "net", if it says nothing else."""
    if len(cell) > _LONGEST_TAX_NOTE:
        return ""
    others, qualities = _qualities(cell)
    return qualities.tax if _names_tax(cell) and not others else ""


def _qualities(text: str) -> tuple[tuple[str, ...], Heading]:
    """The heading's other words, and what it says of currency, tax and unit."""
    sign = next(filter(_is_sign, _SIGN.findall(text.replace("_", " "))), "")
    rest = text.replace(sign, " ", 1) if sign else text
    rest = _DOTTED.sub(r"\1", rest).replace("w/o", "without").replace("w/", "with ")
    words = list(split_words(_COMPOUND.sub(r"\1\2 ", rest)))
    if not sign and len(words) > 1 and words[-1].upper() in currency_codes():  # priceEUR
        sign = "" if words[-1] in _COMMON_WORDS else words.pop().upper()
    tax, is_measured = _take_tax(words, text), _take_unit(words, text)
    is_in_cents = _take(words, "cents")
    return tuple(words), Heading("", 0, sign, tax, is_in_cents, is_measured)


def _take(words: list[str], name: str) -> bool:
    """Remove the words of one list. Returns whether there were any."""
    before = len(words)
    words[:] = [word for word in words if word not in listed("headings", name)]
    return len(words) < before


def _take_tax(words: list[str], text: str) -> str:
    is_net, is_gross = _take(words, "net"), _take(words, "gross")
    if _take(words, "tax") or (len(words) > 1 and words[-1] in _TAX_UNDERSTOOD):
        is_net |= _take(words, "without") or "+" in text or "0" in words
        is_gross |= _take(words, "with")
        words[:] = [word for word in words if not word.isdecimal()]  # the rate
        if not (is_net or is_gross):
            words.append("vat")
    return "net" if is_net else "gross" if is_gross else ""


def _take_unit(words: list[str], text: str) -> bool:
    """Whether the amount is for a measure, and not for one piece."""
    measures = listed("headings", "measure")
    has_slash = any(squash(unit) in measures for unit in _PER_MEASURE.findall(text))
    if _take(words, "per") or has_slash or (words and words[-1] in measures):
        is_piece = _take(words, "piece") or "unit" in words
        is_measured = _take(words, "measure") or any(map(str.isdecimal, words))
        words[:] = [word for word in words if not word.isdecimal() and word != "unit"]
        return is_measured or not is_piece
    if len(words) > 1 and words[-1] in listed("headings", "piece"):
        words.pop()
    return False


def _is_sign(word: str) -> bool:
    if word.casefold() in _COMMON_WORDS:
        return word.isupper() and word not in ("ALL", "TOP", "KM", "LE")
    is_symbol = not word.isalpha() or word == "Ł"
    is_named = len(word) > 1 and (word in SIGNS or word.lower() in SIGNS)
    return is_symbol or is_named or word.upper() in currency_codes()
