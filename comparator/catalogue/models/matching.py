from django.conf import settings
from django.db import models
from django.db.models import Exists, F, OuterRef
from django.utils import timezone

from comparator.catalogue.models.offers import Offer
from comparator.catalogue.models.products import Product


class PendingOffer(models.Model):
    """Work for `settle`. Rows are only added and deleted, so none is lost to a race."""

    offer = models.ForeignKey(Offer, models.CASCADE, related_name="+")
    needs_matching = models.BooleanField()  # otherwise only its product's description changes

    def __str__(self) -> str:
        return f"Offer {self.offer_id}"


class MatchingState(models.Model):
    """One row, locked by whoever moves offers between products."""

    revision = models.BigIntegerField(default=0)
    keys_version = models.PositiveIntegerField(default=0)
    indexed_offers = models.BigIntegerField(default=0)
    indexed_through = models.BigIntegerField(default=0)  # an offer's id
    matched_together = models.BigIntegerField(default=0)  # offers, when all were last matched
    awaits_rematch = models.BooleanField(default=False)  # an earlier matcher made the products

    def __str__(self) -> str:
        return f"Revision {self.revision}"


class CandidateKey(models.Model):
    """A word or code from titles, with how many offers have had it and the latest of them."""

    key = models.CharField(max_length=100, primary_key=True)
    count = models.PositiveIntegerField()
    offer_ids = models.JSONField()

    def __str__(self) -> str:
        return self.key


class KnownWord(models.Model):
    """What the whole catalogue last showed about a word; see `matching.WordEvidence`."""

    word = models.CharField(max_length=100, primary_key=True)
    dropped = models.FloatField()
    seen = models.FloatField()
    separating = models.FloatField()

    def __str__(self) -> str:
        return self.word


class KnownBrand(models.Model):
    """A brand that a shop states or that opens titles, under its letters and digits alone."""

    key = models.CharField(max_length=100, primary_key=True)
    name = models.CharField(max_length=500)

    def __str__(self) -> str:
        return self.name


class Rematch(models.Model):
    """An admin's request to match every offer afresh, or to preview that, and its outcome."""

    is_preview = models.BooleanField()
    finished_at = models.DateTimeField(null=True)
    changes = models.JSONField(default=dict)
    error = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = "rematch"

    def __str__(self) -> str:
        return "Preview of a rematch" if self.is_preview else "Rematch"


class Edit(models.Model):
    """An admin's decision about products, with what it takes to undo it."""

    class Kind(models.TextChoices):
        MERGE = "merge"
        SPLIT = "split"
        RENAME = "rename"
        KEEP_APART = "keep_apart"
        PLACE = "place"

    kind = models.CharField(max_length=10, choices=Kind)
    product = models.ForeignKey(Product, models.CASCADE, related_name="edits")
    description = models.TextField()
    before = models.JSONField(default=dict)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    undone_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name = "product edit"

    def __str__(self) -> str:
        return self.description


class KeptApart(models.Model):
    """Two offers that an admin says are not one product. `first` has the lower id."""

    first = models.ForeignKey(Offer, models.CASCADE, related_name="+")
    second = models.ForeignKey(Offer, models.CASCADE, related_name="+")
    edit = models.ForeignKey(Edit, models.CASCADE, related_name="kept_apart")

    def __str__(self) -> str:
        return f"Offers {self.first_id} and {self.second_id}"


class MatchAnswer(models.Model):
    """An answer to the review queue, with the words in which the two titles differed."""

    edit = models.OneToOneField(Edit, models.CASCADE, related_name="+")
    words = models.JSONField()
    is_same = models.BooleanField()

    def __str__(self) -> str:
        return str(self.edit)


class UnsurePairQuerySet(models.QuerySet["UnsurePair"]):
    def open(self) -> "UnsurePairQuerySet":
        """An answer only hides a pair, so that undoing it brings the question back."""
        apart = KeptApart.objects.filter(first=OuterRef("first"), second=OuterRef("second"))
        current = self.filter(first__retired_at=None, second__retired_at=None)
        return current.filter(~Exists(apart)).exclude(first__product=F("second__product"))


class UnsurePair(models.Model):
    """Two offers that may be one product. `first` has the lower id."""

    first = models.ForeignKey(Offer, models.CASCADE, related_name="+", db_index=False)
    second = models.ForeignKey(Offer, models.CASCADE, related_name="+")
    probability = models.FloatField(db_index=True)
    harm = models.FloatField(default=0, db_index=True)  # of leaving the pair unanswered
    reasons = models.JSONField(default=list)
    words = models.JSONField(default=list)  # that only one of the titles has

    objects = UnsurePairQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "review queue"
        constraints = [models.UniqueConstraint(fields=["first", "second"], name="one_unsure_pair")]

    def __str__(self) -> str:
        return f"Offers {self.first_id} and {self.second_id}"
