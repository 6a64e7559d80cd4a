"""Bringing products up to date with what has been recorded."""

import logging
import threading
from collections.abc import Callable, Generator
from contextlib import AbstractContextManager, closing

from django.db.models import QuerySet

from comparator.catalogue.categories.joining import join_categories
from comparator.catalogue.categories.mapping import map_shop_categories
from comparator.catalogue.categories.placing import place_uncategorised
from comparator.catalogue.models import Offer, PendingOffer, SiteCurrency
from comparator.catalogue.products import index, rematching
from comparator.catalogue.products.assigning import assign_products
from comparator.catalogue.products.attribute_aliases import join_attribute_names
from comparator.catalogue.products.defining import attach_to_defined
from comparator.catalogue.products.describing import describe_products
from comparator.catalogue.summaries import (
    choose_site_currency,
    is_site_currency_outdated,
    refresh_expired_summaries,
)
from comparator.core.locks import exclusive, shared

BATCH_SIZE = 2000
MOST_WORKERS = 32  # that can match at once
MOST_PLACED = 20_000

Progress = Callable[[str], object]

logger = logging.getLogger(__name__)
# A second thread would gain nothing, since this is all Python, and be lost to the crawls.
_turn = threading.Lock()


def settle(wait: bool = True, on_progress: Progress = logger.debug) -> None:
    """Match, categorise and describe whatever is new. Call it outside any transaction.

    Processes share the batches, but only one can match the whole catalogue. Without `wait`, this
    leaves the work that others are in the way of.
    """
    if PendingOffer.objects.exists() and _turn.acquire(blocking=wait):
        try:
            _settle(wait, on_progress)
        finally:
            _turn.release()


def storing_many_offers() -> AbstractContextManager[bool]:
    """Meanwhile, nobody who can leave it for later matches the whole catalogue."""
    return shared("storing")


def _is_storing() -> bool:
    with exclusive("storing", wait=False) as is_free:
        return not is_free


def _settle(wait: bool, on_progress: Progress) -> None:
    is_whole = _is_worth_matching_all(PendingOffer.objects.all())
    if is_whole and not wait and _is_storing():
        return
    with (exclusive if is_whole else shared)("settle", wait) as is_ours:
        # Bounded, so that a caller is not kept here by other shops' visits.
        last = PendingOffer.objects.order_by("pk").last() if is_ours else None
        if last is None:
            return
        waiting = PendingOffer.objects.filter(pk__lte=last.pk).order_by("pk")
        is_matched = is_whole and _match_everything(waiting, on_progress)
        category_ids: set[int] = set()
        with closing(_batches(waiting, wait)) as batches:
            for batch in batches:
                category_ids |= _settle_batch(batch, is_matched)
                PendingOffer.objects.filter(pk__in=[row.pk for row in batch]).delete()
                on_progress(f"Offers still to be sorted into products: {waiting.count():,}.")
        with exclusive("categories"):
            join_categories(category_ids)
            place_uncategorised(limit=MOST_PLACED)
        refresh_expired_summaries()


def _batches(waiting: QuerySet[PendingOffer], wait: bool) -> Generator[list[PendingOffer]]:
    """Each batch that no other process has taken, and with `wait` then those that one has."""
    for is_patient in (False, True) if wait else (False,):
        start = 0
        while first := waiting.filter(pk__gte=start).first():
            number = first.pk // BATCH_SIZE
            start = (number + 1) * BATCH_SIZE
            with exclusive(f"settle-{number % MOST_WORKERS}", is_patient) as is_ours:
                if is_ours and (batch := list(waiting.filter(pk__range=(first.pk, start - 1)))):
                    yield batch


def _is_worth_matching_all(waiting: QuerySet[PendingOffer]) -> bool:
    count = waiting.filter(needs_matching=True).count()
    return count > 0 and rematching.is_worth_matching_all(count)


def _match_everything(waiting: QuerySet[PendingOffer], on_progress: Progress) -> bool:
    """Returns whether that was done. Otherwise each batch meets its neighbours."""
    if not _is_worth_matching_all(waiting):  # another may have done it while we waited
        return False
    offer_ids = set(waiting.filter(needs_matching=True).values_list("offer", flat=True))
    on_progress(f"Matching {len(offer_ids):,} offers.")
    try:
        whole = rematching.plan_all(offer_ids)
    except index.FAULTS_OF_THE_MACHINE:
        raise
    except Exception:
        logger.exception("The matcher crashed, so the waiting offers are matched in batches")
        return False
    return rematching.apply_all(whole, offer_ids)


def _turn_to_match() -> AbstractContextManager[bool]:
    """While one worker matches, the others describe, unless their batches would seldom meet.

    Two batches of a smaller catalogue hold each other's neighbours, so one would be matched twice.
    """
    is_large = Offer.objects.all()[rematching.MOST_AT_ONCE :].exists()
    return (shared if is_large else exclusive)("matching")


def _settle_batch(batch: list[PendingOffer], is_matched: bool) -> set[int]:
    """Returns the ids of the offers' categories.

    Every step may be repeated, should the process die before the batch is crossed off.
    """
    offers = Offer.objects.filter(pk__in={row.offer_id for row in batch})
    foreign = offers.exclude(currency__in=SiteCurrency.objects.values("code"))
    if foreign.exists() and is_site_currency_outdated():
        choose_site_currency()
    unmatched = {row.offer_id for row in batch if row.needs_matching}
    left: set[int] = set()
    if unmatched and not is_matched:
        with _turn_to_match():
            left = assign_products(unmatched)
    attach_to_defined(unmatched)
    category_ids = map_shop_categories(offers)
    product_ids = left.union(filter(None, offers.values_list("product", flat=True)))
    describe_products(product_ids)
    join_attribute_names(product_ids)
    return category_ids
