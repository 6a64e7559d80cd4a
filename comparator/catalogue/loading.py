"""Reading many offers at once, each with its shop."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import QuerySet

from comparator.catalogue.models import Offer
from comparator.shops.models import Shop


def offers_to_rank(product_ids: Iterable[int]) -> dict[int | None, list[Offer]]:
    """The current offers by product, without the long columns that no ranking reads."""
    offers = Offer.objects.current().filter(product__in=product_ids)
    return by_product(offers.defer("description", "specs", "sources", "rulings"))


def by_product(offers: QuerySet[Offer]) -> dict[int | None, list[Offer]]:
    grouped = defaultdict(list)
    for offer in with_shops(offers):
        grouped[offer.product_id].append(offer)
    return grouped


def with_shops(offers: QuerySet[Offer]) -> list[Offer]:
    """On SQLite, Django 5.2's prefetch_related fails once it has a thousand shops to fetch."""
    shops = Shop.objects.order_by().in_bulk({offer.shop_id for offer in offers})
    kept = [offer for offer in offers if offer.shop_id in shops]  # one may just have been deleted
    for offer in kept:
        offer.shop = shops[offer.shop_id]
    return kept
