"""Requests a second by real workers: python -m benchmarks.throughput [--postgres URL]

First, one worker on SQLite visits many slow shops, so that politeness is the limit. With
--postgres, one worker and then two visit quick shops, so that the CPU is the limit. That part
makes databases of its own on that server, and starts a `redis-server`. Linux only.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from benchmarks.endless_shops import EndlessShop, endless_shops
from tests.support.installation import Installation, eventually, new_database
from tests.support.ports import free_port

CLOCK_SLACK = 0.02  # seconds by which a shop's thread may be late in noting a request


class Load(NamedTuple):
    shops: int
    latency: float
    delay: float
    warm_up: float  # seconds in which the templates are learned
    window: float  # seconds measured; at least one batch, so that its handover counts


SLOW_SHOPS = Load(shops=50, latency=0.2, delay=1.0, warm_up=30, window=60)
QUICK_SHOPS = Load(shops=16, latency=0.0, delay=0.05, warm_up=15, window=32)


class Rate(NamedTuple):
    per_second: float
    cores: float  # that the workers kept busy

    def __str__(self) -> str:
        cost = 1000 * self.cores / self.per_second
        return f"{self.per_second:.1f} requests/s, {cost:.1f} CPU ms each, {self.cores:.2f} cores"


def cpu_seconds(process: subprocess.Popen[bytes]) -> float:
    user, system = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def watch(shops: list[EndlessShop], workers: list[subprocess.Popen[bytes]], seconds: float) -> Rate:
    def totals() -> tuple[int, float]:
        return sum(len(shop.asked_at) for shop in shops), sum(map(cpu_seconds, workers))

    before = totals()
    time.sleep(seconds)
    return Rate(*((now - then) / seconds for then, now in zip(before, totals(), strict=True)))


def check_work(site: Installation, shops: list[EndlessShop], delay: float) -> None:
    """A rate counts only if it was polite, and if the requests became offers."""
    gap = min(later - earlier for shop in shops for earlier, later in pairwise(shop.asked_at))
    requests = sum(len(shop.asked_at) for shop in shops)
    offers = len(site.table("export", "offers"))
    print(f"  {offers:,} offers from {requests:,} requests, at least {gap:.3f} s apart in a shop")
    if gap < delay - CLOCK_SLACK:
        raise SystemExit(f"A shop was asked faster than its delay of {delay} s.")
    if offers < requests / 2:
        raise SystemExit("Most requests gave no offer, so their rate means nothing.")


def measure(load: Load, worker_count: int, **settings: str) -> Rate:
    with tempfile.TemporaryDirectory() as folder, endless_shops(load.shops, load.latency) as shops:
        site = Installation(Path(folder, "site"), COMPARATOR_RATES_URL="", **settings)
        listed = Path(folder, "shops.csv")
        listed.write_text("url,delay\n" + "".join(f"{shop.url},{load.delay}\n" for shop in shops))
        site.run("add", "shops", listed, "--allow-private")
        with closing(site):
            workers = [site.start("worker", "--with-scheduler")]
            workers += [site.start("worker") for _ in range(worker_count - 1)]
            eventually(lambda: any(shop.asked_at for shop in shops), "the visits to begin")
            print(f"  first {load.warm_up} s: {watch(shops, workers, load.warm_up)}", flush=True)
            rate = watch(shops, workers, load.window)
            print(f"  next {load.window} s: {rate}", flush=True)
        check_work(site, shops, load.delay)
    return rate


@contextmanager
def cluster_settings(postgres: str) -> Iterator[dict[str, str]]:
    port = free_port()
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with ExitStack() as cleanup:
        database = cleanup.enter_context(new_database(postgres))
        redis = cleanup.enter_context(subprocess.Popen(command, stdout=subprocess.DEVNULL))
        cleanup.callback(redis.terminate)
        yield {"DATABASE_URL": database, "CELERY_BROKER_URL": f"redis://127.0.0.1:{port}/0"}


def measure_politeness() -> None:
    load = SLOW_SHOPS
    print(f"One worker, {load.shops} shops that answer in {load.latency} s, {load.delay} s apart")
    share = measure(load, 1).per_second / (load.shops / load.delay)
    print(f"That is {share:.0%} of the rate that politeness allows.")


def measure_scaling(postgres: str) -> None:
    rates = []
    for worker_count in (1, 2):
        print(f"Workers: {worker_count}, on PostgreSQL and Redis, {QUICK_SHOPS.shops} quick shops")
        with cluster_settings(postgres) as settings:
            rates.append(measure(QUICK_SHOPS, worker_count, **settings).per_second)
    print(f"Two workers reach {rates[1] / rates[0]:.2f} times one, on {os.cpu_count()} cores.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", metavar="URL", help="such as postgres:///postgres")
    options = parser.parse_args()
    measure_politeness()
    if options.postgres:
        measure_scaling(options.postgres)
