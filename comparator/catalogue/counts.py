"""How much waits for an admin."""

from collections.abc import Iterator

from django.db.models import QuerySet

from comparator.catalogue.models import Offer, PriceObservation, ProblemReport, UnsurePair
from comparator.catalogue.rates import current_rates
from comparator.catalogue.shop_jumps import jumped_prices

MOST_COUNTED = 10_000


def single_holds() -> QuerySet[PriceObservation]:
    return PriceObservation.objects.held().filter(offer__retired_at=None, shop_answer="")


def outliers() -> QuerySet[Offer]:
    return Offer.objects.current().filter(rival_price__isnull=False, is_held=False)


def single_held_prices() -> int:
    return single_holds()[:MOST_COUNTED].count() + outliers()[:MOST_COUNTED].count()


def held_prices() -> int:
    """The questions about prices. A shop whose prices jumped together counts once."""
    asked = jumped_prices().filter(shop_answer=PriceObservation.ShopAnswer.AWAITED)
    return single_held_prices() + asked.values("offer__shop").distinct().count()


def open_problem_reports() -> int:
    return ProblemReport.objects.filter(resolved_at=None)[:MOST_COUNTED].count()


def unsure_pairs() -> int:
    return UnsurePair.objects.open()[:MOST_COUNTED].count()


def currencies_without_rate() -> list[str]:
    """Those for which an admin's own rate would let more offers be ranked."""
    rates = current_rates()
    foreign = set(_currencies_in_use()) - {rates.currency}
    return sorted({*foreign, rates.currency} - rates.per_euro.keys()) if foreign else []


def _currencies_in_use() -> Iterator[str]:
    """One look-up in the index for each, where DISTINCT would read every offer."""
    codes = Offer.objects.current().order_by("currency").values_list("currency", flat=True)
    code: str | None = ""
    while code := codes.filter(currency__gt=code).first():
        yield code
