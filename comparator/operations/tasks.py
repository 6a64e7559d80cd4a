from datetime import timedelta

from django.core.management import call_command

from comparator.celery import every
from comparator.operations import health
from comparator.operations.models import Heartbeat


@every(health.BEAT_EVERY)
def prove_queue_works() -> None:
    health.beat(Heartbeat.Role.QUEUE)


@every(timedelta(days=1))
def tidy_up() -> None:
    health.forget_old_processes()
    call_command("clearsessions")
