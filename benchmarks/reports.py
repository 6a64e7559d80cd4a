"""Time and memory of the cheapest-offers report as CSV, for 10,000 and 100,000 products.

python -m benchmarks.reports; see benchmarks.large for the databases.
"""

import os
import time
import tracemalloc

from django.db import connection
from django.http import QueryDict

from benchmarks.large.databases import open_catalogue
from benchmarks.large.sample import OFFERS, PRODUCTS
from comparator.reports.contents import make_report
from comparator.reports.formats.text import write_csv
from comparator.reports.selection import Selection


def _write_report() -> int:
    """Returns the number of rows."""
    report = make_report("cheapest", Selection(QueryDict()))
    return sum(chunk.count(b"\n") for chunk in write_csv(report)) - 1


def main() -> None:
    for products in (10_000, 100_000):
        open_catalogue(products // PRODUCTS * OFFERS)
        start = time.perf_counter()
        rows = _write_report()
        seconds = time.perf_counter() - start
        tracemalloc.start()  # in a second pass, because tracing is slow
        _write_report()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(
            f"{connection.vendor}, {products:,} products, {rows:,} of them buyable:"
            f" {seconds:.1f} s, peak of {peak / 1e6:.1f} MB, load {os.getloadavg()[0]:.1f}"
        )


if __name__ == "__main__":
    main()
