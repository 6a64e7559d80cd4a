from typing import Any

from django.core.management.base import CommandError, CommandParser

from comparator.core.commands import DatabaseCommand
from comparator.imports.models import FileImport
from comparator.imports.running import run_import


class Command(DatabaseCommand):
    help = "Take back an import of offers."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "id", nargs="?", type=int, help="its number in the admin (default: the last import)"
        )

    def handle(self, *args: Any, id: int | None, **options: Any) -> None:
        jobs = FileImport.objects.filter(stage=FileImport.Stage.IMPORT, steps__isnull=False)
        job = (jobs if id is None else jobs.filter(pk=id)).order_by("imported_at").last()
        if job is None or not job.ask_again(FileImport.Stage.UNDO, is_claimed=True):
            raise CommandError("There is no such import to undo.")
        job.run(run_import)
        self.warn(f"{job}: {job.summary}")
