"""What importing a table of offers costs, beside matching it alone.

python -m benchmarks.feeds FILE.csv[.xz], in temporary SQLite databases. The table needs the columns
id, shop, name, price and currency. Each time is the CPU of a whole command, and then of what is
left without its start-up. Meanwhile a shopper writes ten times a second.
"""

import csv
import io
import lzma
import os
import resource
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

COLUMNS = ("id", "shop", "name", "brand", "price", "currency")
MANAGE = Path(__file__).resolve().parent.parent / "manage.py"


@dataclass
class Run:
    cpu: float = 0
    seconds: float = 0
    longest_wait: float = 0
    first_product_after: float | None = None


def write_table(source: Path, target: Path, share: float) -> int:
    """The table's first rows, without its labels. Returns how many."""
    data = lzma.decompress(source.read_bytes()) if source.suffix == ".xz" else source.read_bytes()
    rows = list(csv.DictReader(io.StringIO(data.decode())))
    kept = rows[: max(round(len(rows) * share), 1)]
    with target.open("w", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(kept)
    return len(kept)


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(home: Path, *arguments: object) -> Run:
    environment = os.environ | {"COMPARATOR_HOME": str(home), "DATABASE_URL": ""}
    command = [sys.executable, str(MANAGE), *map(str, arguments)]
    result, cpu_before, start = Run(), children_cpu(), time.monotonic()
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, env=environment, stdout=quiet, stderr=quiet) as process:
        while arguments[0] == "import_feed" and process.poll() is None:
            wait, has_products = write_as_a_shopper(home)
            result.longest_wait = max(result.longest_wait, wait)
            if has_products and result.first_product_after is None:
                result.first_product_after = time.monotonic() - start
            time.sleep(0.1)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    result.cpu, result.seconds = children_cpu() - cpu_before, time.monotonic() - start
    return result


def write_as_a_shopper(home: Path) -> tuple[float, bool]:
    """How long the write lock took to get, and whether any product is on show."""
    (path,) = home.glob("*.sqlite3")
    with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as database:
        start = time.monotonic()
        database.execute("BEGIN IMMEDIATE")
        wait = time.monotonic() - start
        shown = database.execute("SELECT 1 FROM catalogue_productsummary LIMIT 1").fetchone()
        database.execute("COMMIT")
    return wait, shown is not None


def main(source: Path, folder: Path) -> None:
    table, empty, home = folder / "offers.csv", folder / "empty", folder / "home"
    run(empty, "migrate")
    start_up = 0.0
    for share in (0, 0.1, 1):
        count = write_table(source, table, share)
        shutil.rmtree(home, ignore_errors=True)
        shutil.copytree(empty, home)
        new = run(home, "import_feed", table)
        if not share:
            print(f"Start-up: {(start_up := new.cpu):.1f} s", flush=True)
            continue
        unchanged, matching = run(home, "import_feed", table), run(home, "match", table)
        print(
            f"{count:,} offers: match {matching.cpu:.1f} s;"
            f" import {new.cpu:.1f} s, or {new.cpu / matching.cpu:.2f} times that"
            f" ({new.cpu - start_up:.1f} s without start-up);"
            f" unchanged {unchanged.cpu:.1f} s, or {unchanged.cpu / new.cpu:.0%}.\n"
            f"  First products after {new.first_product_after or new.seconds:.0f}"
            f" of {new.seconds:.0f} s;"
            f" a write waited at most {max(new.longest_wait, unchanged.longest_wait):.2f} s",
            flush=True,
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
