from datetime import date
from decimal import Decimal

from django.db import models
from django.db.models import Q
from django.utils import timezone

from comparator.catalogue.models.categories import ShopCategory
from comparator.catalogue.models.products import Product
from comparator.core.money import AmountField
from comparator.shops.models import MAX_URL_LENGTH, Shop, ShopPage
from extraction.values import Availability, Condition


def with_size(name: str, size: str) -> str:
    return f"{name} {size}" if size else name


class OfferQuerySet(models.QuerySet["Offer"]):
    def current(self) -> "OfferQuerySet":
        return self.filter(retired_at=None)

    def shown(self) -> "OfferQuerySet":
        """The current ones, but for those of hidden products."""
        return self.current().exclude(product__is_hidden=True)


class Offer(models.Model):
    """One shop's listing of one variant. Amounts are as the shop shows them, in `currency`."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="offers", db_index=False)
    key = models.CharField(max_length=MAX_URL_LENGTH)  # the page's address, or the feed's id
    url = models.CharField("address", max_length=MAX_URL_LENGTH, blank=True, db_index=True)
    paid_url = models.CharField("paid link", max_length=MAX_URL_LENGTH, blank=True)
    page = models.ForeignKey(  # None for one that only a feed has shown
        ShopPage, models.SET_NULL, null=True, editable=False, related_name="offers"
    )
    product = models.ForeignKey(Product, models.PROTECT, null=True, related_name="offers")
    is_pinned = models.BooleanField("placed by an admin", default=False)  # in its product
    match_confidence = models.FloatField(default=1)  # that it belongs there
    shop_category = models.ForeignKey(
        ShopCategory, models.SET_NULL, null=True, blank=True, related_name="offers"
    )

    name = models.CharField(max_length=500)
    brand = models.CharField(max_length=200, blank=True)
    sku = models.CharField("SKU", max_length=100, blank=True)
    gtin = models.CharField("GTIN", max_length=14, blank=True, db_index=True)
    mpn = models.CharField("MPN", max_length=100, blank=True)
    colour = models.CharField(max_length=100, blank=True)
    options = models.JSONField(default=dict, blank=True)  # the variant's, as {"Size": "5 lb"}
    variant_id = models.CharField(max_length=100, blank=True)  # the shop's own
    page_key = models.CharField(max_length=MAX_URL_LENGTH, blank=True)  # shared by its variants
    size = models.CharField(max_length=100, blank=True)  # stated outside the name
    # What the shop sold under this id before, as {"size", "price", "currency", "until"}.
    former_pack = models.JSONField(null=True, blank=True)
    condition = models.CharField(
        max_length=12, choices=[(c.value, c.value) for c in Condition], default=Condition.NEW.value
    )
    image_url = models.CharField(max_length=MAX_URL_LENGTH, blank=True)
    description = models.TextField(blank=True)
    category_path = models.CharField(max_length=500, blank=True)  # the shop's own, as "A > B"
    specs = models.JSONField(default=dict, blank=True)
    rating = models.FloatField(null=True, blank=True)
    review_count = models.PositiveIntegerField(null=True, blank=True)

    price = AmountField(null=True, blank=True)  # the last accepted one, never a held one
    currency = models.CharField(max_length=3, blank=True)
    old_price = AmountField(null=True, blank=True)
    cost = AmountField(null=True, blank=True, editable=False)  # to the shop; for staff's eyes only
    price_is_from = models.BooleanField(default=False)
    printed_unit_price = AmountField(null=True, blank=True)  # for one `printed_unit`
    printed_unit = models.CharField(max_length=5, blank=True)  # "kg", "l" or "piece"
    shipping = AmountField(null=True, blank=True)  # the rate for an order below the threshold
    free_shipping_from = AmountField(null=True, blank=True)
    is_undeliverable = models.BooleanField(default=False, db_default=False)  # to the site's country
    availability = models.CharField(
        max_length=12, blank=True, choices=[(a.value, a.value) for a in Availability]
    )
    is_held = models.BooleanField(default=False)  # a newer price than `price` is in doubt
    # The lowest price in other shops, while `price` is held for being a small fraction of it.
    rival_price = AmountField(null=True, blank=True)
    is_price_confirmed = models.BooleanField(default=False)  # by an admin or a second origin
    is_price_taught = models.BooleanField(default=False)  # read by the shop's present lesson
    is_missing = models.BooleanField(default=False)  # its page no longer shows the product
    lacks_price = models.BooleanField(default=False)  # its page gave no usable one last time
    sources = models.JSONField(
        default=dict, blank=True
    )  # field: {origin, source, text, confidence}
    # An admin's word on a reading, as {"1.99 EUR": "199 EUR"}; null for one that was struck.
    rulings = models.JSONField(default=dict, blank=True)

    first_seen_at = models.DateTimeField(default=timezone.now)
    last_seen_at = models.DateTimeField(default=timezone.now)
    price_checked_at = models.DateTimeField(null=True, blank=True)
    stock_checked_at = models.DateTimeField(null=True, blank=True)
    retired_at = models.DateTimeField(null=True, blank=True)
    is_retired_by_admin = models.BooleanField(default=False)  # so no reading brings it back

    objects = OfferQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop", "key"], name="one_offer_per_key")]
        indexes = [
            models.Index(fields=["currency", "retired_at"]),
            models.Index(fields=["page_key"], name="variants_of_page"),
            # Searching the names reads this, which is a thirtieth of the table.
            models.Index(fields=["id", "retired_at", "name"], name="offer_names"),
            # The rare states; the usual ones are soon found without an index. The id comes first,
            # or SQLite would prefer these to the index of a product or a shop.
            models.Index(
                fields=["id", "condition"],
                condition=Q(condition="used") | Q(condition="refurbished"),
                name="second_hand_offers",
            ),
            models.Index(
                fields=["id", "availability"],
                condition=Q(availability="out_of_stock") | Q(availability="preorder"),
                name="offers_not_in_stock",
            ),
            models.Index(
                fields=["id"],
                condition=Q(is_held=True) | Q(rival_price__isnull=False),
                name="held_offers",
            ),
            models.Index(
                fields=["id"], condition=Q(rival_price__isnull=False), name="outlying_offers"
            ),
            models.Index(fields=["id"], condition=Q(paid_url__gt=""), name="paid_offers"),
            models.Index(fields=["id"], condition=Q(price=None), name="unpriced_offers"),
            models.Index(
                fields=["id"], condition=Q(retired_at__isnull=False), name="retired_offers"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_price_in_doubt(self) -> bool:
        return self.is_held or self.rival_price is not None

    @property
    def sized_name(self) -> str:
        """The name, followed by a size that the shop states elsewhere."""
        return with_size(self.name, self.size)

    @property
    def larger_pack(self) -> dict[str, object] | None:
        """`former_pack` with its price and date as values."""
        if not (pack := self.former_pack):
            return None
        price = Decimal(pack["price"]) if pack["price"] else None
        return {**pack, "price": price, "until": date.fromisoformat(pack["until"])}

    @property
    def variant(self) -> str:
        """The option values, as "250g / Beans"."""
        # In the name's order, since PostgreSQL does not keep the order of a JSON object's keys.
        stored = " / ".join(self.options.values())
        named = self.name[len(self.name) - len(stored) :]
        return named if sorted(named) == sorted(stored) else stored


class PriceObservationQuerySet(models.QuerySet["PriceObservation"]):
    def held(self) -> "PriceObservationQuerySet":
        return self.filter(status=PriceObservation.Status.HELD)

    def counted(self) -> "PriceObservationQuerySet":
        """The only observations that a low, a chart or an alert may use."""
        return self.filter(status=PriceObservation.Status.ACCEPTED)


class PriceObservation(models.Model):
    """An offer's price and stock from `observed_at` until the next one. No change, no row."""

    class Status(models.TextChoices):
        ACCEPTED = "accepted"
        HELD = "held"
        STRUCK = "struck"
        DOUBTED = "doubted"  # accepted at first, but contradicted by other shops or by a lesson

    class ShopAnswer(models.TextChoices):
        """The admin's answer about prices that jumped together. Empty for a price held alone."""

        AWAITED = "awaited"
        RIGHT = "right"
        WRONG = "wrong"

    offer = models.ForeignKey(Offer, models.CASCADE, related_name="observations", db_index=False)
    observed_at = models.DateTimeField()
    price = AmountField()
    currency = models.CharField(max_length=3)
    is_sold_out = models.BooleanField(default=False)
    status = models.CharField(max_length=8, choices=Status, default=Status.ACCEPTED)
    doubt = models.JSONField(null=True, blank=True)  # for a held price: reason, evidence, rivals
    shop_answer = models.CharField(max_length=7, choices=ShopAnswer, blank=True)

    objects = PriceObservationQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["offer", "observed_at"]),
            models.Index(fields=["observed_at"], condition=Q(status="held"), name="held_prices"),
        ]

    def __str__(self) -> str:
        return f"{self.price} {self.currency} on {self.observed_at:%Y-%m-%d}"


class Review(models.Model):
    offer = models.ForeignKey(Offer, models.CASCADE, related_name="reviews", db_index=False)
    fingerprint = models.CharField(max_length=32)  # of the text; equal for copies in other shops
    text = models.TextField()
    rating = models.FloatField(null=True)  # out of 5
    date = models.DateField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["offer", "fingerprint"], name="one_review")]

    def __str__(self) -> str:
        return self.text[:80]


class ProblemReport(models.Model):
    """A shopper's word that a price or a match is wrong."""

    class Kind(models.TextChoices):
        PRICE = "price", "Wrong price"
        MATCH = "match", "Not the same product"

    offer = models.ForeignKey(Offer, models.CASCADE, related_name="problem_reports")
    kind = models.CharField(max_length=8, choices=Kind)
    message = models.CharField(max_length=1000, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    resolved_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name_plural = "needs attention"  # the admin's page, shared with held prices

    def __str__(self) -> str:
        return self.get_kind_display()
