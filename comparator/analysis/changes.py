"""Following the catalogue: the search index at once, the tallies and cached pages by a log."""

from collections.abc import Collection
from typing import Any

from django.db.models.signals import post_delete, post_save, pre_delete, pre_save
from django.dispatch import receiver

from comparator.analysis.models import ALL, Change, Contribution, ShopTally
from comparator.analysis.search.entries import index_products
from comparator.catalogue.models import Category
from comparator.catalogue.summaries import summaries_refreshed
from comparator.core.batches import batched
from comparator.core.models import SiteSettings, TextPage
from comparator.shops.models import Shop

# On PostgreSQL a change can commit after one with a higher id, so the last id alone would miss it.
RECENT_CHANGES = 20
PRODUCTS_PER_CHANGE = 500


def catalogue_version() -> int:
    """A number that differs once any process has changed what the pages show."""
    recent = Change.objects.order_by("-pk").values_list("pk", "is_tallied")[:RECENT_CHANGES]
    return hash(tuple(recent))


@receiver(summaries_refreshed)
def _follow_summaries(product_ids: Collection[int], **_: Any) -> None:
    index_products(product_ids)
    Change.objects.create(product_ids=list(product_ids))


@receiver([post_save, post_delete], sender=TextPage)
@receiver(post_save, sender=SiteSettings)
@receiver(post_save, sender=Shop)
@receiver(post_save, sender=Category)
def _follow_names(**_: Any) -> None:
    Change.objects.create(product_ids=[])


@receiver(pre_save, sender=Category)
def _follow_moved_category(instance: Category, **_: Any) -> None:
    stored = Category.objects.filter(pk=instance.pk)
    if instance.pk and not stored.filter(parent=instance.parent_id).exists():
        _recount_category(instance)


@receiver(pre_delete, sender=Category)
def _recount_category(instance: Category, **_: Any) -> None:
    if not ShopTally.objects.filter(category_id=instance.pk, shop_id=ALL, products__gt=0).exists():
        return
    below = Contribution.objects.filter(category_ids__contains=f" {instance.pk} ")
    batches = batched(below.values_list("pk", flat=True), PRODUCTS_PER_CHANGE)
    Change.objects.bulk_create(Change(product_ids=ids) for ids in batches)
