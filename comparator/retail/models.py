from decimal import Decimal
from typing import Self

from django.contrib.auth.models import User
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from comparator.catalogue.models import Offer
from comparator.core.money import AmountField
from comparator.shops.models import Shop


class RetailSettings(models.Model):
    """The rule for suggested prices, and who gets the digest. One row at most."""

    undercut_by = AmountField(
        default=Decimal("0.01"),
        help_text="How far below the cheapest rival to go, in the site's currency. 0 matches it.",
    )
    min_margin = models.DecimalField(
        "lowest margin",
        max_digits=5,
        decimal_places=2,
        default=Decimal(10),
        validators=[MinValueValidator(0), MaxValueValidator(99)],
        help_text="Percent of your price without tax. No suggestion goes below it.",
    )
    included_tax = models.DecimalField(
        "tax in your prices",
        max_digits=5,
        decimal_places=2,
        default=Decimal(0),
        validators=[MinValueValidator(0), MaxValueValidator(100)],
        help_text="Percent that your prices include and your costs do not, such as 19 for VAT.",
    )
    needs_confirmed_stock = models.BooleanField(
        "follow only rivals that say they have stock",
        default=False,
        help_text="Otherwise a rival that says nothing about its stock counts too.",
    )
    recipients = models.ManyToManyField(User, blank=True, related_name="+")

    class Meta:
        verbose_name = verbose_name_plural = "pricing rule and digest"
        constraints = [models.CheckConstraint(condition=models.Q(pk=1), name="one_retail_rule")]

    def __str__(self) -> str:
        return "Pricing rule and digest"

    @classmethod
    def load(cls) -> Self:
        """The saved settings, or else the defaults."""
        return cls.objects.first() or cls(pk=1)


class DigestState(models.Model):
    """One row. It is apart from the settings, so that saving those cannot set it back."""

    due_at = models.DateTimeField(default=timezone.now)
    has_failed = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Due at {self.due_at}"


class RivalState(models.TextChoices):
    CHEAPER = "undercuts", _("Undercuts you")
    NOT_CHEAPER = "not_cheaper", _("Not cheaper")
    SOLD_OUT = "sold_out", _("Sold out")


class KnownRivals(models.Model):
    """How the rivals of one's own offer stood at the last digest."""

    offer = models.OneToOneField(Offer, models.CASCADE, primary_key=True, related_name="+")
    states = models.JSONField()  # a RivalState by shop id

    def __str__(self) -> str:
        return f"Rivals of offer {self.offer_id}"


class RivalChange(models.Model):
    """A rival has newly undercut one's own offer, or has sold out."""

    offer = models.ForeignKey(Offer, models.CASCADE, related_name="+")
    rival = models.ForeignKey(Shop, models.CASCADE, related_name="+")
    state = models.CharField(max_length=11, choices=RivalState)
    price = AmountField(null=True)  # this and the rival's are what the two were ranked by
    rival_price = AmountField(null=True)
    currency = models.CharField(max_length=3)
    includes_shipping = models.BooleanField()
    noticed_at = models.DateTimeField(default=timezone.now, db_index=True)
    is_mailed = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Shop {self.rival_id} and offer {self.offer_id}"
