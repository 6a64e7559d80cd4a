import zlib
from typing import Self

from django.db import models
from django.db.models.signals import post_delete
from django.utils import timezone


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
