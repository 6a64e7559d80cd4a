"""Work that an admin asks for and a worker does. The row is the queue entry and the result."""

from collections.abc import Callable
from datetime import timedelta
from typing import Self, TypeVar

from django.db import models
from django.utils import timezone

CLAIM_LASTS = timedelta(minutes=5)
MAX_ATTEMPTS = 3

Result = TypeVar("Result")


class Job(models.Model):
    class Status(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    status = models.CharField(max_length=8, choices=Status, default=Status.WAITING)
    summary = models.TextField("result", blank=True)
    created_at = models.DateTimeField("asked", default=timezone.now)
    claimed_until = models.DateTimeField(null=True, blank=True, db_index=True, default=timezone.now)
    attempts = models.PositiveSmallIntegerField(default=0)

    class Meta:
        abstract = True

    @property
    def is_finished(self) -> bool:
        return self.claimed_until is None

    @classmethod
    def run_next(cls, work: Callable[[Self], None]) -> bool:
        """Claim one job, if any waits or has lost its worker. `work` must finish it."""
        now = timezone.now()
        free = cls._default_manager.filter(claimed_until__lte=now)
        job = free.order_by("claimed_until").first()
        if job is None:
            return False
        job.attempts += 1
        claim = {"claimed_until": now + CLAIM_LASTS, "status": cls.Status.RUNNING}
        if not free.filter(pk=job.pk).update(attempts=job.attempts, **claim):
            return True
        if job.attempts > MAX_ATTEMPTS:
            job.finish(f"Given up: the worker stopped {MAX_ATTEMPTS} times.", failed=True)
            return True
        job.run(work)
        return True

    def run(self, work: Callable[[Self], Result]) -> Result:
        try:
            return work(self)
        except Exception:
            self.finish("An internal error stopped this. The log has the details.", failed=True)
            raise

    def renew(self, lasts: timedelta = CLAIM_LASTS) -> None:
        self.update(claimed_until=timezone.now() + lasts)

    def finish(self, summary: str, failed: bool = False, **results: object) -> None:
        status = self.Status.FAILED if failed else self.Status.DONE
        self.update(status=status, summary=summary, claimed_until=None, **results)

    def update(self, **fields: object) -> None:
        # An update, not a save, which would bring back a job that an admin deleted meanwhile.
        type(self)._default_manager.filter(pk=self.pk).update(**fields)
        for name, value in fields.items():
            setattr(self, name, value)
