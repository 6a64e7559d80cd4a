"""How much waits for an admin."""

from comparator.catalogue.models import Offer, PriceObservation, ProblemReport, UnsurePair
from comparator.catalogue.rates import current_rates

MOST_COUNTED = 10_000


def held_prices() -> int:
    return PriceObservation.objects.held().filter(offer__retired_at=None)[:MOST_COUNTED].count()


def open_problem_reports() -> int:
    return ProblemReport.objects.filter(resolved_at=None)[:MOST_COUNTED].count()


def unsure_pairs() -> int:
    return UnsurePair.objects.open()[:MOST_COUNTED].count()


def currencies_without_rate() -> list[str]:
    """Those for which an admin's own rate would let more offers be ranked."""
    rates = current_rates()
    foreign = Offer.objects.current().exclude(currency__in=("", rates.currency))
    used = set(foreign.values_list("currency", flat=True).distinct())
    return sorted({*used, rates.currency} - rates.per_euro.keys()) if used else []
