from django.db import models


class Heartbeat(models.Model):
    """When a background process last showed that it was alive."""

    class Role(models.TextChoices):
        WORKER = "worker"
        SCHEDULER = "scheduler"
        QUEUE = "queue"  # a task went from the scheduler through the broker to a worker

    role = models.CharField(max_length=10, choices=Role)
    process = models.CharField(max_length=300)
    beat_at = models.DateTimeField()

    class Meta:
        verbose_name_plural = "status"
        constraints = [models.UniqueConstraint(fields=["role", "process"], name="one_heartbeat")]

    def __str__(self) -> str:
        return f"{self.role} {self.process}"
