from datetime import timedelta

from django.core.management import call_command
from django.utils import timezone

from comparator.celery import every
from comparator.operations import health
from comparator.operations.models import Heartbeat, Submission


@every(health.BEAT_EVERY)
def prove_queue_works() -> None:
    health.beat(Heartbeat.Role.QUEUE)


@every(timedelta(days=1))
def tidy_up() -> None:
    health.forget_old_processes()
    Submission.objects.filter(expires_at__lt=timezone.now()).delete()
    call_command("clearsessions")
