"""Rows derived from the catalogue, so that no page has to aggregate over offers."""

from django.db import models

from comparator.catalogue.models import Product

# Tallies name categories and shops by bare id, and this one stands for all of them.
ALL = 0


class SearchEntry(models.Model):
    """A product's search terms, each between spaces. A migration adds the full-text index."""

    product = models.OneToOneField(
        Product, models.CASCADE, primary_key=True, related_name="search_entry"
    )
    terms = models.TextField()
    headline = models.TextField()  # the terms that say what it is, not what it goes with

    def __str__(self) -> str:
        return self.headline


class SearchWord(models.Model):
    """Every word that was ever indexed, for completing and correcting what shoppers type."""

    word = models.CharField(max_length=40, primary_key=True)
    # Only these are offered as corrections. Most words of a large catalogue are model codes.
    is_alphabetic = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(
                fields=["word"], condition=models.Q(is_alphabetic=True), name="alphabetic_words"
            )
        ]

    def __str__(self) -> str:
        return self.word


class SearchState(models.Model):
    """One row: how far the search entries have been rewritten for the present terms."""

    scheme = models.CharField(max_length=20)  # the terms' version and language
    indexed_through = models.BigIntegerField(default=0)  # a product id
    is_complete = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.scheme


class ReviewJudges(models.Model):
    """What was last learned from the site's own reviews. A new row replaces the old one."""

    reviews = models.BigIntegerField()  # how many had stars at the time
    english = models.JSONField()
    others = models.JSONField()

    class Meta:
        verbose_name_plural = "review judges"

    def __str__(self) -> str:
        return f"Learned from {self.reviews} reviews"


class Change(models.Model):
    """Products whose summaries changed. Writers only append, so they never wait for each other."""

    product_ids = models.JSONField()
    is_tallied = models.BooleanField(default=False, db_index=True)

    def __str__(self) -> str:
        return f"{len(self.product_ids)} products"


class Contribution(models.Model):
    """What a product last added to the tallies, kept so that it can be taken off again."""

    product_id = models.BigIntegerField(primary_key=True)
    category_ids = models.TextField()  # its category and those above it, each between spaces
    band = models.SmallIntegerField(null=True)
    shops = models.JSONField()  # rows of a shop's id and then its ShopTally.COUNTS

    def __str__(self) -> str:
        return f"Product {self.product_id}"


class ShopTally(models.Model):
    """How a shop fares in a category and its descendants. Shares are sums, in millionths."""

    COUNTS = ("products", "compared", "wins", "premium", "lead")

    category_id = models.BigIntegerField()
    shop_id = models.BigIntegerField()
    products = models.IntegerField(default=0)
    compared = models.IntegerField(default=0)
    wins = models.IntegerField(default=0)
    premium = models.BigIntegerField(default=0)
    lead = models.BigIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["category_id", "shop_id"], name="one_shop_tally")
        ]
        indexes = [
            models.Index(fields=["shop_id", "category_id"]),
            models.Index(fields=["category_id", "-wins"]),
        ]

    def __str__(self) -> str:
        return f"Shop {self.shop_id} in category {self.category_id}"


class BandTally(models.Model):
    """How many products of a category and its descendants have their best price in one band."""

    COUNTS = ("products",)

    category_id = models.BigIntegerField()
    band = models.SmallIntegerField()
    products = models.IntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["category_id", "band"], name="one_band_tally")
        ]

    def __str__(self) -> str:
        return f"Band {self.band} in category {self.category_id}"
