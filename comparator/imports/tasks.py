from datetime import timedelta

from comparator.celery import every
from comparator.imports.models import FileImport
from comparator.imports.running import run_import


@every(timedelta(seconds=2))
def run_next_import() -> None:
    FileImport.run_next(run_import)
