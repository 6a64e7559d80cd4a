from datetime import datetime

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.utils import timezone

from comparator.catalogue.models import Product
from comparator.imports.jobs import Job
from comparator.shops.models import MAX_URL_LENGTH, Shop


class ShopState(models.Model):
    """What the crawler keeps about a shop between batches. Only the lease's holder writes it."""

    shop = models.OneToOneField(Shop, models.CASCADE, primary_key=True, related_name="state")
    lease_holder = models.CharField(max_length=32, blank=True)
    lease_until = models.DateTimeField(default=timezone.now)
    next_request_at = models.FloatField(default=0)  # Unix seconds
    backoff = models.FloatField(default=0)
    next_visit_at = models.DateTimeField(default=timezone.now, db_index=True)
    next_check_at = models.DateTimeField(default=timezone.now, db_index=True)

    moved_to = models.CharField(max_length=MAX_URL_LENGTH, blank=True)  # an https or www origin
    robots_origin = models.CharField(max_length=MAX_URL_LENGTH, blank=True)
    robots_text = models.TextField(blank=True)
    robots_read_at = models.DateTimeField(null=True, blank=True)
    aliases = models.JSONField(default=dict, blank=True)  # crawling.aliases.AliasRules
    patterns = models.JSONField(default=dict, blank=True)  # crawling.yields.Yields
    needs_javascript = models.BooleanField(default=False)
    currency = models.CharField(max_length=3, blank=True)  # the setting that pages were read with

    home_link_count = models.PositiveIntegerField(null=True, blank=True)
    home_meta_tags = models.JSONField(default=dict, blank=True)  # name: content
    home_keywords = models.JSONField(default=list, blank=True)

    def __str__(self) -> str:
        return str(self.shop)


class WatchedProduct(models.Model):
    """A product that somebody waits to hear of, so its offers are read between visits too."""

    product = models.OneToOneField(Product, models.CASCADE, primary_key=True, related_name="+")

    def __str__(self) -> str:
        return str(self.product)


class PageRequest(Job):
    """An admin's request to read one page, and perhaps to follow it."""

    url = models.CharField("address", max_length=MAX_URL_LENGTH)
    allow_private = models.BooleanField(default=False)
    follow = models.BooleanField(default=False)
    reading = models.JSONField(null=True, encoder=DjangoJSONEncoder)  # the fields of a `Reading`
    shop = models.ForeignKey(Shop, models.CASCADE, null=True, related_name="+")  # once followed

    def __str__(self) -> str:
        return self.url


class VisitQuerySet(models.QuerySet["Visit"]):
    def unfinished(self) -> "VisitQuerySet":
        return self.filter(finished_at=None)


class Visit(models.Model):
    """One crawl or refresh of a shop. A shop has at most one that is unfinished."""

    class Kind(models.TextChoices):
        CRAWL = "crawl"
        REFRESH = "refresh"
        CHECK = "check", "Check of due offers"

    class Status(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        PAUSED = "paused"
        DONE = "done"
        STOPPED = "stopped"
        BLOCKED = "blocked"
        FAILED = "failed"

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="visits")
    kind = models.CharField(max_length=8, choices=Kind, default=Kind.CRAWL)
    status = models.CharField(max_length=8, choices=Status, default=Status.WAITING)
    cause = models.TextField(blank=True)  # of the status, or a remark on a visit that is done
    stop_requested = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True, blank=True)
    resume_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)

    requests = models.PositiveIntegerField(default=0)
    pages_read = models.PositiveIntegerField(default=0)
    pages_queued = models.PositiveIntegerField(default=0)
    offers_found = models.PositiveIntegerField(default=0)
    pages_by_kind = models.JSONField(default=dict, blank=True)
    skipped = models.JSONField(default=dict, blank=True)  # reason: count
    failures_in_a_row = models.PositiveIntegerField(default=0)
    blocks_in_a_row = models.PositiveIntegerField(default=0)
    pauses = models.PositiveIntegerField(default=0)

    objects = VisitQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["shop"], condition=models.Q(finished_at=None), name="one_unfinished_visit"
            )
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} of {self.shop}"

    @property
    def is_finished(self) -> bool:
        return self.finished_at is not None

    @property
    def since(self) -> datetime:
        return self.started_at or self.created_at

    @property
    def percent_done(self) -> int:
        if self.status == self.Status.DONE:
            return 100
        return 100 * self.pages_read // max(self.pages_read + self.pages_queued, 1)

    def count_page(self, kind: str) -> None:
        self.pages_read += 1
        self.pages_by_kind[kind] = self.pages_by_kind.get(kind, 0) + 1

    def count_skip(self, reason: str, count: int = 1) -> None:
        self.skipped[reason] = self.skipped.get(reason, 0) + count
        if self.skipped[reason] <= 0:
            del self.skipped[reason]
