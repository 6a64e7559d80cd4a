"""Moving offers between products. Call these inside `restructuring`."""

from collections.abc import Collection, Mapping

from django.db.models import Q

from comparator.catalogue.locking import lock_offers
from comparator.catalogue.models import KeptApart, Offer, Product
from comparator.core.updates import update_each

# Products that an admin defined, named or hid. They keep their offers, which give them meaning.
CARED_FOR = Q(is_tracked=True) | Q(is_named=True) | Q(is_hidden=True)


def absorb(keep: Product, others: Collection[Product]) -> None:
    """Give `keep` the others' offers, and leave their addresses redirecting to it."""
    offers = Offer.objects.filter(product__in=others)
    lock_offers(offers.values_list("pk", flat=True))
    offers.update(product=keep)
    redirecting = Q(pk__in=[other.pk for other in others]) | Q(merged_into__in=others)
    Product.objects.filter(redirecting).update(merged_into=keep)
    if any(other.is_tracked for other in others):
        Product.objects.filter(pk=keep.pk).update(is_tracked=True)
    by_admin = Q(placed_by=Product.Placement.ADMIN, category__isnull=False)
    if placed := Product.objects.filter(by_admin, pk__in=[other.pk for other in others]).first():
        unplaced = Product.objects.filter(~by_admin, pk=keep.pk)
        unplaced.update(category=placed.category_id, placed_by=placed.placed_by)


def survivor(products: Collection[Product]) -> Product:
    """Of products that turn out to be one, that which an admin cared for, or else the oldest."""

    def precedence(product: Product) -> tuple[bool, bool, bool, int]:
        is_edited = product.is_hidden or product.description or product.picture_id
        return not product.is_tracked, not is_edited, not product.is_named, product.pk

    return min(products, key=precedence)


def move_offers(products_by_offer: Mapping[int, int]) -> None:
    update_each(Offer, "product", products_by_offer)


def are_kept_apart(one: Product, other: Product) -> bool:
    both = (one, other)
    return KeptApart.objects.filter(first__product__in=both, second__product__in=both).exists()
