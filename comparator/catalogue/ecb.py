"""The European Central Bank's daily reference rates."""

import datetime
import logging
from decimal import Decimal

from django.conf import settings
from lxml import etree

from comparator.catalogue.models import ExchangeRate, Offer
from comparator.catalogue.rates import site_currency
from comparator.catalogue.summaries import refresh_summaries
from crawling.failures import FetchError
from crawling.fetcher import Fetcher

logger = logging.getLogger(__name__)

MAX_BYTES = 100_000


def refresh_rates() -> None:
    """Store the rates at `RATES_URL`, if it is set. On failure the last good ones stay."""
    if not settings.RATES_URL:
        return
    try:
        # The operator chose this address, so it may be a mirror on their own network.
        with Fetcher(allow_private=settings.RATES_URL) as fetcher:
            reply = fetcher.fetch(settings.RATES_URL, max_bytes=MAX_BYTES)
        if not reply.ok:
            raise ValueError(reply.status_text)
        _store(_parse(reply.body))
    except (FetchError, ValueError, ArithmeticError, etree.XMLSyntaxError) as error:
        logger.warning("Exchange rates were not refreshed from %s: %s", settings.RATES_URL, error)


def _parse(document: bytes) -> list[ExchangeRate]:
    root = etree.fromstring(document, etree.XMLParser(resolve_entities=False))
    day = root.find(".//{*}Cube[@time]")
    if day is None:
        raise ValueError("the reply holds no rates")
    date = datetime.date.fromisoformat(day.get("time", ""))
    rates = {
        cube.get("currency", ""): Decimal(cube.get("rate", ""))
        for cube in day.iter("{*}Cube")
        if cube is not day
    }
    if not all(len(code) == 3 and 1e-6 <= rate < 1e9 for code, rate in rates.items()):
        raise ValueError("the reply holds an impossible rate")
    return [ExchangeRate(currency=code, per_euro=rate, date=date) for code, rate in rates.items()]


def _store(rates: list[ExchangeRate]) -> None:
    stored = {rate.currency: rate for rate in ExchangeRate.objects.all()}
    newer = [
        rate
        for rate in rates
        if (old := stored.get(rate.currency)) is None
        or (old.date < rate.date and not old.is_manual)
    ]
    if not newer:
        return
    ExchangeRate.objects.bulk_create(
        newer, update_conflicts=True, unique_fields=["currency"], update_fields=["per_euro", "date"]
    )
    converted = Offer.objects.current().exclude(currency__in=("", site_currency()))
    refresh_summaries(filter(None, converted.values_list("product", flat=True)))
