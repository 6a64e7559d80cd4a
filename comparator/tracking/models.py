from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from comparator.catalogue.models import Product
from comparator.imports.jobs import Job
from comparator.shops.models import MAX_URL_LENGTH, Shop


class ShopSearch(models.Model):
    """The latest search for one defined product in one shop."""

    class Outcome(models.TextChoices):
        SEARCHING = "searching"
        FOUND = "found"
        NOT_FOUND = "not_found", "Not found"
        NO_FORM = "no_form", "No search form"
        FORBIDDEN = "forbidden", "Forbidden by robots.txt"
        FAILED = "failed"

    product = models.ForeignKey(Product, models.CASCADE, related_name="searches", db_index=False)
    shop = models.ForeignKey(Shop, models.CASCADE, related_name="searches")
    outcome = models.CharField(max_length=10, choices=Outcome, default=Outcome.SEARCHING)
    note = models.TextField(blank=True)
    searched_at = models.DateTimeField("searched", default=timezone.now)
    due_at = models.DateTimeField("next search", default=timezone.now)

    class Meta:
        verbose_name = "product search"
        verbose_name_plural = "product searches"
        ordering = ["-searched_at"]
        constraints = [models.UniqueConstraint(fields=["product", "shop"], name="one_search")]

    def __str__(self) -> str:
        return f"{self.product} in {self.shop}"


class Discovery(Job):
    """A focused crawl for shops, from a page that lists some."""

    url = models.CharField(
        "directory page",
        max_length=MAX_URL_LENGTH,
        help_text="A page that links to shops. Nothing is registered until you say so.",
    )
    max_pages = models.PositiveSmallIntegerField(
        "page limit", default=100, validators=[MinValueValidator(1), MaxValueValidator(1000)]
    )
    delay = models.FloatField(
        default=1.0,
        validators=[MinValueValidator(0), MaxValueValidator(60)],
        help_text="Seconds between requests to one site.",
    )
    allow_private = models.BooleanField(
        "allow a private address",
        default=False,
        help_text="For a directory, and shops on the same host, on your own network.",
    )

    class Meta:
        verbose_name = "shop discovery"
        verbose_name_plural = "shop discoveries"
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.url


class Suggestion(models.Model):
    discovery = models.ForeignKey(Discovery, models.CASCADE, related_name="suggestions")
    url = models.CharField("address", max_length=MAX_URL_LENGTH)
    title = models.CharField(max_length=200, blank=True)
    evidence = models.CharField("why", max_length=200)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.url
