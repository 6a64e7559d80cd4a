from typing import Any

from django import template
from django.db.models import OuterRef, Subquery

from comparator.catalogue import counts
from comparator.shops.models import Shop
from comparator.visits.models import Visit

VISITS_SHOWN = 15

register = template.Library()


@register.simple_tag
def waiting_work() -> dict[str, Any]:
    return {
        "doubts": counts.held_prices() + counts.open_problem_reports(),
        "pairs": counts.unsure_pairs(),
        "currencies": counts.currencies_without_rate(),
    }


@register.simple_tag
def latest_visits() -> list[Visit]:
    """Of each shop, the newest first."""
    newest = Visit.objects.filter(shop=OuterRef("pk")).values("pk")[:1]
    visits = Visit.objects.filter(pk__in=Shop.objects.values(visit=Subquery(newest)))
    return list(visits.select_related("shop")[:VISITS_SHOWN])
