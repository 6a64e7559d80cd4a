"""The Celery application. The database is the queue: tasks only look for rows that are due."""

import os
from collections.abc import Callable
from datetime import timedelta

from celery import Celery, Task

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "comparator.settings")

app = Celery("comparator")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.conf.update(task_ignore_result=True, worker_hijack_root_logger=False, beat_schedule={})
app.autodiscover_tasks()


def every(interval: timedelta) -> Callable[[Callable[[], None]], Task]:
    """Make a function a task that the scheduler sends at this interval. Runs may overlap."""

    def register(function: Callable[[], None]) -> Task:
        task = app.task(function)
        app.conf.beat_schedule[task.name] = {
            "task": task.name,
            "schedule": interval,
            # Ticks that piled up while no worker ran are worth nothing.
            "options": {"expires": max(interval.total_seconds(), 30)},
        }
        return task

    return register
