"""The worker and the scheduler."""

import os
import signal
import sys
import threading
from typing import NoReturn

from celery import beat
from django.conf import settings

from comparator.celery import app
from comparator.operations.health import beat_in_background
from comparator.operations.models import Heartbeat


def run_worker(threads: int, *, with_scheduler: bool) -> None:
    _prepare()
    worker = app.WorkController(
        pool_cls="threads",
        concurrency=threads,
        use_eventloop=False,
        # Workers know of each other through the database alone.
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    beat_in_background(Heartbeat.Role.WORKER)
    if with_scheduler:
        threading.Thread(target=_schedule, name="scheduler", daemon=True).start()
    worker.start()


def run_scheduler() -> None:
    _prepare()
    _schedule()


def stop_when_input_closes() -> None:
    """The parent holds the other end, so that even a killed parent leaves no worker behind."""

    def wait() -> None:
        os.read(sys.stdin.fileno(), 1)
        _stop()

    threading.Thread(target=wait, daemon=True).start()


def _schedule() -> None:
    beat_in_background(Heartbeat.Role.SCHEDULER)
    # Due times live in the database, so the plain scheduler, which keeps no file, is enough.
    beat.Service(app, scheduler_cls=beat.Scheduler, max_interval=1).start()


def _prepare() -> None:
    for stop_signal in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop_signal, _stop)
    # Dozens of idle threads must not each keep a connection.
    settings.DATABASES["default"]["CONN_MAX_AGE"] = 0
    app.loader.import_default_modules()


def _stop(*_: object) -> NoReturn:
    # Every task survives a crash, so there is no need to wait for slow shops to answer.
    os._exit(0)
