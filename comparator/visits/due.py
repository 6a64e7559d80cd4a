"""Which product pages are due to be opened, whatever their listings say."""

from datetime import datetime

from django.db.models import Count, F, Q, QuerySet

from comparator.catalogue.models import Offer, PriceObservation
from comparator.catalogue.recording import Origin
from comparator.core.batches import batched
from comparator.shops.models import Shop
from comparator.visits.models import Address, Visit, WatchedProduct

# Each in visit intervals. Stock shows only on the page, and goes stale after three.
URGENT_AFTER = 0.25
WINNING_AFTER = 1.5
OTHERS_AFTER = 10
VOLATILE_WITHIN = 7
VOLATILE_CHANGES = 3


def set_watched_products(product_ids: set[int]) -> None:
    """Have the offers of these products, and no others, read between visits for their watchers."""
    stored = set(WatchedProduct.objects.values_list("product", flat=True))
    for ids in batched(stored - product_ids, 500):
        WatchedProduct.objects.filter(product__in=ids).delete()
    added = [WatchedProduct(product_id=pk) for pk in product_ids - stored]
    WatchedProduct.objects.bulk_create(added, ignore_conflicts=True)


def offer_pages(shop: Shop) -> QuerySet[Address]:
    return shop.addresses.filter(offer__isnull=False, offer__retired_at=None)


def has_seen_offers(visit: Visit) -> bool:
    return visit.shop.offers.filter(last_seen_at__gte=visit.started_at).exists()


def priced_by_feed(shop: Shop, since: datetime) -> QuerySet[Offer]:
    """A feed knows which variant it means, so no page overrules it within the same visit."""
    return shop.offers.filter(price_checked_at__gte=since, sources__price__origin=Origin.FEED.value)


def urgent_pages(shop: Shop, now: datetime) -> QuerySet[Address]:
    """Offers that are watched, volatile or held, and so are read between visits too."""
    recent = PriceObservation.objects.filter(
        offer__shop=shop, observed_at__gte=now - shop.visit_interval * VOLATILE_WITHIN
    )
    volatile = recent.values("offer").annotate(rows=Count("pk")).filter(rows__gt=VOLATILE_CHANGES)
    is_urgent = Q(offer__in=volatile.values("offer")) | Q(offer__is_held=True)
    is_urgent |= Q(offer__product__is_tracked=True)
    is_urgent |= Q(offer__product__in=WatchedProduct.objects.values("product"))
    return offer_pages(shop).filter(is_urgent, _unread_for(URGENT_AFTER, shop, now))


def due_pages(shop: Shop, now: datetime) -> QuerySet[Address]:
    is_winning = Q(offer__product__summary__best_offer=F("offer"))
    return offer_pages(shop).filter(
        Q(pk__in=urgent_pages(shop, now))
        | (is_winning & _unread_for(WINNING_AFTER, shop, now))
        | _unread_for(OTHERS_AFTER, shop, now)
    )


def _unread_for(intervals: float, shop: Shop, now: datetime) -> Q:
    return Q(read_at=None) | Q(read_at__lte=now - shop.visit_interval * intervals)
