from datetime import timedelta

from django.db import models
from django.utils import timezone

from comparator.catalogue.models import Offer
from comparator.core.models import Blob, delete_blob_with
from comparator.core.money import validate_currency
from comparator.imports.jobs import CLAIM_LASTS, Job
from comparator.shops.models import MAX_URL_LENGTH, Shop
from crawling.passwords import hide_passwords


class FileImport(Job):
    """An upload, or an address to download, and what came of it."""

    class Kind(models.TextChoices):
        OFFERS = "offers", "Offers: a merchant feed, a shop's export or a price list"
        SHOPS = "shops", "Shops to register"
        PRODUCTS = "products", "Products to track"

    class Stage(models.TextChoices):
        """What the worker is to do, or has done."""

        PREVIEW = "preview"
        IMPORT = "import"
        UNDO = "undo"

    stage = models.CharField(max_length=7, choices=Stage, default=Stage.IMPORT)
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
        verbose_name="which shop is it?",
        help_text="For offers. Leave empty to go by the file's shop column or its links.",
    )
    shop_name = models.CharField("or a new shop's name", max_length=200, blank=True)
    is_complete = models.BooleanField(
        "the list is the shop's whole range",
        default=False,
        help_text="The shop's offers that it does not list are removed.",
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
    corrections = models.JSONField(default=dict, blank=True)  # as `sources.Corrections`
    preview = models.JSONField(null=True, blank=True)  # as `previews.describe` gives it
    progress = models.CharField(max_length=100, blank=True)
    problems = models.JSONField(default=list, blank=True)
    warnings = models.JSONField(default=list, blank=True)
    imported_at = models.DateTimeField(null=True, blank=True)  # its offers count as read then

    class Meta:
        verbose_name = "import"
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.file_name or self.shown_url

    @property
    def shown_url(self) -> str:
        return hide_passwords(self.url)

    @property
    def awaits_answer(self) -> bool:
        return self.stage == self.Stage.PREVIEW and self.is_finished and self.preview is not None

    @property
    def can_be_undone(self) -> bool:
        return self.stage == self.Stage.IMPORT and self.is_finished and self.steps.exists()

    def ask_again(self, stage: str, is_claimed: bool = False, **fields: object) -> bool:
        """Queue a finished job for another stage. False if someone else has just done so."""
        status = self.Status.RUNNING if is_claimed else self.Status.WAITING
        until = timezone.now() + (CLAIM_LASTS if is_claimed else timedelta())
        fields |= {"stage": stage, "status": status, "claimed_until": until, "attempts": 0}
        as_read = FileImport.objects.filter(pk=self.pk, stage=self.stage, claimed_until=None)
        is_ours = bool(as_read.update(**fields))
        self.refresh_from_db()
        return is_ours

    def report_progress(self, progress: str) -> None:
        self.renew()
        self.update(progress=progress)

    def finish(self, summary: str, failed: bool = False, **results: object) -> None:
        super().finish(summary, failed, progress="", **results)
        if not self.awaits_answer:
            Blob.objects.filter(pk=self.upload_id or 0).delete()


delete_blob_with(FileImport, "upload")


class ImportStep(models.Model):
    """What one transaction of an import did to one shop, so that it can be undone."""

    job = models.ForeignKey(FileImport, models.CASCADE, related_name="steps")
    shop = models.ForeignKey(Shop, models.CASCADE, related_name="+")
    changes = models.JSONField()  # as `undoing.Journal` writes them

    def __str__(self) -> str:
        return f"{self.job}: {self.shop}"


class FeedSource(models.Model):
    """An admin's corrections for the files of one feed address, shop or file name."""

    key = models.CharField(max_length=64, unique=True)
    shop = models.ForeignKey(Shop, models.CASCADE, null=True, related_name="+")
    corrections = models.JSONField(default=dict)
    is_complete = models.BooleanField(default=False)  # for an address that is read regularly

    def __str__(self) -> str:
        return self.key


class FeedRow(models.Model):
    """The feed row that an offer was last read from. It holds while nothing else is read."""

    offer = models.OneToOneField(Offer, models.CASCADE, primary_key=True, related_name="feed_row")
    fingerprint = models.BigIntegerField()
    seen_at = models.DateTimeField()  # the offer's `last_seen_at` at the time

    def __str__(self) -> str:
        return str(self.offer)
