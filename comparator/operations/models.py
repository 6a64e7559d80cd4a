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


class Submission(models.Model):
    """A form that a browser has just sent, and the redirect that answered it."""

    key = models.CharField(max_length=64, primary_key=True)  # a keyed hash of all that was sent
    browser = models.CharField(max_length=64)  # a keyed hash of its CSRF cookie
    browser_after = models.CharField(max_length=64)  # signing in changes that cookie
    location = models.TextField(blank=True)  # empty until the view has answered
    cookies = models.JSONField(default=list)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.key
