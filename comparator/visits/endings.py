"""Ending a visit: retiring what has vanished, judging the result, and tidying up."""

from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from comparator.catalogue.recording import retire
from comparator.catalogue.scope import OUT_OF_SCOPE
from comparator.shops.models import Shop
from comparator.visits.due import URGENT_AFTER, has_seen_offers, offer_pages
from comparator.visits.faults import CRASHED
from comparator.visits.frontier import TOO_DEEP
from comparator.visits.holding import HeldShop
from comparator.visits.models import QueueEntry, SamplePage, ShopState, Visit
from comparator.visits.omissions import describe_omissions
from crawling.failures import Cause
from extraction.values import PageKind

MISSES_TO_RETIRE = 3
KEPT_VISITS = 50
SAMPLE_LIFETIME = timedelta(days=90)

_NEEDS_JAVASCRIPT = (
    "The shop seems to draw its pages with JavaScript. Turn on 'render JavaScript' for it."
    " That needs Chromium and the browser extra on the server."
)


@transaction.atomic
def finish(visit: Visit, status: Visit.Status, cause: str = "") -> None:
    shop, now = visit.shop, timezone.now()
    visit.status, visit.cause, visit.finished_at = status, cause.replace("\0", ""), now
    visit.pages_queued = 0
    if visit.started_at:
        visit.offers_found = (
            shop.offers.current().filter(last_seen_at__gte=visit.started_at).count()
        )
    visit.save()
    due_times = {"next_check_at": now + shop.visit_interval * URGENT_AFTER}
    if visit.kind != Visit.Kind.CHECK:
        due_times["next_visit_at"] = now + shop.visit_interval
    ShopState.objects.update_or_create(shop=shop, defaults=due_times)
    _forget_old(shop)


@transaction.atomic
def complete(held: HeldShop, visit: Visit) -> None:
    """The queue is empty, or the page limit is reached."""
    remarks = [visit.cause]
    if left := visit.queue.filter(state=QueueEntry.State.QUEUED).count():
        visit.count_skip("past the page limit", left)
        remarks.append(f"The limit of {held.shop.max_pages:,} pages left {left:,} unread.")
    elif visit.kind != Visit.Kind.CHECK:
        _retire_missing(visit)
    if visit.kind == Visit.Kind.CRAWL and not left:
        remarks += describe_omissions(held, visit)
    if crashed := visit.skipped.get(CRASHED):
        remarks.append(f"Pages set aside because they crashed the extractor: {crashed}.")
    has_prices = held.shop.offers.current().exclude(price=None).exists()
    if has_prices and held.state.needs_javascript:
        held.save(needs_javascript=False)
    if held.state.needs_javascript:
        remarks.append(_NEEDS_JAVASCRIPT)
    failure = "" if left else _failure(held, visit)
    status = Visit.Status.FAILED if failure else Visit.Status.DONE
    finish(visit, status, " ".join(filter(None, [failure, *remarks])))
    if visit.kind == Visit.Kind.CRAWL and not (left or failure):
        unlinked = held.shop.pages.filter(offers=None, alias=None, is_followed=False)
        unlinked.exclude(entry__visit=visit).delete()


def _retire_missing(visit: Visit) -> None:
    """A page that failed says nothing. One that answered without its offers counts against them."""
    shop, answered = visit.shop, (QueueEntry.State.DONE, QueueEntry.State.SKIPPED)
    asked = offer_pages(shop).filter(entry__visit=visit, entry__state__in=answered)
    seen = offer_pages(shop, Q(last_seen_at__gte=visit.since, is_missing=False))
    asked.filter(pk__in=seen).exclude(misses=0).update(misses=0)
    missed = asked.exclude(pk__in=seen)
    if not seen.exists():  # the shop may be closed, so only a page that says so counts
        missed = missed.filter(kind=PageKind.NOT_FOUND)
    missed.update(misses=F("misses") + 1)
    gone = shop.offers.current().filter(page__in=missed.filter(misses__gte=MISSES_TO_RETIRE))
    retire(shop, list(gone.values_list("key", flat=True)))


def _failure(held: HeldShop, visit: Visit) -> str:
    """Why the visit gave nothing, if it should have given something."""
    shop = held.shop
    if not visit.pages_read and (
        failed := visit.queue.filter(state=QueueEntry.State.FAILED).first()
    ):
        return f"No page could be read. {failed.note}"
    is_search = visit.kind == Visit.Kind.CRAWL and shop.depth and not shop.followed_pages_only
    asked = offer_pages(shop).filter(entry__visit=visit).exclude(kind=PageKind.NOT_FOUND)
    expects_offers = is_search or asked.exists()
    if not expects_offers or has_seen_offers(visit):
        return ""
    causes = (Cause.ROBOTS.value, Cause.OUTSIDE.value, TOO_DEEP, "blocked", OUT_OF_SCOPE)
    left_out = [f"{cause} ({count})" for cause in causes if (count := visit.skipped.get(cause))]
    message = f"No offer was found on the pages read ({visit.pages_read})."
    return f"{message} Links left out: {', '.join(left_out)}." if left_out else message


def _forget_old(shop: Shop) -> None:
    old_visits = shop.visits.values_list("pk", flat=True)[KEPT_VISITS:]
    Visit.objects.filter(pk__in=list(old_visits)).delete()
    expiry = timezone.now() - SAMPLE_LIFETIME
    SamplePage.objects.filter(template__shop=shop, template__last_seen_at__lt=expiry).delete()
