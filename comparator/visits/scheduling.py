"""Asking for visits and stopping them. These only write rows: the worker does the rest."""

from datetime import datetime

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from comparator.shops.models import Shop, ShopPage
from comparator.visits.due import URGENT_AFTER, urgent_pages
from comparator.visits.endings import finish
from comparator.visits.leases import has_died
from comparator.visits.models import ShopState, Visit

CRAWL_EVERY = 7  # visit intervals; the visits between are refreshes


def request_visit(shop: Shop, kind: Visit.Kind = Visit.Kind.CRAWL) -> Visit:
    """The shop's unfinished visit, or else a new one of this kind."""
    return Visit.objects.get_or_create(shop=shop, finished_at=None, defaults={"kind": kind})[0]


def stop_visit(visit: Visit) -> None:
    """A running visit stops after its current page; any other stops at once."""
    with transaction.atomic():
        current = Visit.objects.select_for_update().unfinished().filter(pk=visit.pk).first()
        if current is None:
            return
        current.stop_requested, current.resume_at = True, timezone.now()
        if current.status == Visit.Status.RUNNING:
            current.save(update_fields=["stop_requested", "resume_at"])
        else:
            finish(current, Visit.Status.STOPPED, "Stopped on request.")
    visit.refresh_from_db()


def request_due_visits(now: datetime) -> None:
    busy = Visit.objects.unfinished().values("shop")
    free = Shop.objects.exclude(url="", feed_url="").exclude(pk__in=busy)
    idle = free.filter(is_active=True)
    for shop in idle.filter(Q(state=None) | Q(state__next_visit_at__lte=now)):
        request_visit(shop, _due_kind(shop, now))
    # An admin's request counts even where scheduled visits are off.
    for shop in free.filter(pk__in=ShopPage.objects.filter(is_requested=True).values("shop")):
        request_visit(shop, Visit.Kind.CHECK)
    for shop in idle.filter(state__next_check_at__lte=now):
        next_check_at = now + shop.visit_interval * URGENT_AFTER
        ShopState.objects.filter(shop=shop).update(next_check_at=next_check_at)
        if urgent_pages(shop, now).exists():
            request_visit(shop, Visit.Kind.CHECK)


def shops_ready_for_a_batch(now: datetime) -> list[int]:
    """Those with an unfinished visit that nobody is running, the longest waiting first."""
    ready = (
        Visit.objects.unfinished()
        .filter(resume_at__lte=now)
        .exclude(shop__url="", shop__feed_url="")
    )
    held = ShopState.objects.filter(lease_until__gt=now).exclude(lease_holder="")
    free = ready.exclude(shop__in=held.values("shop")).order_by("resume_at")
    abandoned = (state.shop_id for state in held.only("lease_holder") if has_died(state))
    return [*free.values_list("shop", flat=True), *abandoned]


def _due_kind(shop: Shop, now: datetime) -> Visit.Kind:
    recent = now - shop.visit_interval * CRAWL_EVERY
    crawls = shop.visits.filter(kind=Visit.Kind.CRAWL, status=Visit.Status.DONE)
    is_known = crawls.filter(finished_at__gt=recent).exists() and shop.offers.current().exists()
    return Visit.Kind.REFRESH if is_known else Visit.Kind.CRAWL
