from django.db import models
from django.utils import timezone

from comparator.catalogue.models import Product
from comparator.core.models import Blob, delete_blob_with
from comparator.shops.models import MAX_URL_LENGTH, Shop


class FetchedPicture(models.Model):
    """Our copy of a shop's picture. The row appears when someone first looks at it."""

    source = models.CharField(max_length=MAX_URL_LENGTH)
    blob = models.OneToOneField(Blob, models.SET_NULL, null=True, related_name="+")
    due_at = models.DateTimeField(null=True, default=timezone.now, db_index=True)  # null when done
    attempts = models.PositiveSmallIntegerField(default=0)
    failed_at = models.DateTimeField(null=True)
    failure = models.CharField(max_length=300, blank=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.source


class Thumbnail(FetchedPicture):
    product = models.OneToOneField(Product, models.CASCADE, primary_key=True, related_name="+")


class ShopLogo(FetchedPicture):
    shop = models.OneToOneField(Shop, models.CASCADE, primary_key=True, related_name="+")


delete_blob_with(ShopLogo, "blob")
