"""Reading and reshaping the tree."""

from collections.abc import Mapping

from django.core.exceptions import ValidationError
from django.db import connection

from comparator.catalogue.categories.names import name_key
from comparator.catalogue.locking import restructuring
from comparator.catalogue.models import (
    AttributeAlias,
    Category,
    FormerCategory,
    Product,
    ProductSummary,
)
from comparator.catalogue.summaries import refresh_summaries

_DESCENDANTS = """
    WITH RECURSIVE below (id) AS (
        SELECT id FROM catalogue_category WHERE id = %s
        UNION SELECT child.id FROM catalogue_category child JOIN below ON child.parent_id = below.id
    ) SELECT id FROM below"""


def ancestor_ids(category_id: int, parents: Mapping[int, int | None]) -> list[int]:
    """From the category itself up to its root."""
    line = [category_id]
    while (parent := parents.get(line[-1])) and parent not in line:
        line.append(parent)
    return line


def paths() -> dict[int, list[Category]]:
    """Every category's line from its root down to itself, in the order of a printed tree."""
    categories = Category.objects.in_bulk()
    parents = {pk: category.parent_id for pk, category in categories.items()}
    lines = ([categories[pk] for pk in reversed(ancestor_ids(leaf, parents))] for leaf in parents)
    ordered = sorted(lines, key=lambda line: [(step.name.casefold(), step.pk) for step in line])
    return {line[-1].pk: line for line in ordered}


def descendant_ids(category_id: int) -> list[int]:
    """The category and all below it."""
    with connection.cursor() as cursor:
        cursor.execute(_DESCENDANTS, [category_id])
        return [pk for (pk,) in cursor.fetchall()]


def current_category(category_id: int) -> Category | None:
    """The category with this id, or the one that took its place."""
    successors = FormerCategory.objects.filter(former_id=category_id).values("category")
    own = Category.objects.filter(pk=category_id).first()
    return own or Category.objects.filter(pk__in=successors).first()


def remember(category_id: int, successor: Category | None) -> None:
    """Before a category changes, note where shops' paths that name it should lead from now on."""
    category = Category.objects.get(pk=category_id)
    line = [category]
    while line[0].parent:
        line.insert(0, line[0].parent)
    names = [step.name for step in line]
    FormerCategory.objects.create(
        former_id=category.pk, names=names, parent=category.parent, category=successor
    )


def merge_categories(keep: Category, other: Category) -> None:
    """`keep` takes the other's products, subcategories and shop categories."""
    with restructuring():
        if keep.pk in descendant_ids(other.pk):
            raise ValidationError("A category cannot be merged into itself or one below it.")
        remove(other, keep)


def remove(category: Category, successor: Category | None) -> None:
    """Give the successor all that a category has. Call it inside `restructuring`."""
    remember(category.pk, successor)
    moved = list(ProductSummary.objects.filter(category=category).values_list("pk", flat=True))
    unplaced = {} if successor else {"placed_by": ""}
    Product.objects.filter(category=category).update(category=successor, **unplaced)
    category.shop_categories.update(category=successor)
    siblings = Category.objects.filter(parent=successor).exclude(pk=category.pk)
    twins = {name_key(sibling.name): sibling for sibling in siblings}
    for child in category.children.all():
        if twin := twins.get(name_key(child.name)):
            remove(child, twin)
    category.children.update(parent=successor)
    if successor:
        AttributeAlias.objects.filter(category=category).update(category=successor)
    FormerCategory.objects.filter(parent=category).update(parent=successor)
    category.formerly.update(category=successor)
    Category.objects.filter(pk=category.pk).delete()
    refresh_summaries(moved)


def prune(category_id: int | None, successor: Category) -> None:
    """Delete the category if nothing uses it, and then its ancestors likewise.

    Their ids lead on to the successor. Their names do not, as they may have meant more.
    """
    while category := Category.objects.filter(pk=category_id or 0, is_edited=False).first():
        uses = (category.children, category.products, category.shop_categories)
        if any(rows.exists() for rows in uses):
            return
        category.formerly.update(category=successor, names=[])
        FormerCategory.objects.create(former_id=category.pk, names=[], category=successor)
        category_id = category.parent_id
        category.delete()
