import zlib
from typing import Self

from django.db import models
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
