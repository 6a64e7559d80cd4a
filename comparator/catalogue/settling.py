"""Bringing products up to date with what has been recorded."""

from comparator.catalogue.categories.joining import join_categories
from comparator.catalogue.categories.mapping import map_shop_categories
from comparator.catalogue.categories.placing import place_uncategorised
from comparator.catalogue.models import Offer, PendingOffer, SiteCurrency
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
        category_ids: set[int] = set()
        while batch := list(waiting[:BATCH_SIZE]):
            category_ids |= _settle_batch(batch)
            PendingOffer.objects.filter(pk__in=[row.pk for row in batch]).delete()
        join_categories(category_ids)
        place_uncategorised(limit=MOST_PLACED)
        refresh_expired_summaries()


def _settle_batch(batch: list[PendingOffer]) -> set[int]:
    """Returns the ids of the offers' categories.

    Every step may be repeated, should the process die before the batch is crossed off.
    """
    offers = Offer.objects.filter(pk__in={row.offer_id for row in batch})
    foreign = offers.exclude(currency__in=SiteCurrency.objects.values("code"))
    if foreign.exists() and is_site_currency_outdated():
        choose_site_currency()
    unmatched = {row.offer_id for row in batch if row.needs_matching}
    left = assign_products(unmatched) if unmatched else set()
    attach_to_defined(unmatched)
    category_ids = map_shop_categories(offers)
    product_ids = left.union(filter(None, offers.values_list("product", flat=True)))
    describe_products(product_ids)
    join_attribute_names(product_ids)
    return category_ids
