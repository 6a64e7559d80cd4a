"""Which product pages are due to be opened, whatever their listings say."""

from datetime import datetime

from django.db.models import Count, F, Q, QuerySet

from comparator.catalogue.models import PriceObservation
from comparator.core.batches import batched
from comparator.shops.models import Shop, ShopPage, ShopPageQuerySet
from comparator.visits.models import Visit, WatchedProduct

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


def offer_pages(shop: Shop, *conditions: Q) -> ShopPageQuerySet:
    """The pages that have a current offer, which must meet these conditions."""
    offers = shop.offers.current().filter(*conditions)
    return ShopPage.objects.filter(shop=shop, pk__in=offers.values("page"))


def has_seen_offers(visit: Visit) -> bool:
    return visit.shop.offers.filter(last_seen_at__gte=visit.started_at).exists()


def urgent_pages(shop: Shop, now: datetime) -> QuerySet[ShopPage]:
    """Offers that are watched, volatile or held, and so are read between visits too."""
    recent = PriceObservation.objects.filter(
        offer__shop=shop, observed_at__gte=now - shop.visit_interval * VOLATILE_WITHIN
    )
    volatile = recent.values("offer").annotate(rows=Count("pk")).filter(rows__gt=VOLATILE_CHANGES)
    is_urgent = Q(pk__in=volatile.values("offer")) | Q(is_held=True) | Q(product__is_tracked=True)
    is_urgent |= Q(product__in=WatchedProduct.objects.values("product"))
    return offer_pages(shop, is_urgent).filter(_unread_for(URGENT_AFTER, shop, now))


def due_pages(shop: Shop, now: datetime) -> QuerySet[ShopPage]:
    winning = offer_pages(shop, Q(product__summary__best_offer=F("pk")))
    return offer_pages(shop).filter(
        Q(pk__in=urgent_pages(shop, now))
        | (Q(pk__in=winning) & _unread_for(WINNING_AFTER, shop, now))
        | _unread_for(OTHERS_AFTER, shop, now)
    )


def _unread_for(intervals: float, shop: Shop, now: datetime) -> Q:
    return Q(read_at=None) | Q(read_at__lte=now - shop.visit_interval * intervals)
