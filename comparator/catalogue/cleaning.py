"""Making what a shop wrote fit to store: bounded text, web addresses and believable numbers."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from itertools import islice
from urllib.parse import urlsplit

from babel.numbers import is_currency

from comparator.core.money import STORED_PLACES
from comparator.shops.models import MAX_URL_LENGTH
from extraction.values import Evidence, PriceCandidate, Reading

LARGEST_PRICE = Decimal(10) ** 11
LARGEST_REVIEW_COUNT = 10**9
MAX_SPECS = 100
MAX_RIVALS = 5
MAX_CATEGORY_DEPTH = 6
PATH_SEPARATOR = " > "
TEXT_LIMITS = {
    "name": 500,
    "brand": 200,
    "sku": 100,
    "mpn": 100,
    "colour": 100,
    "variant_id": 100,
    "size": 100,
    "description": 5000,
}

# Control characters and lone surrogates, which PostgreSQL, XML or UTF-8 cannot hold.
_UNSTORABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


def clean_text(text: str | None, limit: int) -> str:
    return " ".join(_UNSTORABLE.sub("", (text or "")[: limit * 4]).split())[:limit].rstrip()


def clean_key(key: str) -> str:
    """The key itself or, if no index could hold it, its hash."""
    encoded = key.encode(errors="surrogatepass")
    fits = len(encoded) <= MAX_URL_LENGTH and not _UNSTORABLE.search(key)
    return key if fits else hashlib.sha256(encoded).hexdigest()


def clean_address(address: str | None) -> str:
    address = (address or "").strip()
    try:
        parts = urlsplit(address)
    except ValueError:
        return ""
    is_web = parts.scheme in ("http", "https") and parts.hostname
    return address if is_web and clean_key(address) == address else ""


def clean_amount(amount: Decimal | None) -> Decimal | None:
    if amount is None or not amount.is_finite() or not 0 <= amount < LARGEST_PRICE:
        return None
    return round(amount, STORED_PLACES)


def clean_rating(rating: float | None) -> float | None:
    return rating if rating is not None and 0 <= rating <= 5 else None


def clean_path(names: Iterable[str]) -> tuple[str, ...]:
    cleaned = filter(None, (clean_text(name, 80) for name in names))
    return tuple(islice(cleaned, MAX_CATEGORY_DEPTH))


def clean_reading(reading: Reading) -> Reading:
    """A copy in which whatever cannot be true or stored is unsaid. A price of zero is no price."""
    cleaned = replace(
        reading,
        url=clean_address(reading.url),
        paid_url=clean_address(reading.paid_url),
        image=clean_address(reading.image),
        price=clean_amount(reading.price) or None,
        old_price=clean_amount(reading.old_price) or None,
        cost=clean_amount(reading.cost),
        shipping=clean_amount(reading.shipping),
        currency=_clean_currency(reading.currency),
        gtin=reading.gtin if re.fullmatch("[0-9]{8,14}", reading.gtin or "") else None,
        category=clean_path(reading.category),
        specs=_clean_specs(reading.specs),
        options=_clean_specs(reading.options),
        free_shipping_from=clean_amount(reading.free_shipping_from),
        rating=clean_rating(reading.rating),
        sources={name: _clean_evidence(found) for name, found in reading.sources.items()},
        rivals=[
            PriceCandidate(amount, _clean_currency(rival.currency), _clean_evidence(rival.evidence))
            for rival in reading.rivals[:MAX_RIVALS]
            if (amount := clean_amount(rival.amount))
        ],
    )
    for name, limit in TEXT_LIMITS.items():
        setattr(cleaned, name, clean_text(getattr(reading, name), limit))
    if reading.printed_unit_price and not clean_amount(reading.printed_unit_price.amount):
        cleaned.printed_unit_price = None
    if not 0 <= (reading.review_count or 0) <= LARGEST_REVIEW_COUNT:
        cleaned.review_count = None
    if reading.currency and not cleaned.currency:
        cleaned.price = None  # an amount in an unknown currency must not pass for the shop's usual
    return cleaned


def _clean_currency(code: str | None) -> str | None:
    code = (code or "").strip().upper()
    return code if is_currency(code) else None


def _clean_specs(specs: dict[str, str]) -> dict[str, str]:
    first = islice(specs.items(), MAX_SPECS)
    lines = ((clean_text(name, 100), clean_text(value, 300)) for name, value in first)
    return {name: value for name, value in lines if name and value}


def _clean_evidence(evidence: Evidence) -> Evidence:
    confidence = round(evidence.confidence, 2) if 0 <= evidence.confidence <= 1 else 0.0
    return Evidence(clean_text(evidence.source, 100), clean_text(evidence.text, 120), confidence)
