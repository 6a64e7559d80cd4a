"""The summaries that are safe to show."""

from collections.abc import Sequence

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from comparator.catalogue.models import ProductSummary, SiteCurrency
from comparator.catalogue.summaries import (
    expired_summaries,
    refresh_expired_summaries,
    summary_in_colour,
)
from comparator.core.locks import run_unless_busy

# Products whose summaries, or tallies, are brought up to date while a shopper waits.
MOST_CAUGHT_UP = 1000


def catch_up() -> bool:
    """Refresh some outdated summaries, unless the worker is at it. Returns whether none is left."""
    if _is_current():
        return True
    run_unless_busy("summaries", lambda: refresh_expired_summaries(limit=MOST_CAUGHT_UP))
    return _is_current()


def current_summaries() -> QuerySet[ProductSummary]:
    """Any that are still outdated are left out, because their winner may be wrong."""
    return ProductSummary.objects.exclude(valid_until__lte=timezone.now()).select_related(
        "best_shop"
    )


def read_summaries(product_ids: Sequence[int]) -> list[ProductSummary]:
    """The current ones among these, in the order given."""
    found = current_summaries().in_bulk(product_ids)
    return [found[pk] for pk in product_ids if pk in found]


def read_or_rank(product_ids: Sequence[int]) -> list[ProductSummary]:
    """As `read_summaries`, for the few products that a page cannot leave out."""
    found = ProductSummary.objects.select_related("best_shop").in_bulk(product_ids)
    return [up_to_date(found[pk]) for pk in product_ids if pk in found]


def up_to_date(summary: ProductSummary) -> ProductSummary:
    """The summary or, if it is outdated, one made from its offers and not stored."""
    if summary.valid_until is None or summary.valid_until > timezone.now():
        return summary
    ranked = summary_in_colour(summary.product, "")
    ranked.rating, ranked.review_count = summary.rating, summary.review_count
    return ranked


def _is_current() -> bool:
    stored = SiteCurrency.objects.values_list("code", "is_from_setting").first()
    if stored and (stored[0] if stored[1] else "") != settings.COMPARATOR_CURRENCY:
        return False
    return not expired_summaries().exists()
