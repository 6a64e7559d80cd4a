import hashlib
from collections.abc import Iterable
from datetime import datetime, timedelta

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from comparator.core.money import AmountField, validate_currency
from comparator.shops.link_patterns import validate_link_pattern
from crawling.addresses import address_key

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
    logo_url = models.CharField(
        "logo address",
        max_length=MAX_URL_LENGTH,
        blank=True,
        help_text="If this is empty, the next visit looks for one on the shop's home page.",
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
    # Whether the site takes each of the shop's categories, as {"Drinks > Wine": false}.
    category_choices = models.JSONField(default=dict, blank=True, editable=False)
    takes_other_categories = models.BooleanField(default=True, editable=False)
    # Set while the worker has yet to retire the offers that a new scope leaves out.
    scope_changed_at = models.DateTimeField(null=True, blank=True, editable=False)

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
    link_pattern = models.CharField(
        max_length=500,
        blank=True,
        validators=[validate_link_pattern],
        help_text="Makes links to this shop earn: {url}?tag=mine, or "
        "https://network.example/click?to={url}. A feed's paid link goes first.",
    )
    is_own = models.BooleanField(
        "this is our own shop",
        default=False,
        help_text="For the position report and the daily digest. It is ranked like any other.",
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


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=16).hexdigest()


def key_of(url: str) -> str:
    """Equal for all spellings of one URL in a shop."""
    return digest(address_key(url))


class ShopPageQuerySet(models.QuerySet["ShopPage"]):
    def read_again(self) -> None:
        """Ask for these pages to be read in full, as soon as their shop is free."""
        self.update(is_requested=True)

    def at(self, shop: Shop, urls: Iterable[str]) -> dict[str, "ShopPage"]:
        """The shop's page at each URL, made if it is new. Only the lease's holder may call it."""
        keys = {url: key_of(url) for url in urls}
        stored = ShopPage.objects.filter(shop=shop, key__in=keys.values())
        pages = {page.key: page for page in stored}
        new = {key: url for url, key in keys.items() if key not in pages}
        made = ShopPage.objects.bulk_create(
            ShopPage(shop=shop, key=key, url=url) for key, url in new.items()
        )
        pages |= {page.key: page for page in made}
        return {url: pages[key] for url, key in keys.items()}


class ShopPage(models.Model):
    """A page of a shop, and what it was when it was last read. Its offers point to it."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="pages", db_index=False)
    key = models.CharField(max_length=32)
    url = models.CharField("address", max_length=MAX_URL_LENGTH)
    is_followed = models.BooleanField("added by an admin", default=False)
    is_requested = models.BooleanField(default=False)  # until a visit queues it

    kind = models.CharField(max_length=10, blank=True)  # extraction.values.PageKind
    read_at = models.DateTimeField(null=True)
    etag = models.CharField(max_length=200, blank=True)
    last_modified = models.CharField(max_length=200, blank=True)
    content_key = models.CharField(max_length=32, blank=True)  # equal for pages that say the same
    slug_key = models.CharField(max_length=32, blank=True)  # of a product's last path segment
    misses = models.PositiveSmallIntegerField(default=0)  # complete visits without its offers

    objects = ShopPageQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop", "key"], name="one_row_per_page")]
        indexes = [
            models.Index(fields=["shop", "content_key"]),
            models.Index(fields=["shop", "slug_key"]),
            models.Index(
                fields=["shop"], condition=models.Q(is_requested=True), name="requested_pages"
            ),
        ]

    def __str__(self) -> str:
        return self.url

    def was_read(self, since: datetime) -> bool:
        return self.read_at is not None and self.read_at >= since
