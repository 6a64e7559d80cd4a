"""Taking offers off the site that a changed scope leaves out."""

from django.db.models import QuerySet
from django.utils import timezone

from comparator.catalogue.locking import let_others_write
from comparator.catalogue.recording import BATCH_SIZE, retire
from comparator.catalogue.scope import GoodsScope
from comparator.shops.models import Shop


def note_scope_change(shops: QuerySet[Shop], **choices: object) -> None:
    shops.update(scope_changed_at=timezone.now(), **choices)


def apply_changed_scopes() -> None:
    """Goods that a wider scope takes come back when their shop is next read."""
    for shop in list(Shop.objects.exclude(scope_changed_at=None)):
        _retire_left_out(shop)
        unchanged = Shop.objects.filter(pk=shop.pk, scope_changed_at=shop.scope_changed_at)
        unchanged.update(scope_changed_at=None)


def _retire_left_out(shop: Shop) -> None:
    rest = offers = shop.offers.current().order_by("key")
    while (scope := GoodsScope.of(shop)).is_narrowed:
        batch = list(rest.values_list("key", "name", "category_path")[:BATCH_SIZE])
        if not batch:
            return
        if retire(shop, [key for key, name, path in batch if not scope.takes(name, path)]):
            let_others_write()
        rest = offers.filter(key__gt=batch[-1][0])
