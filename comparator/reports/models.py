import uuid

from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from comparator.core.models import Blob


class ReportRequest(models.Model):
    """Which report, in which format, under which filters."""

    name = models.CharField(max_length=20)
    format = models.CharField(max_length=5)
    query = models.TextField(blank=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self.name}.{self.format}"


class Build(ReportRequest):
    """A report too large to wait for. Whoever has its id may fetch it, if its kind is public."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    user = models.ForeignKey(User, models.CASCADE, null=True)
    created_at = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveSmallIntegerField(default=0)
    rows_done = models.PositiveIntegerField(default=0)
    rows_total = models.PositiveIntegerField()
    file = models.OneToOneField(Blob, models.SET_NULL, null=True)
    error = models.TextField(blank=True)

    def get_absolute_url(self) -> str:
        return reverse("reports:build", args=[self.pk])


class SavedReport(ReportRequest):
    class Frequency(models.IntegerChoices):
        DAILY = 1, _("Daily")
        WEEKLY = 7, _("Weekly")

    user = models.ForeignKey(User, models.CASCADE, related_name="saved_reports")
    every_days = models.PositiveSmallIntegerField(_("how often"), choices=Frequency)
    due_at = models.DateTimeField(default=timezone.now, db_index=True)
    sent_at = models.DateTimeField(null=True, blank=True)
    error = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]
