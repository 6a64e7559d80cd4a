from django.db import models
from django.utils import timezone

from comparator.core.models import Blob, delete_blob_with
from comparator.shops.models import MAX_URL_LENGTH, Shop, ShopPage
from extraction.page import Page, parse_page


class Template(models.Model):
    """A group of a shop's pages that share their structure, and the wrapper learned from it."""

    class Kind(models.TextChoices):
        PRODUCT = "product"
        LISTING = "listing"
        REVIEWS = "reviews"
        OTHER = "other", "Unrecognised"

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="templates")
    key = models.CharField(max_length=40)  # by which the shop's reader knows it
    revision = models.PositiveIntegerField(default=0)  # counts an admin's changes
    kind = models.CharField(max_length=10, choices=Kind)
    fingerprint = models.JSONField()
    pages = models.PositiveIntegerField(default=0)  # read so far, over all visits
    learner = models.CharField(max_length=20, blank=True)  # empty: each page is read alone
    wrapper = models.JSONField(null=True, blank=True)
    expression = models.TextField("schema or expression", blank=True)
    trust = models.JSONField(default=dict, blank=True)  # how the wrapper's checks have gone
    agreement = models.FloatField(null=True, blank=True)
    scores = models.JSONField(default=dict, blank=True)  # learner: agreement on unseen samples
    sample_values = models.JSONField(default=list, blank=True)  # one {field: text} per sample
    learned_at = models.DateTimeField(null=True, blank=True)  # the last try, whatever came of it
    last_seen_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["kind", "-last_seen_at"]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} pages of {self.shop}"


class SamplePage(models.Model):
    """A saved page that a template is learned from, and that an admin can teach on."""

    template = models.ForeignKey(Template, models.CASCADE, related_name="samples")
    url = models.CharField("address", max_length=MAX_URL_LENGTH)
    blob = models.OneToOneField(Blob, models.DO_NOTHING, related_name="+")
    saved_at = models.DateTimeField(default=timezone.now)
    address = models.ForeignKey(ShopPage, models.SET_NULL, null=True, related_name="+")
    is_waiting = models.BooleanField(default=False)  # its offer is recorded after learning

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.url

    def page(self) -> Page:
        return parse_page(self.blob.read().decode(), self.url)


delete_blob_with(SamplePage, "blob")


class Lesson(models.Model):
    """A value or a record that an admin pointed at. It takes part in every later learning."""

    RECORD = "record"  # the field of a lesson on a listing or a review list

    template = models.ForeignKey(Template, models.CASCADE, related_name="lessons")
    field = models.CharField(max_length=20)
    text = models.CharField(max_length=200)
    data = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["template", "field"], name="one_lesson")]

    def __str__(self) -> str:
        return f"{self.field}: {self.text}"
