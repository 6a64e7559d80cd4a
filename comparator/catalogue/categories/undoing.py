"""Recording the rows that an admin's change to categories alters, and putting them back."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models import Model, Q, QuerySet
from django.utils import timezone

from comparator.catalogue.categories import tree
from comparator.catalogue.locking import restructuring
from comparator.catalogue.models import (
    Category,
    CategoryEdit,
    FormerCategory,
    Offer,
    PendingOffer,
    Product,
    ShopCategory,
)
from comparator.catalogue.products.describing import describe_products
from comparator.catalogue.summaries import BATCH_SIZE
from comparator.core.batches import batched

EDIT_FORMAT = 1

_COLUMNS: dict[type[Model], tuple[str, ...]] = {
    Category: ("name", "parent_id", "introduction"),
    ShopCategory: ("category_id", "is_pinned"),
    FormerCategory: ("former_id", "names", "parent_id", "category_id"),
}

Rows = dict[int, dict[str, Any]]
Placements = dict[int, tuple[int | None, str]]  # by product: its category, and who placed it


@contextmanager
def recorded(
    description: str,
    user: User | None,
    concerned: Iterable[Category],
    emptied: Category | None = None,
) -> Iterator[CategoryEdit]:
    """Log what the block changes. `emptied` is a category whose products it moves."""
    with restructuring():
        ids = {category.pk for category in concerned}
        # An edited category is never joined into another, not even after an undo.
        if Category.objects.filter(pk__in=ids).update(is_edited=True) < len(ids):
            raise ValidationError("That category has been merged or deleted meanwhile.")
        branch = tree.descendant_ids(emptied.pk) if emptied else []
        placements = _placements(Product.objects.filter(category__in=branch))
        tables = {model: _rows(model) for model in _COLUMNS}
        edit = CategoryEdit(description=description, user=user)
        yield edit
        changed = {model: _changed(rows, _rows(model)) for model, rows in tables.items()}
        left = set(Category.objects.filter(pk__in=branch).values_list("pk", flat=True))
        moved = {pk: was for pk, was in placements.items() if was[0] not in left}
        describe_products(moved)
        _follow_mappings([pk for pk, _ in changed[ShopCategory]])
        edit.category_ids = sorted(ids | {pk for pk, _ in changed[Category]})
        edit.before = {
            "format": EDIT_FORMAT,
            "products": _moves(moved),
            "last_mapping": max(tables[ShopCategory], default=0),
            **{model._meta.model_name: rows for model, rows in changed.items()},
        }
        edit.save()


def undo_category_edit(edit: CategoryEdit) -> None:
    with restructuring():
        edit.refresh_from_db()
        if edit.undone_at:
            raise ValidationError("This has been undone already.")
        for later in CategoryEdit.objects.filter(pk__gt=edit.pk, undone_at=None).order_by("-pk"):
            if set(later.category_ids) & set(edit.category_ids):
                raise ValidationError(f"First undo the later change: {later}.")
        _restore_tables(edit.before)
        for old_id, placed_by, new_id, ids in edit.before["products"]:
            for batch in batched(ids, BATCH_SIZE):
                unmoved = Product.objects.filter(pk__in=batch, category=new_id)
                unmoved.update(category=old_id, placed_by=placed_by)
                describe_products(batch)
        _follow_mappings([pk for pk, _ in edit.before["shopcategory"]])
        _map_again(edit)
        edit.undone_at = timezone.now()
        edit.save(update_fields=["undone_at"])


def _map_again(edit: CategoryEdit) -> None:
    """Forget the mappings that were made since, where the edit may have led them."""
    parents = Category.objects.filter(pk__in=edit.category_ids).values("parent")
    is_led = Q(category__in=edit.category_ids) | Q(category__in=parents) | Q(category=None)
    later = ShopCategory.objects.filter(is_led, pk__gt=edit.before["last_mapping"], is_pinned=False)
    _follow_mappings(list(later.values_list("pk", flat=True)))
    later.delete()


def _rows(model: type[Model]) -> Rows:
    return {row.pop("pk"): row for row in model._default_manager.values("pk", *_COLUMNS[model])}


def _changed(before: Rows, after: Rows) -> list[tuple[int, dict[str, Any] | None]]:
    """Each row that differs, as it was. None is a row that was added."""
    return [
        (pk, before.get(pk)) for pk in sorted(before | after) if before.get(pk) != after.get(pk)
    ]


def _placements(products: QuerySet[Product]) -> Placements:
    return {pk: (home, by) for pk, home, by in products.values_list("pk", "category", "placed_by")}


def _moves(before: Placements) -> list[tuple[int | None, str, int | None, list[int]]]:
    """Products that moved alike: their old category, who placed them there, and the new one."""
    moves = defaultdict(list)
    for batch in batched(before, BATCH_SIZE):
        for pk, (new_id, _) in _placements(Product.objects.filter(pk__in=batch)).items():
            moves[*before[pk], new_id].append(pk)
    return [(*move, ids) for move, ids in moves.items()]


def _follow_mappings(shop_category_ids: list[int]) -> None:
    for batch in batched(shop_category_ids, BATCH_SIZE):
        offer_ids = Offer.objects.filter(shop_category__in=batch).values_list("pk", flat=True)
        pending = [PendingOffer(offer_id=pk, needs_matching=False) for pk in offer_ids]
        PendingOffer.objects.bulk_create(pending, batch_size=1000)


def _restore_tables(before: dict[str, Any]) -> None:
    restored = {pk for pk, _ in before["category"]}

    def present(row: dict[str, Any]) -> dict[str, Any]:
        """A category that the row names may have been joined into another since."""
        named = {key: row[key] for key in ("parent_id", "category_id") if row.get(key)}
        found = {key: tree.current_category(pk) for key, pk in named.items() if pk not in restored}
        return row | {key: category and category.pk for key, category in found.items()}

    for pk, row in before["category"]:
        # An introduction comes back with a deleted category. One that was written since stays.
        category = Category(pk=pk, is_edited=True, **present(row))
        if standing := Category.objects.filter(pk=pk).first():
            category.introduction = standing.introduction
        category.save()
    parents = dict(Category.objects.values_list("pk", "parent"))
    if any(parents[tree.ancestor_ids(pk, parents)[-1]] for pk in restored):
        raise ValidationError("That would put a category below itself, as the tree is now.")
    for pk, row in before["shopcategory"]:
        ShopCategory.objects.filter(pk=pk).update(**present(row))
    for pk, row in before["formercategory"]:
        former = FormerCategory.objects.filter(pk=pk)
        if row:
            former.update(**present(row))
        else:
            former.delete()
