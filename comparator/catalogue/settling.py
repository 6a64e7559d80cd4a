"""Bringing products up to date with what has been recorded."""

import logging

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
from comparator.core.locks import exclusive

BATCH_SIZE = 3000
MOST_PLACED = 20_000

logger = logging.getLogger(__name__)


def settle(wait: bool = True) -> None:
    """Match, categorise and describe whatever is new. Call it outside any transaction.

    One caller works at a time. Without `wait`, the others return at once.
    """
    if not PendingOffer.objects.exists():
        return
    with exclusive("settle", wait) as is_ours:
        # Bounded, so that a caller is not kept here by other shops' visits.
        last = PendingOffer.objects.order_by("pk").last() if is_ours else None
        if last is None:
            return
        waiting = PendingOffer.objects.filter(pk__lte=last.pk).order_by("pk")
        is_matched = _match_everything(waiting)
        category_ids: set[int] = set()
        while batch := list(waiting[:BATCH_SIZE]):
            category_ids |= _settle_batch(batch, is_matched)
            PendingOffer.objects.filter(pk__in=[row.pk for row in batch]).delete()
        join_categories(category_ids)
        place_uncategorised(limit=MOST_PLACED)
        refresh_expired_summaries()


def _match_everything(waiting: QuerySet[PendingOffer]) -> bool:
    """Match the whole catalogue, if that is worth it. Otherwise each batch meets its neighbours."""
    offer_ids = set(waiting.filter(needs_matching=True).values_list("offer", flat=True))
    if not offer_ids or not rematching.is_worth_matching_all(len(offer_ids)):
        return False
    try:
        whole = rematching.plan_all(offer_ids)
    except index.FAULTS_OF_THE_MACHINE:
        raise
    except Exception:
        logger.exception("The matcher crashed, so the waiting offers are matched in batches")
        return False
    if (changed := rematching.apply_all(whole, offer_ids)) is not None:
        describe_products(changed.difference(waiting.values_list("offer__product", flat=True)))
    return changed is not None


def _settle_batch(batch: list[PendingOffer], is_matched: bool) -> set[int]:
    """Returns the ids of the offers' categories.

    Every step may be repeated, should the process die before the batch is crossed off.
    """
    offers = Offer.objects.filter(pk__in={row.offer_id for row in batch})
    foreign = offers.exclude(currency__in=SiteCurrency.objects.values("code"))
    if foreign.exists() and is_site_currency_outdated():
        choose_site_currency()
    unmatched = {row.offer_id for row in batch if row.needs_matching}
    left = assign_products(unmatched) if unmatched and not is_matched else set()
    attach_to_defined(unmatched)
    category_ids = map_shop_categories(offers)
    product_ids = left.union(filter(None, offers.values_list("product", flat=True)))
    describe_products(product_ids)
    join_attribute_names(product_ids)
    return category_ids
