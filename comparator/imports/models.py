from django.db import models

from comparator.core.models import Blob, delete_blob_with
from comparator.core.money import validate_currency
from comparator.imports.jobs import Job
from comparator.shops.models import MAX_URL_LENGTH, Shop


class FileImport(Job):
    """An upload, or an address to download, and what came of it."""

    class Kind(models.TextChoices):
        OFFERS = "offers", "Offers: a merchant feed, a shop's export or a price list"
        SHOPS = "shops", "Shops to register"
        PRODUCTS = "products", "Products to track"

    kind = models.CharField("the file holds", max_length=8, choices=Kind, default=Kind.OFFERS)
    file_name = models.CharField(max_length=255, blank=True)
    upload = models.OneToOneField(Blob, models.SET_NULL, null=True, blank=True, related_name="+")
    url = models.CharField("or feed address", max_length=MAX_URL_LENGTH, blank=True)
    repeat = models.BooleanField(
        "read this address regularly",
        default=False,
        help_text="It becomes the shop's feed address, read at the shop's visit interval.",
    )
    shop = models.ForeignKey(
        Shop,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="imports",
        help_text="For offers. Leave empty to go by the file's shop column or its links.",
    )
    currency = models.CharField(
        max_length=3,
        blank=True,
        validators=[validate_currency],
        help_text="For prices that name none, such as EUR.",
    )
    allow_private = models.BooleanField(
        "allow private addresses",
        default=False,
        help_text="For a feed or shops on this machine or your own network.",
    )
    problems = models.JSONField(default=list, blank=True)

    class Meta:
        verbose_name = "import"
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.file_name or self.url

    def finish(self, summary: str, failed: bool = False, **results: object) -> None:
        super().finish(summary, failed, **results)
        Blob.objects.filter(pk=self.upload_id or 0).delete()


delete_blob_with(FileImport, "upload")
