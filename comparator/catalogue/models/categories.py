from django.conf import settings
from django.db import models
from django.utils import timezone

from comparator.core.models import markdown_field
from comparator.core.slugs import readable_path
from comparator.shops.models import Shop


class Category(models.Model):
    """A node of the site's one tree."""

    name = models.CharField(max_length=200)
    parent = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="children"
    )
    introduction = markdown_field(10_000, "Opens the category's page.", blank=True)
    is_edited = models.BooleanField("edited by an admin", default=False, editable=False)

    class Meta:
        ordering = ["name", "pk"]
        verbose_name_plural = "categories"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return readable_path("categories", self.pk, self.name)


class ShopCategory(models.Model):
    """Where one of a shop's own categories belongs in the site's tree."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="categories")
    path = models.CharField(max_length=500)
    # Null once an admin has deleted the top category that it led to.
    category = models.ForeignKey(
        Category, models.CASCADE, null=True, related_name="shop_categories"
    )
    is_pinned = models.BooleanField("set by an admin", default=False)

    class Meta:
        verbose_name_plural = "shop categories"
        constraints = [models.UniqueConstraint(fields=["shop", "path"], name="one_shop_category")]

    def __str__(self) -> str:
        return self.path


class FormerCategory(models.Model):
    """What a category was before it was renamed, moved, merged or deleted.

    Shops' paths and stored addresses that name the former one lead to `category`.
    """

    former_id = models.BigIntegerField(db_index=True)
    names = models.JSONField()  # from its root down; empty if only its id leads on
    parent = models.ForeignKey(Category, models.SET_NULL, null=True, related_name="+")
    category = models.ForeignKey(Category, models.CASCADE, null=True, related_name="formerly")

    class Meta:
        verbose_name_plural = "former categories"

    def __str__(self) -> str:
        return f"Former category {self.former_id}"


class CategoryEdit(models.Model):
    """An admin's change to the tree or to a shop's mapping, with what it takes to undo it."""

    description = models.TextField()
    category_ids = models.JSONField()  # those that it concerns
    before = models.JSONField()
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    undone_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.description


class AttributeAlias(models.Model):
    """Within a category, a specification's name that matched products show to mean another."""

    category = models.ForeignKey(Category, models.CASCADE, null=True, related_name="+")
    alias = models.CharField(max_length=100)
    name = models.CharField(max_length=100)

    class Meta:
        verbose_name_plural = "attribute aliases"

    def __str__(self) -> str:
        return f"{self.alias}: {self.name}"
