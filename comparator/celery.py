"""The Celery application. The database is the queue: tasks only look for rows that are due."""

import os
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from celery import Celery, Task
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "comparator.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")  # they would load every page's code


def is_embedded() -> bool:
    """Whether the broker lives inside the worker's process."""
    return settings.CELERY_BROKER_URL.startswith("memory:")


app = Celery("comparator")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.conf.update(
    beat_schedule={},
    broker_connection_max_retries=None,
    task_ignore_result=True,
    worker_enable_remote_control=False,
    # The in-memory broker crawls at a prefetch of 1; a shared one needs it to spread the work.
    worker_prefetch_multiplier=0 if is_embedded() else 1,
    broker_transport_options={"polling_interval": 0.1} if is_embedded() else {},
)
app.autodiscover_tasks()


def every(interval: timedelta) -> Callable[[Callable[[], None]], Task]:
    """Make a function a task that the scheduler sends at this interval. Runs may overlap."""

    def register(function: Callable[[], None]) -> Task:
        task = app.task(function)
        app.conf.beat_schedule[task.name] = {
            "task": task.name,
            "schedule": interval,
            "last_run_at": datetime(2000, 1, 1, tzinfo=UTC),  # so that it is due at start-up
            # Ticks that piled up while no worker ran are worth nothing.
            "options": {"expires": max(interval.total_seconds(), 30)},
        }
        return task

    return register
