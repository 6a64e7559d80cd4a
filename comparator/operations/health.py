"""Heartbeats, and what they say about the background processes."""

import logging
import os
import socket
import threading
import time
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import DatabaseError, close_old_connections
from django.utils import timezone

from comparator.operations.models import Heartbeat

BEAT_EVERY = timedelta(seconds=10)
DOWN_AFTER = {
    Heartbeat.Role.WORKER: timedelta(seconds=45),
    Heartbeat.Role.SCHEDULER: timedelta(seconds=45),
    Heartbeat.Role.QUEUE: timedelta(minutes=3),  # its beat may wait behind long batches
}
FORGET_AFTER = timedelta(days=7)

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class PartHealth:
    role: str
    processes: list[str]  # those that are alive
    last_beat_at: datetime | None


def beat(role: Heartbeat.Role) -> None:
    process = f"{socket.gethostname()}:{os.getpid()}"
    Heartbeat.objects.update_or_create(
        role=role, process=process, defaults={"beat_at": timezone.now()}
    )


def beat_in_background(role: Heartbeat.Role) -> None:
    def keep_beating() -> None:
        while True:
            try:
                close_old_connections()
                beat(role)
            except DatabaseError as error:
                logger.warning("The %s cannot write to the database: %s", role, error)
            time.sleep(BEAT_EVERY.total_seconds())

    threading.Thread(target=keep_beating, name=f"{role}-heartbeat", daemon=True).start()


def forget_old_processes() -> None:
    Heartbeat.objects.filter(beat_at__lt=timezone.now() - FORGET_AFTER).delete()


def health() -> list[PartHealth]:
    now = timezone.now()
    beats = list(Heartbeat.objects.order_by("process"))
    return [
        PartHealth(
            role.value,
            [b.process for b in beats if b.role == role and now - b.beat_at < patience],
            max((b.beat_at for b in beats if b.role == role), default=None),
        )
        for role, patience in DOWN_AFTER.items()
    ]
