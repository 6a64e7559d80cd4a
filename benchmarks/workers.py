"""How much faster two workers sort offers into products than one, on PostgreSQL.

python -m benchmarks.workers URL FILE.csv[.xz], with a table as for `benchmarks.feeds`. It makes
databases of its own on that server. The offers are matched in batches, as on a site too large to
be matched at once. Each time is from the first worker's start to the last one's end.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import django

from benchmarks.feeds import write_table
from tests.support.installation import new_database


def store(table: Path) -> None:
    from comparator.catalogue.models import MatchingState
    from comparator.core.database import migrate
    from comparator.imports.importing import import_file

    migrate()
    MatchingState.objects.update_or_create(pk=1, defaults={"awaits_rematch": True})
    import_file(table.read_bytes(), table.stem)


def work() -> None:
    from comparator.catalogue.settling import settle

    settle(wait=False)


def count() -> str:
    from comparator.catalogue.models import PendingOffer, ProductSummary

    return f"{ProductSummary.objects.count():,} products, {PendingOffer.objects.count()} waiting"


def in_processes(number: int, job: Callable[..., object], *arguments: object) -> list[object]:
    with ProcessPoolExecutor(number, initializer=django.setup) as pool:
        started = [pool.submit(job, *arguments) for _ in range(number)]
        return [each.result() for each in started]


def main(server: str, source: Path, folder: Path) -> None:
    table = folder / "offers.csv"
    print(f"{write_table(source, table, 1):,} offers")
    for workers in (1, 2):
        with new_database(server) as database:
            os.environ.update(COMPARATOR_HOME=str(folder), DATABASE_URL=database)
            in_processes(1, store, table)
            start = time.monotonic()
            in_processes(workers, work)
            seconds = time.monotonic() - start
            print(f"{workers} at once: {seconds:.0f} s;", *in_processes(1, count), flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(sys.argv[2]), Path(scratch))
