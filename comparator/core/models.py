import zlib
from typing import Self

from babel import Locale
from django.db import models
from django.db.models.signals import post_delete
from django.utils import timezone


def countries() -> list[tuple[str, str]]:
    """ISO 3166 codes with their English names, in the order of the names."""
    groupings = {"EU", "EZ", "QO", "UN", "XA", "XB", "ZZ"}
    named = Locale("en").territories.items()
    found = [(code, name) for code, name in named if code.isalpha() and code not in groupings]
    return sorted(found, key=lambda country: country[1])


class SiteSettings(models.Model):
    """What the admin sets for the whole site. One row at most; read it with `load`."""

    country = models.CharField(
        max_length=2,
        blank=True,
        choices=countries,
        help_text="Where your shoppers live. Of a shop's shipping rates, those to here count.",
    )

    class Meta:
        verbose_name = verbose_name_plural = "site settings"
        constraints = [models.CheckConstraint(condition=models.Q(pk=1), name="one_site")]

    def __str__(self) -> str:
        return "Site settings"

    @classmethod
    def load(cls) -> Self:
        """The saved settings, or else the defaults."""
        return cls.objects.first() or cls(pk=1)


class Blob(models.Model):
    """A compressed file in the database, because processes share no disk. Its owner deletes it."""

    compressed = models.BinaryField()
    size = models.PositiveBigIntegerField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.size:,} bytes"

    @classmethod
    def store(cls, content: bytes) -> Self:
        return cls.objects.create(compressed=zlib.compress(content), size=len(content))

    def read(self) -> bytes:
        return zlib.decompress(self.compressed)


def delete_blob_with(owner: type[models.Model], field: str) -> None:
    """Delete each row's blob with it. A signal, because a cascade calls no `delete` method."""

    def delete_blob(instance: models.Model, **signal: object) -> None:
        if blob_id := getattr(instance, f"{field}_id"):
            Blob.objects.filter(pk=blob_id).delete()

    post_delete.connect(delete_blob, owner, weak=False)
