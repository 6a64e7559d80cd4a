from datetime import timedelta

from comparator.celery import every
from comparator.core.locks import exclusive
from comparator.zone.thumbnails import fetch_due_thumbnails


@every(timedelta(seconds=2))
def fetch_thumbnails() -> None:
    # One picture at a time, so that slow hosts cannot tie up the worker's threads.
    with exclusive("thumbnails", wait=False) as is_ours:
        if is_ours:
            fetch_due_thumbnails()
