"""The summaries that are safe to show."""

from collections.abc import Iterable, Sequence

from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone

from comparator.catalogue.models import ProductSummary
from comparator.catalogue.summaries import (
    expired_summaries,
    refresh_expired_summaries,
    refresh_summaries,
)

SMALL_CATALOGUE = 1000
_NTH_SUMMARY = "SELECT 1 FROM catalogue_productsummary LIMIT 1 OFFSET %s"


def is_small_catalogue() -> bool:
    """A large one is left to the worker, so that no page waits for it or for a lock."""
    with connection.cursor() as cursor:  # every page asks, several times
        cursor.execute(_NTH_SUMMARY, [SMALL_CATALOGUE - 1])
        return cursor.fetchone() is None


def catch_up() -> None:
    if is_small_catalogue():
        refresh_expired_summaries()


def catch_up_on(product_ids: Iterable[int]) -> None:
    """For the few products that a page is about, which it cannot just leave out."""
    catch_up()
    refresh_summaries(expired_summaries().filter(pk__in=product_ids).values_list("pk", flat=True))


def current_summaries() -> QuerySet[ProductSummary]:
    """Any that are still outdated are left out, because their winner may be wrong."""
    return ProductSummary.objects.exclude(valid_until__lte=timezone.now()).select_related(
        "best_shop"
    )


def read_summaries(product_ids: Sequence[int]) -> list[ProductSummary]:
    """The current ones among these, in the order given."""
    found = current_summaries().in_bulk(product_ids)
    return [found[pk] for pk in product_ids if pk in found]
