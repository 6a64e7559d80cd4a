from argparse import SUPPRESS
from typing import Any

from django.core.management.base import CommandParser

from comparator.core.commands import DatabaseCommand, WrongCall

DEFAULT_THREADS = 64  # most of them wait for their shop's next turn


class Command(DatabaseCommand):
    help = "Start a worker alone. Without a broker it runs the scheduler too."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--threads", type=int, default=DEFAULT_THREADS, help=f"default: {DEFAULT_THREADS}"
        )
        parser.add_argument("--with-scheduler", action="store_true", help="run the scheduler too")
        parser.add_argument("--stop-with-parent", action="store_true", help=SUPPRESS)

    def handle(self, *args: Any, threads: int, with_scheduler: bool, **options: Any) -> None:
        from comparator.celery import is_embedded
        from comparator.operations import background

        if threads < 1:
            raise WrongCall("--threads must be at least 1.")
        if options["stop_with_parent"]:
            background.stop_when_input_closes()
        background.run_worker(threads, with_scheduler=with_scheduler or is_embedded())
