"""Queries that name products outright: a barcode, or a shop's address."""

import re

from django.db.models import Q

from comparator.catalogue.models import Offer, Product
from crawling.addresses import normalise
from extraction.identifiers import read_gtin

MAX_IDENTIFIED = 100

_BARCODE = re.compile(r"[\d -]{8,20}")
_ADDRESS = re.compile(r"(https?://|[\w.-]+\.[a-z]{2,}(:\d+)?/)\S+", re.IGNORECASE)


def identified_products(text: str) -> list[int] | None:
    """None when the text should be read as words."""
    if _ADDRESS.fullmatch(text):
        return _at_address(text)
    return (_with_barcode(text) or None) if _BARCODE.fullmatch(text) else None


def _with_barcode(text: str) -> list[int]:
    gtin = read_gtin(text)
    if not gtin:
        return []
    named = Product.objects.filter(gtin=gtin, merged_into=None).values_list("pk", flat=True)
    return sorted({*named[:MAX_IDENTIFIED], *_products_of_offers(Q(gtin=gtin))})


def _at_address(text: str) -> list[int]:
    """The page as pasted or, failing that, without its parameters, which often only track."""
    address = normalise(text if "://" in text else f"https://{text}")
    if not address:
        return []
    exact = _products_of_offers(Q(url__in=[text, *_spellings(address)]))
    return exact or _products_of_offers(Q(url__in=_spellings(address.partition("?")[0])))


def _spellings(address: str) -> list[str]:
    path, mark, query = address.partition("://")[2].removeprefix("www.").partition("?")
    return [
        f"{start}{path.rstrip('/')}{slash}{mark}{query}"
        for start in ("https://", "http://", "https://www.", "http://www.")
        for slash in ("", "/")
    ]


def _products_of_offers(condition: Q) -> list[int]:
    offers = Offer.objects.filter(condition).values_list("product", flat=True)
    return [pk for pk in offers[:MAX_IDENTIFIED] if pk is not None]
