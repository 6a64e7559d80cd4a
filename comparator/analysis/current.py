"""The summaries that are safe to show."""

from django.db.models import QuerySet
from django.utils import timezone

from comparator.catalogue.models import ProductSummary
from comparator.catalogue.summaries import refresh_expired_summaries

REFRESHED_ON_THE_SPOT = 200


def catch_up() -> None:
    """Refresh as many outdated summaries as a page can wait for. The worker does the rest."""
    refresh_expired_summaries(limit=REFRESHED_ON_THE_SPOT)


def current_summaries() -> QuerySet[ProductSummary]:
    """Any that are still outdated are left out, because their winner may be wrong."""
    return ProductSummary.objects.exclude(valid_until__lte=timezone.now()).select_related(
        "best_shop"
    )
