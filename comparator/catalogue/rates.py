"""The site's currency, and dated rates into it."""

import datetime
import json
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from importlib.resources import files

from django.conf import settings

from comparator.catalogue.models import ExchangeRate, SiteCurrency
from comparator.core.money import rounded


@dataclass(frozen=True)
class Rates:
    currency: str
    per_euro: dict[str, Decimal]
    dates: dict[str, datetime.date]

    def convert(self, amount: Decimal, currency: str) -> Decimal | None:
        """The amount in the site's currency; None when there is no rate."""
        if currency == self.currency:
            return amount
        if currency not in self.per_euro or self.currency not in self.per_euro:
            return None
        converted = amount * self.per_euro[self.currency] / self.per_euro[currency]
        return rounded(converted, self.currency)

    def date(self, currency: str) -> datetime.date | None:
        """The day of the older of the rates that converting from this currency uses."""
        used = () if currency == self.currency else (currency, self.currency)
        return min((self.dates[code] for code in used if code in self.dates), default=None)


def site_currency() -> str:
    stored = SiteCurrency.objects.values_list("code", flat=True)
    return settings.COMPARATOR_CURRENCY or stored.first() or "EUR"


@cache
def packaged_rates() -> list[ExchangeRate]:
    packaged = json.loads(files(__package__).joinpath("packaged_rates.json").read_bytes())
    date = datetime.date.fromisoformat(packaged["date"])
    return [
        ExchangeRate(currency=currency, per_euro=Decimal(rate), date=date)
        for currency, rate in packaged["per_euro"].items()
    ]


def current_rates() -> Rates:
    """The ECB's or the admin's stored rates and, for other currencies, the packaged ones."""
    stored = [*packaged_rates(), *ExchangeRate.objects.all()]
    per_euro = {rate.currency: rate.per_euro for rate in stored} | {"EUR": Decimal(1)}
    return Rates(site_currency(), per_euro, {rate.currency: rate.date for rate in stored})
