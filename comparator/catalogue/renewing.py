"""Noting that a feed says the same as before, without ranking its products again."""

from collections import defaultdict
from datetime import datetime

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from comparator.catalogue.doubts import Origin
from comparator.catalogue.models import Offer, Product, ProductSummary
from comparator.catalogue.summaries import RETRY_AFTER, refresh_summaries
from comparator.shops.models import FRESH_FOR_VISITS, Shop


@transaction.atomic(savepoint=False)
def renew_offers(shop: Shop, offer_ids: list[int], read_at: datetime) -> None:
    """Their price and stock hold as of `read_at`. The caller must have locked the shop.

    An offer that was still fresh keeps its rank, so its product's summary only lasts longer.
    """
    offers, stale_at = Offer.objects.filter(pk__in=offer_ids), timezone.now() - shop.fresh_for
    stale = offers.filter(Q(price_checked_at__lte=stale_at) | Q(stock_checked_at__lte=stale_at))
    to_rank = set(stale.exclude(product=None).values_list("product", flat=True))
    offers.update(last_seen_at=read_at)
    offers.exclude(price=None).update(price_checked_at=read_at)
    offers.filter(sources__availability__origin=Origin.FEED.value).update(stock_checked_at=read_at)

    products = Product.objects.filter(pk__in=offers.values("product")).order_by("pk")
    product_ids = list(products.select_for_update(no_key=True).values_list("pk", flat=True))
    summaries = ProductSummary.objects.filter(pk__in=product_ids)
    now = timezone.now()
    # A summary that waits to be redone, or that shows a price drop, has a time of its own.
    is_due = Q(valid_until__lte=now + RETRY_AFTER) | Q(previous_price__isnull=False)
    to_rank.update(summaries.filter(is_due).values_list("pk", flat=True))
    for until, ids in _first_expiries(Offer.objects.filter(product__in=product_ids), now).items():
        lasting = ProductSummary.objects.filter(pk__in=ids - to_rank, valid_until__lt=until)
        lasting.update(valid_until=until)
    refresh_summaries(to_rank)


def _first_expiries(offers: QuerySet[Offer], now: datetime) -> dict[datetime, set[int]]:
    """Products by the minute in which the first of their offers' prices or stocks goes stale."""
    first: dict[int, datetime] = {}
    for product_id, interval, *checks in offers.filter(retired_at=None).values_list(
        "product", "shop__visit_interval", "price_checked_at", "stock_checked_at"
    ):
        for expiry in (at + interval * FRESH_FOR_VISITS for at in checks if at):
            if expiry > now:
                first[product_id] = min(expiry, first.get(product_id, expiry))
    by_minute = defaultdict(set)
    for product_id, expiry in first.items():
        by_minute[expiry.replace(second=0, microsecond=0)].add(product_id)
    return by_minute
