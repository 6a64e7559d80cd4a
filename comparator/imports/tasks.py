from datetime import timedelta

from comparator.celery import every
from comparator.imports import running
from comparator.imports.models import FileImport


@every(timedelta(seconds=2))
def run_next_import() -> None:
    FileImport.run_next(running.run_import)


@every(timedelta(seconds=30))
def queue_due_feeds() -> None:
    running.queue_due_feeds()
