from datetime import timedelta
from typing import Any

from django import template
from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone

from comparator.alerts.models import Delivery
from comparator.catalogue import counts
from comparator.core.models import SiteSettings, TextPage
from comparator.shops.models import Shop
from comparator.visits.models import ShopState, Visit

VISITS_SHOWN, FAILURES_SHOWN = 15, 5
PATIENCE, WEEK = timedelta(minutes=3), timedelta(days=7)
LEARNERS = {
    "trinity": "Trinity",
    "tree": "Tree merging",
    "suffix": "Suffix tree",
    "pat": "PAT tree",
    "dom": "DOM rule",
    "lesson": "Your lesson",
}

register = template.Library()


@register.simple_tag
def waiting_work() -> dict[str, Any]:
    now, troubled = timezone.now(), (Visit.Status.FAILED, Visit.Status.BLOCKED)
    failed = _latest_of_each_shop().filter(status__in=troubled, shop__is_active=True)
    running = ShopState.objects.filter(lease_until__gt=now)
    overdue = Visit.objects.unfinished().filter(resume_at__lt=now - PATIENCE)
    undelivered = Delivery.objects.filter(state=Delivery.State.FAILED, due_at__gt=now - WEEK)
    return {
        "is_new_site": not SiteSettings.objects.exists(),
        "has_shop": Shop.objects.exists(),
        "has_text_page": TextPage.objects.exists(),
        "is_stalled": overdue.filter(started_at=None).exists() and not running.exists(),
        "failed_visits": failed[:FAILURES_SHOWN],
        "more_failed": failed[FAILURES_SHOWN:].count(),
        "undelivered": undelivered.count(),
        "held": counts.held_prices(),
        "reports": counts.open_problem_reports(),
        "pairs": counts.unsure_pairs(),
        "currencies": counts.currencies_without_rate(),
    }


@register.simple_tag
def latest_visits() -> list[Visit]:
    """Of each shop, the newest first."""
    return list(_latest_of_each_shop()[:VISITS_SHOWN])


@register.filter
def in_words(code: str) -> str:
    """`not_found` as "not found"."""
    return str(code).replace("_", " ")


@register.filter
def learner_name(code: str) -> str:
    return LEARNERS.get(code, in_words(code))


def _latest_of_each_shop() -> QuerySet[Visit]:
    newest = Visit.objects.filter(shop=OuterRef("pk")).values("pk")[:1]
    visits = Visit.objects.filter(pk__in=Shop.objects.values(visit=Subquery(newest)))
    return visits.select_related("shop")
