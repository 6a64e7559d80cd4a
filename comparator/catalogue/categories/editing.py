"""An admin's changes to the tree and to shops' mappings. Later runs respect them.

A request that cannot be met raises ValidationError, with a message for people.
"""

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError

from comparator.catalogue.categories import tree
from comparator.catalogue.categories.undoing import recorded
from comparator.catalogue.models import Category, CategoryEdit, Product, ShopCategory


def change_category(
    category: Category, name: str, parent: Category | None, user: User | None = None
) -> CategoryEdit:
    """Rename a category, move it, or both."""
    old = Category.objects.get(pk=category.pk)
    if parent == old.parent:
        description = f"Renamed “{old}” to “{name}”"
    else:
        moved = f"“{old}”" if name == old.name else f"“{old}”, now “{name}”,"
        description = f"Moved {moved} below “{parent}”" if parent else f"Moved {moved} to the top"
    with recorded(description, user, [old]) as edit:
        if parent and parent.pk in tree.descendant_ids(old.pk):
            raise ValidationError("A category cannot be moved below itself.")
        tree.remember(old.pk, old)
        old.name, old.parent, old.is_edited = name, parent, True
        old.save()
    return edit


def merge_category(keep: Category, other: Category, user: User | None = None) -> CategoryEdit:
    with recorded(f"Merged “{other}” into “{keep}”", user, [keep, other], emptied=other) as edit:
        tree.merge_categories(keep, other)
    return edit


def delete_category(category: Category, user: User | None = None) -> CategoryEdit:
    """What it holds moves up. Products that an admin put here go where their shops have them."""
    with recorded(f"Deleted “{category}”", user, [category], emptied=category) as edit:
        filed = category.products.filter(offers__shop_category__category__isnull=False)
        filed.update(placed_by=Product.Placement.SHOPS)
        tree.remove(category, category.parent)
    return edit


def pin_shop_category(
    shop_category: ShopCategory, category: Category, user: User | None = None
) -> CategoryEdit:
    """Send one shop's category elsewhere. Its products follow when the catalogue next settles."""
    old = ShopCategory.objects.get(pk=shop_category.pk)
    description = f"Sent {old.shop}'s “{old}” to “{category}”"
    with recorded(description, user, filter(None, [old.category, category])) as edit:
        ShopCategory.objects.filter(pk=old.pk).update(category=category, is_pinned=True)
    return edit
