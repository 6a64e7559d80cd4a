from django.db import models

from comparator.shops.models import Shop


class Category(models.Model):
    """A node of the site's one tree."""

    name = models.CharField(max_length=200)
    parent = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="children"
    )
    is_edited = models.BooleanField("edited by an admin", default=False, editable=False)

    class Meta:
        ordering = ["name", "pk"]
        verbose_name_plural = "categories"

    def __str__(self) -> str:
        return self.name


class ShopCategory(models.Model):
    """Where one of a shop's own categories belongs in the site's tree."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="categories")
    path = models.CharField(max_length=500)
    category = models.ForeignKey(Category, models.CASCADE, related_name="shop_categories")
    is_pinned = models.BooleanField("set by an admin", default=False)

    class Meta:
        verbose_name_plural = "shop categories"
        constraints = [models.UniqueConstraint(fields=["shop", "path"], name="one_shop_category")]

    def __str__(self) -> str:
        return self.path
