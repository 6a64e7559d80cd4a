"""What visits keep beside a shop's page: its place in the queue, its alias and its listing."""

from django.db import models

from comparator.core.money import AmountField
from comparator.shops.models import ShopPage
from comparator.visits.models.visits import Visit
from extraction.values import Reading


class QueueEntry(models.Model):
    """A page's place in the queue of the latest visit that had it."""

    class State(models.TextChoices):
        QUEUED = "queued"
        DONE = "done"
        SKIPPED = "skipped"
        FAILED = "failed"
        SET_ASIDE = "set aside"  # it crashed the extractor

    page = models.OneToOneField(ShopPage, models.CASCADE, primary_key=True, related_name="entry")
    visit = models.ForeignKey(
        Visit, models.SET_NULL, null=True, related_name="queue", db_index=False
    )
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    note = models.CharField(max_length=500, blank=True)  # why it was skipped, or how it failed
    role = models.PositiveSmallIntegerField(default=0)  # crawling.links.Role
    depth = models.PositiveSmallIntegerField(default=0)
    attempts = models.PositiveSmallIntegerField(default=0)
    pattern = models.CharField(max_length=200, blank=True)
    source_pattern = models.CharField(max_length=200, blank=True)  # of the page that linked here
    reviews_of = models.ForeignKey(ShopPage, models.SET_NULL, null=True, related_name="+")

    class Meta:
        indexes = [models.Index(fields=["visit", "state", "attempts", "role", "depth", "page"])]

    def __str__(self) -> str:
        return str(self.page)


class Alias(models.Model):
    """Another URL of a product's page."""

    page = models.OneToOneField(ShopPage, models.CASCADE, primary_key=True, related_name="alias")
    target = models.ForeignKey(ShopPage, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"{self.page} = {self.target}"


class ListedProduct(models.Model):
    """What listings last said of a product's page."""

    page = models.OneToOneField(ShopPage, models.CASCADE, primary_key=True, related_name="listed")
    # Of the listings that show it, the one with the deepest category.
    listing = models.ForeignKey(ShopPage, models.SET_NULL, null=True, related_name="shown")
    category = models.JSONField(default=list)
    name = models.CharField(max_length=500, blank=True)
    price = AmountField(null=True)
    currency = models.CharField(max_length=3, blank=True)

    def __str__(self) -> str:
        return self.name

    @property
    def reading(self) -> Reading:
        return Reading(name=self.name or None, price=self.price, currency=self.currency or None)
