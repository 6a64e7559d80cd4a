"""Pieces that several reports share."""

from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from comparator.catalogue.categories.tree import paths
from comparator.catalogue.loading import offers_to_rank
from comparator.catalogue.models import ProductSummary
from comparator.catalogue.ranking import Ranking, rank_offers
from comparator.catalogue.rates import current_rates
from comparator.core.slugs import readable_path
from comparator.reports.selection import by_name
from comparator.reports.table import Column, Link

SIZE_COLUMNS = [Column(key) for key in ("variant", "family", "unit_price", "unit")]


def product_link(product_id: int, name: str) -> Link:
    return Link(name, settings.SITE_URL + readable_path("products", product_id, name))


def category_names() -> dict[int, str]:
    return {pk: " > ".join(step.name for step in line) for pk, line in paths().items()}


def rankings(
    summaries: QuerySet[ProductSummary], *columns: str
) -> Iterator[tuple[dict[str, Any], Ranking]]:
    rates, now = current_rates(), timezone.now()
    for batch in by_name(summaries, *columns):
        offers = offers_to_rank([product["pk"] for product in batch])
        for product in batch:
            yield product, rank_offers(offers[product["pk"]], rates, now)
