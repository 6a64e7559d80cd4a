from datetime import timedelta

from comparator.celery import every
from comparator.imports.models import FileImport
from comparator.imports.running import forget_old_imports, run_import


@every(timedelta(seconds=2))
def run_next_import() -> None:
    FileImport.run_next(run_import)


@every(timedelta(hours=6))
def forget_imports() -> None:
    forget_old_imports()
