"""Reading many offers at once, each with its shop."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import QuerySet

from comparator.catalogue.cleaning import TEXT_LIMITS, clean_text
from comparator.catalogue.models import Offer, Product
from comparator.core.batches import batched
from comparator.shops.models import Shop

_SHOPS_PER_QUERY = 10_000

OffersByProduct = dict[int | None, list[Offer]]


def offers_to_rank(product_ids: Iterable[int]) -> OffersByProduct:
    """The current offers by product, without the long columns that no ranking reads."""
    offers = Offer.objects.current().filter(product__in=product_ids)
    return by_product(offers.defer("description", "specs", "sources", "rulings"))


def by_product(offers: QuerySet[Offer]) -> OffersByProduct:
    grouped = defaultdict(list)
    for offer in with_shops(offers):
        grouped[offer.product_id].append(offer)
    return grouped


def offers_of(product: Product) -> list[Offer]:
    """The retired ones too."""
    return with_shops(Offer.objects.filter(product=product).order_by("pk"))


def colour_key(typed: str) -> str:
    """A colour as baskets and watches keep it."""
    return clean_text(typed, TEXT_LIMITS["colour"]).lower()


def in_colour(offers: Iterable[Offer], colour: str) -> list[Offer]:
    """All of them for no colour. Not in SQL, where SQLite would tell `Grün` from `GRÜN`."""
    return [offer for offer in offers if not colour or offer.colour.lower() == colour.lower()]


def with_shops(offers: QuerySet[Offer] | list[Offer]) -> list[Offer]:
    """On SQLite, Django 5.2's prefetch_related fails once it has a thousand shops to fetch."""
    shops = shops_by_id({offer.shop_id for offer in offers})
    kept = [offer for offer in offers if offer.shop_id in shops]  # one may just have been deleted
    for offer in kept:
        offer.shop = shops[offer.shop_id]
    return kept


def shops_by_id(shop_ids: Iterable[int]) -> dict[int, Shop]:
    return {
        shop.pk: shop
        for ids in batched(shop_ids, _SHOPS_PER_QUERY)
        for shop in Shop.objects.filter(pk__in=ids).order_by()
    }
