import hashlib
from collections.abc import Collection
from functools import cached_property
from typing import Self

from django.db import models

from comparator.catalogue.models import Offer
from comparator.core.money import AmountField
from comparator.shops.models import MAX_URL_LENGTH, Shop
from comparator.visits.models.visits import Visit
from crawling.addresses import address_key


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=16).hexdigest()


def key_of(url: str) -> str:
    return digest(address_key(url))


class Address(models.Model):
    """A page of a shop: its place in the latest visit's frontier, and what it held last time."""

    class State(models.TextChoices):
        QUEUED = "queued"
        DONE = "done"
        SKIPPED = "skipped"
        FAILED = "failed"
        SET_ASIDE = "set aside"  # it crashed the extractor

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="addresses", db_index=False)
    key = models.CharField(max_length=32)
    url = models.CharField("address", max_length=MAX_URL_LENGTH)
    is_followed = models.BooleanField("added by an admin", default=False)

    visit = models.ForeignKey(
        Visit, models.SET_NULL, null=True, related_name="addresses", db_index=False
    )
    state = models.CharField(max_length=10, choices=State, default=State.DONE)
    note = models.CharField(max_length=500, blank=True)  # why it was skipped, or how it failed
    role = models.PositiveSmallIntegerField(default=0)  # crawling.links.Role
    depth = models.PositiveSmallIntegerField(default=0)
    attempts = models.PositiveSmallIntegerField(default=0)
    pattern = models.CharField(max_length=200, blank=True)
    source_pattern = models.CharField(max_length=200, blank=True)  # of the page that linked here

    kind = models.CharField(max_length=10, blank=True)  # extraction.values.PageKind
    read_at = models.DateTimeField(null=True)
    etag = models.CharField(max_length=200, blank=True)
    last_modified = models.CharField(max_length=200, blank=True)
    content_key = models.CharField(max_length=32, blank=True)  # equal for pages that say the same
    slug_key = models.CharField(max_length=32, blank=True)  # of a product's last path segment
    alias_of = models.ForeignKey("self", models.SET_NULL, null=True, related_name="aliases")

    offer = models.OneToOneField(Offer, models.SET_NULL, null=True, related_name="page")
    misses = models.PositiveSmallIntegerField(default=0)  # complete visits without the offer
    reviews_of = models.ForeignKey(Offer, models.CASCADE, null=True, related_name="+")

    # Of the listings that show this product, the one with the deepest category.
    listed_on = models.ForeignKey("self", models.SET_NULL, null=True, related_name="listed")
    listed_category = models.JSONField(default=list)
    listed_name = models.CharField(max_length=500, blank=True)
    listed_price = AmountField(null=True)

    class Meta:
        verbose_name_plural = "addresses"
        constraints = [models.UniqueConstraint(fields=["shop", "key"], name="one_row_per_address")]
        indexes = [
            models.Index(fields=["visit", "state", "attempts", "role", "depth", "id"]),
            models.Index(fields=["shop", "content_key"]),
            models.Index(fields=["shop", "slug_key"]),
        ]

    def __str__(self) -> str:
        return self.url

    @classmethod
    def of(cls, shop: Shop, url: str) -> Self:
        key = key_of(url)
        known = cls.with_keys(shop, [key]).get(key)
        return known or cls.objects.get_or_create(shop=shop, key=key, defaults={"url": url})[0]

    @classmethod
    def with_keys(cls, shop: Shop, keys: Collection[str]) -> dict[str, Self]:
        found = cls.objects.filter(shop=shop, key__in=keys)
        return {row.key: row for row in found}

    def change(self, **fields: object) -> None:
        """Write just these fields, since other steps may hold an older copy of the row."""
        self.stage(**fields)
        if self._staged:
            self.save(update_fields=self._staged)
            self._staged.clear()

    def stage(self, **fields: object) -> None:
        """Set these fields, to be written along with the next change."""
        for name, value in fields.items():
            setattr(self, name, value)
        self._staged.update(fields)

    @cached_property
    def _staged(self) -> set[str]:
        return set()

    def discard_staged(self) -> None:
        self._staged.clear()
