"""Keeping each product's flat summary row equal to its ranking."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone

from comparator.catalogue.models import Offer, Product, ProductSummary
from comparator.catalogue.ranking import Ranking, rank_offers
from comparator.catalogue.rates import current_rates
from comparator.core.batches import batched
from extraction.values import Availability

# Sent with `product_ids`, inside the transaction. Products that lost their summary are included.
summaries_refreshed = Signal()


def refresh_summaries(product_ids: Iterable[int]) -> None:
    rates, now = current_rates(), timezone.now()
    for ids in batched(sorted(set(product_ids)), 500):
        with transaction.atomic():
            products = list(Product.objects.select_for_update().filter(pk__in=ids).order_by("pk"))
            offers = defaultdict(list)
            for offer in Offer.objects.current().filter(product__in=ids).select_related("shop"):
                offers[offer.product_id].append(offer)
            ProductSummary.objects.filter(pk__in=ids).delete()
            ProductSummary.objects.bulk_create(
                _summarise(product, rank_offers(offers[product.pk], rates, now), now)
                for product in products
                if offers[product.pk]
            )
            summaries_refreshed.send(ProductSummary, product_ids=ids)


def refresh_expired_summaries() -> None:
    """Call before showing summaries: a winner may have gone stale since the last write."""
    expired = ProductSummary.objects.filter(valid_until__lte=timezone.now())
    if ids := list(expired.values_list("pk", flat=True)):
        refresh_summaries(ids)


def _summarise(product: Product, ranking: Ranking, now: datetime) -> ProductSummary:
    shops = ranking.best_per_shop
    summary = ProductSummary(
        product=product,
        name=product.name,
        brand=product.brand,
        category_id=product.category_id,
        has_image=bool(product.image_url),
        offer_count=len(ranking.ranked) + len(ranking.unranked),
        shop_count=len(shops),
        currency=ranking.currency,
        rates_date=ranking.rates_date,
        updated_at=now,
    )
    if winner := ranking.winner:
        summary.best_offer, summary.best_shop = winner.offer, winner.offer.shop
        summary.price, summary.total = winner.price, ranking.cost(winner)
        summary.price_is_from = winner.offer.price_is_from
        summary.includes_shipping = ranking.includes_shipping
        summary.in_stock = winner.availability == Availability.IN_STOCK
        summary.highest_total = ranking.cost(shops[-1])
        summary.saving_share = float(1 - ranking.cost(winner) / ranking.cost(shops[-1]))
        summary.valid_until = min(
            p.offer.price_checked_at + p.offer.shop.fresh_for
            for p in ranking.ranked
            if p.offer.price_checked_at
        )
    if len(shops) > 1:
        summary.runner_up_shop = shops[1].offer.shop
        summary.runner_up_total = ranking.cost(shops[1])
    return summary
