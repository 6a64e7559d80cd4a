from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.http import urlencode
from django.utils.translation import gettext_lazy as _

from comparator.catalogue.models import Offer, Product
from comparator.core.languages import colour_name
from comparator.core.money import AmountField


class SignUpPolicy(models.Model):
    """At most one row. Without it, sign-up is open."""

    is_open = models.BooleanField("anyone may create an account", default=True)

    class Meta:
        verbose_name = verbose_name_plural = "sign-up"

    def __str__(self) -> str:
        return "Sign-up is open" if self.is_open else "Sign-up is closed"


class ConfirmedAddress(models.Model):
    """The address that a user proved to be theirs. It counts only while it is still their email."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True)
    address = models.EmailField()

    def __str__(self) -> str:
        return self.address


def validate_apprise_url(url: str) -> None:
    import apprise  # slow to import

    if not apprise.Apprise().add(url):
        raise ValidationError("Apprise does not understand this address.")


class Channel(models.Model):
    name = models.CharField(max_length=100, unique=True)
    url = models.CharField(
        "Apprise address",
        max_length=1000,
        validators=[validate_apprise_url],
        help_text="Such as ntfys://ntfy.example/prices. Shoppers never see it.",
    )
    is_shared = models.BooleanField(
        "any shopper may use it", default=False, help_text="Otherwise only staff may."
    )

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Watch(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="watches")
    product = models.ForeignKey(Product, models.CASCADE, related_name="watches")
    # The product that the user chose, while it is merged into that one.
    chosen = models.ForeignKey(
        Product, models.SET_NULL, null=True, editable=False, related_name="+"
    )
    colour = models.CharField(max_length=100, blank=True)  # in lower case; empty for any
    target_price = AmountField(_("target price"), null=True, blank=True)
    currency = models.CharField(max_length=3)  # of the target price
    drop_percent = models.PositiveSmallIntegerField(
        _("price drop, in percent"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(99)],
    )
    back_in_stock = models.BooleanField(_("tell me when it is back in stock"), default=False)
    channels = models.ManyToManyField(Channel, blank=True, verbose_name=_("also send to"))
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    # What was last seen, so that each event alerts once. See events.Memory.
    seen_summary_at = models.DateTimeField(null=True, editable=False)
    high_price = AmountField(null=True, editable=False)
    price_basis = models.CharField(max_length=20, blank=True, editable=False)
    is_target_met = models.BooleanField(default=False, editable=False)
    was_sold_out = models.BooleanField(default=False, editable=False)

    class Meta:
        verbose_name_plural = "watches"
        constraints = [
            models.UniqueConstraint(fields=["user", "product", "colour"], name="one_watch")
        ]

    def __str__(self) -> str:
        name = self.product.name
        return f"{name} ({colour_name(self.colour)})" if self.colour else name

    @property
    def colour_query(self) -> str:
        """What keeps the colour chosen, after a link to the product or the watch."""
        return f"?{urlencode({'colour': self.colour})}" if self.colour else ""


class Alert(models.Model):
    class Kind(models.TextChoices):
        TARGET = "target", _("Target price reached")
        DROP = "drop", _("Price drop")
        BACK_IN_STOCK = "back_in_stock", _("Back in stock")

    watch = models.ForeignKey(Watch, models.CASCADE, related_name="alerts")
    kind = models.CharField(max_length=15, choices=Kind)
    offer = models.ForeignKey(Offer, models.SET_NULL, null=True, related_name="+")
    price = AmountField()
    currency = models.CharField(max_length=3)
    includes_shipping = models.BooleanField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: {self.watch}"


class Delivery(models.Model):
    """One alert on its way to the user's email, or to one channel."""

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        SENDING = "sending", _("Handed over, not confirmed")
        SENT = "sent", _("Sent")
        FAILED = "failed", _("Failed")
        WITHDRAWN = "withdrawn", _("Not sent: the offer changed first")

    alert = models.ForeignKey(Alert, models.CASCADE, related_name="deliveries")
    channel = models.ForeignKey(Channel, models.CASCADE, null=True, blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(default=timezone.now)
    error = models.CharField(max_length=500, blank=True)

    class Meta:
        verbose_name_plural = "deliveries"
        indexes = [models.Index(fields=["state", "due_at"])]

    def __str__(self) -> str:
        return f"{self.alert} to {self.channel or 'email'}"
