"""Reading and reshaping the tree."""

from collections.abc import Mapping

from django.core.exceptions import ValidationError
from django.db import connection

from comparator.catalogue.categories.names import name_key
from comparator.catalogue.locking import restructuring
from comparator.catalogue.models import Category, Product, ProductSummary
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


def merge_categories(keep: Category, other: Category) -> None:
    """`keep` takes the other's products, subcategories and shop categories."""
    with restructuring():
        if keep.pk in descendant_ids(other.pk):
            raise ValidationError("A category cannot be merged into itself or one below it.")
        moved = list(ProductSummary.objects.filter(category=other).values_list("pk", flat=True))
        Product.objects.filter(category=other).update(category=keep)
        other.shop_categories.update(category=keep)
        twins = {name_key(child.name): child for child in keep.children.exclude(pk=other.pk)}
        for child in other.children.all():
            if twin := twins.get(name_key(child.name)):
                merge_categories(twin, child)
        other.children.update(parent=keep)
        Category.objects.filter(pk=other.pk).delete()
        refresh_summaries(moved)


def prune(category: Category | None) -> None:
    """Delete the category if nothing uses it, and then its ancestors likewise."""
    while category and not category.is_edited:
        uses = (category.children, category.products, category.shop_categories)
        if any(rows.exists() for rows in uses):
            return
        category.delete()
        category = category.parent
