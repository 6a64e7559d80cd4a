"""What a short text says about stock."""

import re

from extraction.values import Availability
from extraction.words.vocabulary import exact_labels, labels

_CLAUSE_BREAK = re.compile(r"[.,;!(|·]|\s(?:[-–—]|and|und|et|y)\s")
_PRICE = re.compile(r"[$£€]\s?\d[\d.,]*|\d[\d.,]{0,12}\s?[$£€]")
# schema.org's ItemAvailability, which OpenGraph and merchant feeds follow with other spacing.
_STOCK_CODES = {
    **dict.fromkeys(
        ["instock", "limitedavailability", "onlineonly", "madetoorder"],
        Availability.IN_STOCK,
    ),
    **dict.fromkeys(
        ["outofstock", "oos", "soldout", "discontinued", "reserved", "instoreonly"],
        Availability.OUT_OF_STOCK,
    ),
    **dict.fromkeys(["preorder", "presale", "backorder"], Availability.PREORDER),
}


def read_availability(text: str) -> Availability | None:
    """Reads a shop's wording or a schema.org code. Bad news outranks good in the same text."""
    if coded := _STOCK_CODES.get(_code(text)):
        return coded
    found = labels(text.replace("_", " "))
    if "out_of_stock" in found or ("sold" in found and _says_only_sold(text)):
        return Availability.OUT_OF_STOCK
    if "preorder" in found:
        return Availability.PREORDER
    if "in_stock" in found:
        clauses = [each for each in _CLAUSE_BREAK.split(text[:400]) if "in_stock" in labels(each)]
        is_denied = clauses and all(map(_denies_stock, clauses))
        return Availability.OUT_OF_STOCK if is_denied else Availability.IN_STOCK
    return Availability.OUT_OF_STOCK if "notify" in found else None


def _says_only_sold(text: str) -> bool:
    """True of "Sold", "£20 Sold" and "Status: sold", but not of "120 sold" or "Sold by"."""
    caption, _, value = _PRICE.sub(" ", text[:400]).rpartition(":")
    return "sold" in exact_labels(value) and (not caption or "availability" in labels(caption))


def _denies_stock(clause: str) -> bool:
    """True of "in stock again soon" and "we have no more in stock"."""
    words = clause.split()
    is_negated = "in_stock" in labels(" ".join(words[-2:])) and "negation" in labels(clause)
    return is_negated or not labels(clause).isdisjoint(("later", "notify"))


def _code(text: str) -> str:
    return re.sub(r"[\s_-]", "", text.rstrip("/ ").rpartition("/")[2].lower())
