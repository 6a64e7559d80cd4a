"""CPU of a first crawl, beside Scrapy's: python -m benchmarks.first_crawl PYTHON RULES URL...

Each figure is one whole process, start-up included. Ours starts with an empty, migrated database,
and also learns, matches and stores. No crawl waits between requests: name only shops of your own.
"""

import argparse
import json
import resource
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from tests.support.installation import Installation

PEERS = Path(__file__).with_name("scrapy_peers.py")
GENERIC = "Scrapy CrawlSpider and extruct"


class Run(NamedTuple):
    cpu_seconds: float
    offers: int


def children_cpu(job: Callable[[], object]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    job()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def count_priced(offers: Iterable[dict[str, Any]]) -> int:
    """A product that is read at several addresses counts once."""
    return len({offer["name"] for offer in offers if offer["name"] and offer["price"]})


def crawl_ourselves(urls: list[str], folder: Path) -> Run:
    site = Installation(folder / "site")
    site.run("migrate")
    spent = children_cpu(partial(site.run, "crawl", *urls, "--delay", 0, "--allow-private"))
    return Run(spent, count_priced(site.table("export", "offers")))


def crawl_with_scrapy(python: str, arguments: list[str], folder: Path) -> Run:
    output = folder / "offers.jsonl"
    spent = children_cpu(partial(subprocess.check_call, [python, PEERS, output, *arguments]))
    return Run(spent, count_priced(map(json.loads, output.read_bytes().splitlines())))


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="the Python of an environment with Scrapy and extruct")
    parser.add_argument("rules", help=f"selectors and link rules, as {PEERS.name} describes")
    parser.add_argument("urls", nargs="+", metavar="url")
    parser.add_argument("--rounds", type=int, default=3, help="the median is printed (default: 3)")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    scrapy = partial(crawl_with_scrapy, options.python)
    crawls = {
        "Trinity Comparator": partial(crawl_ourselves, options.urls),
        GENERIC: partial(scrapy, options.urls),
        "Scrapy with selectors": partial(scrapy, [*options.urls, "--rules", options.rules]),
    }
    runs: dict[str, list[Run]] = {name: [] for name in crawls}
    for _ in range(options.rounds):  # in turns, so that all three meet the same load
        for name, crawl in crawls.items():
            with tempfile.TemporaryDirectory() as folder:
                runs[name].append(crawl(Path(folder)))
    seconds = {name: median(run.cpu_seconds for run in own) for name, own in runs.items()}
    print("| Crawl | Offers with a price | CPU | Against the generic crawl |\n|---|---|---|---|")
    for name, spent in seconds.items():
        offers = min(run.offers for run in runs[name])
        print(f"| {name} | {offers:,} | {spent:.1f} s | {spent / seconds[GENERIC]:.2f} |")


if __name__ == "__main__":
    main()
