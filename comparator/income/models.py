"""Daily counts, with nothing in them about who clicked or searched."""

from django.db import models

from comparator.catalogue.models import Offer

MAX_QUERY_LENGTH = 100


class ClickCount(models.Model):
    day = models.DateField()
    offer = models.ForeignKey(Offer, models.CASCADE, related_name="+")
    is_paid = models.BooleanField()
    count = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["day", "offer", "is_paid"], name="one_click_count")
        ]

    def __str__(self) -> str:
        return f"Offer {self.offer_id} on {self.day}"


class EmptySearchCount(models.Model):
    """How often a search found nothing."""

    day = models.DateField()
    query = models.CharField(max_length=MAX_QUERY_LENGTH)
    count = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["day", "query"], name="one_search_count")]

    def __str__(self) -> str:
        return self.query
