from django.db import models
from django.db.models import Q
from django.utils import timezone

from comparator.catalogue.models.categories import Category
from comparator.core.models import Blob, delete_blob_with, markdown_field
from comparator.core.money import AmountField, UnitPrice
from comparator.core.slugs import readable_path
from comparator.shops.models import MAX_URL_LENGTH, Shop


class ProductQuerySet(models.QuerySet["Product"]):
    def visible(self) -> "ProductQuerySet":
        """Those that shoppers may open. A merged one goes by the product that it became."""
        return self.filter(Q(merged_into=None, is_hidden=False) | Q(merged_into__is_hidden=False))


class Product(models.Model):
    """What offers in several shops share. A merged product stays, so that its address redirects."""

    class Placement(models.TextChoices):
        SHOPS = "shops", "its shops' categories"
        TITLE = "title", "its title"
        ADMIN = "admin", "an admin"

    name = models.CharField(max_length=500)
    is_named = models.BooleanField("named by an admin", default=False)
    brand = models.CharField(max_length=200, blank=True)
    gtin = models.CharField("GTIN", max_length=14, blank=True, db_index=True)
    model_code = models.CharField(max_length=100, blank=True)
    image_url = models.CharField(max_length=MAX_URL_LENGTH, blank=True)
    picture = models.ForeignKey(  # an admin's, which outranks the shops'
        Blob, models.DO_NOTHING, null=True, editable=False, related_name="+"
    )
    description = markdown_field(10_000, "Shown on the product's page.", blank=True)
    is_hidden = models.BooleanField(
        "hidden", default=False, help_text="Shoppers find it nowhere. Its prices are still read."
    )
    category = models.ForeignKey(
        Category, models.SET_NULL, null=True, blank=True, related_name="products"
    )
    placed_by = models.CharField(max_length=5, choices=Placement, blank=True)
    is_tracked = models.BooleanField("defined by an admin", default=False)
    merged_into = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="merged"
    )
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    # The lowest id among the products that differ from it only in size; null if none does.
    family = models.PositiveBigIntegerField(null=True, blank=True, editable=False, db_index=True)
    size = models.CharField(max_length=100, blank=True, editable=False)  # as "250g / Beans"

    objects = ProductQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return readable_path("products", self.pk, self.name)

    @property
    def final(self) -> "Product":
        """Itself, or the product that it was merged into."""
        return self.merged_into or self


delete_blob_with(Product, "picture")


class ProductQuery(models.Model):
    """A name, GTIN or model code by which an admin defined a product."""

    product = models.ForeignKey(Product, models.CASCADE, related_name="queries")
    text = models.CharField(max_length=500, unique=True)

    def __str__(self) -> str:
        return self.text


class ProductAttribute(models.Model):
    """One line of the specifications that a product's shops give, merged."""

    product = models.ForeignKey(Product, models.CASCADE, related_name="attributes")
    name = models.CharField(max_length=100)
    value = models.CharField(max_length=300)

    class Meta:
        indexes = [models.Index(fields=["name", "value", "product"])]

    def __str__(self) -> str:
        return f"{self.name}: {self.value}"


class FamilyKey(models.Model):
    """A hash of what one of a product's offers shares with its other sizes."""

    product = models.ForeignKey(Product, models.CASCADE, related_name="family_keys")
    key = models.BigIntegerField(db_index=True)

    def __str__(self) -> str:
        return str(self.key)


class ProductSummary(models.Model):
    """A product's ranking as one flat row, kept current on write. Amounts are in `currency`.

    Each product with a current offer has one. Without a buyable offer, its prices are null.
    """

    product = models.OneToOneField(
        Product, models.CASCADE, primary_key=True, related_name="summary"
    )
    name = models.CharField(max_length=500)
    brand = models.CharField(max_length=200, blank=True)
    category = models.ForeignKey(Category, models.SET_NULL, null=True, related_name="summaries")
    family = models.PositiveBigIntegerField(null=True)
    has_image = models.BooleanField(default=False)
    offer_count = models.PositiveIntegerField(default=0)
    shop_count = models.PositiveIntegerField(default=0)  # shops with a buyable offer
    rating = models.FloatField(null=True)
    review_count = models.PositiveIntegerField(default=0)

    currency = models.CharField(max_length=3)
    best_offer = models.ForeignKey("Offer", models.SET_NULL, null=True, related_name="+")
    best_shop = models.ForeignKey(Shop, models.SET_NULL, null=True, related_name="+")
    price = AmountField(null=True)
    price_is_from = models.BooleanField(default=False)
    total = AmountField(null=True)  # what the ranking went by; see includes_shipping
    includes_shipping = models.BooleanField(default=False)
    unit_price = AmountField(null=True)  # the lowest of any ranked offer, before shipping
    unit = models.CharField(max_length=5, blank=True)  # "kg", "l" or "piece"
    in_stock = models.BooleanField(default=False)  # the winning offer
    has_stock = models.BooleanField(default=False)  # any ranked offer
    runner_up_shop = models.ForeignKey(Shop, models.SET_NULL, null=True, related_name="+")
    runner_up_total = AmountField(null=True)
    is_sure = models.BooleanField(default=True)  # the winner is the runner-up's product
    saving_share = models.FloatField(default=0)  # against the dearest shop that surely sells it
    highest_total = AmountField(null=True)
    previous_price = AmountField(null=True)  # what we saw the winning offer cost before it fell
    drop_share = models.FloatField(default=0)
    rates_date = models.DateField(null=True)  # null when nothing was converted

    valid_until = models.DateTimeField(null=True, db_index=True)  # when time alone outdates it
    updated_at = models.DateTimeField(db_index=True)

    class Meta:
        indexes = [
            models.Index(fields=["category", "total", "product"]),
            models.Index(fields=["-saving_share", "product"]),
            models.Index(fields=["-drop_share", "product"]),
            models.Index(fields=["-shop_count", "product"]),
            models.Index(fields=["total", "product"]),
            models.Index(fields=["-rating", "product"]),
            models.Index(fields=["category", "-shop_count", "product"]),
            models.Index(fields=["name", "product"]),
            models.Index(fields=["best_shop", "-saving_share"]),
            models.Index(
                fields=["family"], condition=Q(family__isnull=False), name="family_members"
            ),
            models.Index(
                fields=["unit", "unit_price", "product"],
                condition=Q(unit_price__isnull=False),
                name="unit_prices",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def best_value(self) -> UnitPrice | None:
        return None if self.unit_price is None else UnitPrice(self.unit_price, self.unit)
