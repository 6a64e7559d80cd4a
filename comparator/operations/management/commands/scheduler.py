from typing import Any

from comparator.core.commands import DatabaseCommand, WrongCall


class Command(DatabaseCommand):
    help = "Start the scheduler alone. Run one, beside any number of workers."

    def handle(self, *args: Any, **options: Any) -> None:
        from comparator.celery import is_embedded
        from comparator.operations.background import run_scheduler

        if is_embedded():
            raise WrongCall("A scheduler of its own needs CELERY_BROKER_URL to reach the workers.")
        run_scheduler()
