from datetime import timedelta

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from comparator.core.money import AmountField, validate_currency

MAX_URL_LENGTH = 2000
FRESH_FOR_VISITS = 3


class Shop(models.Model):
    name = models.CharField(max_length=200)
    url = models.CharField(
        "address",
        max_length=MAX_URL_LENGTH,
        blank=True,
        help_text="Empty for a shop that is known only from feeds.",
    )
    is_active = models.BooleanField("visit on schedule", default=True)
    followed_pages_only = models.BooleanField(
        default=False, help_text="Read only the pages that you added, and follow no links."
    )
    depth = models.PositiveSmallIntegerField(
        default=5, validators=[MaxValueValidator(100)], help_text="0 is the start page alone."
    )
    max_pages = models.PositiveIntegerField(
        "page limit",
        default=10_000,
        validators=[MinValueValidator(1), MaxValueValidator(10_000_000)],
    )
    delay = models.FloatField(
        default=1.0,
        validators=[MinValueValidator(0), MaxValueValidator(3600)],
        help_text="Seconds between requests.",
    )
    visit_interval = models.DurationField(
        default=timedelta(days=1),
        validators=[
            MinValueValidator(timedelta(minutes=1)),
            MaxValueValidator(timedelta(days=365)),
        ],
    )
    allow_private = models.BooleanField(
        "allow a private address",
        default=False,
        help_text="For a shop on this machine or your own network.",
    )
    render_javascript = models.BooleanField("render JavaScript", default=False)
    feed_url = models.CharField("feed address", max_length=MAX_URL_LENGTH, blank=True)

    currency = models.CharField(
        max_length=3,
        blank=True,
        validators=[validate_currency],
        help_text="For prices that name none, and for the shipping rule.",
    )
    shipping_flat = AmountField(
        "flat shipping rate", null=True, blank=True, help_text="Empty means unknown."
    )
    free_shipping_from = AmountField(
        null=True, blank=True, help_text="Orders of at least this amount ship free."
    )
    tax_rate = models.DecimalField(
        max_digits=5,
        decimal_places=2,
        default=0,
        validators=[MinValueValidator(0), MaxValueValidator(100)],
        help_text="Percent to add, only for a shop that shows net prices.",
    )
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        ordering = ["name", "pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["url"], condition=~models.Q(url=""), name="one_shop_per_address"
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def fresh_for(self) -> timedelta:
        return self.visit_interval * FRESH_FOR_VISITS
