"""Time of uncached pages at 100,000 and 1,000,000 offers, at rest and while a crawl writes.

python -m benchmarks.pages [SMALL LARGE]; see benchmarks.large for the databases.
Requests go through the whole Django application, but not through a socket.
"""

import multiprocessing
import os
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from decimal import Decimal
from multiprocessing.sharedctypes import Synchronized
from multiprocessing.synchronize import Event
from random import Random
from statistics import quantiles

from django.core.cache import cache
from django.db import connection
from django.test import Client

from benchmarks.large.databases import open_catalogue
from benchmarks.large.sample import BRANDS, OFFERS, PRODUCTS, WORDS
from comparator.analysis.tallies import refresh_statistics
from comparator.catalogue.models import Category, Offer, Product
from comparator.catalogue.recording import Origin, record_readings
from comparator.operations.assets import collect_assets
from extraction.values import Reading

ROUNDS, REQUESTS_PER_ROUND = 4, 25
LISTING_SIZE = 50

Timings = dict[str, list[float]]


def main(small: int, large: int) -> None:
    collect_assets()
    for is_crawling in (False, True):
        timings: dict[int, Timings] = {small: defaultdict(list), large: defaultdict(list)}
        print("While a crawl writes" if is_crawling else "At rest")
        for round_number in range(ROUNDS):  # in turns, so that other load hits both sizes alike
            for offers in (small, large):
                open_catalogue(offers)
                refresh_statistics()
                with _crawl(offers) if is_crawling else nullcontext():
                    _time_pages(_addresses(offers, Random(round_number)), timings[offers])
        print(f"{connection.vendor}, load {os.getloadavg()[0]:.1f}, p95 at {small:,} and {large:,}")
        for page in timings[small]:
            before, after = (1000 * quantiles(timings[n][page], n=20)[-1] for n in (small, large))
            print(f"  {page:<16}{before:5.0f} ms{after:5.0f} ms{after / before:5.1f}x", flush=True)


def _addresses(offers: int, dice: Random) -> dict[str, Callable[[], str]]:
    products = offers // OFFERS * PRODUCTS
    # Half of the visits go to the largest categories, those at the top.
    levels = [list(Category.objects.filter(parent=None)), list(Category.objects.all())]

    def category() -> int:
        return dice.choice(dice.choice(levels)).pk

    def query() -> str:
        code = Product.objects.get(pk=dice.randint(1, products)).model_code
        word = WORDS.draw(dice)
        slip = word[:2] + word[3:]
        return dice.choice([word, WORDS.draw(dice, 2), f"{BRANDS.draw(dice)} {word}", code, slip])

    def narrowing() -> str:
        sort = dice.choice(["price", "-price", "saving", "rating", "name"])
        wanted = [f"category={category()}", "min_price=50&max_price=200", "in_stock=1", "shop=3"]
        return f"{dice.choice(wanted)}&sort={sort}"

    return {
        "home": lambda: "/",
        "search": lambda: f"/search/?q={query()}",
        "filtered search": lambda: f"/search/?q={WORDS.draw(dice)}&{narrowing()}",
        "category": lambda: f"/categories/{category()}/",
        "product": lambda: f"/products/{dice.randint(1, products)}/",
    }


def _time_pages(addresses: dict[str, Callable[[], str]], timings: Timings) -> None:
    client = Client(SERVER_NAME="localhost")
    for page, next_address in addresses.items():
        client.get(next_address())  # connects, and compiles the templates
        for _ in range(REQUESTS_PER_ROUND):
            address = next_address()
            cache.clear()
            start = time.perf_counter()
            response = client.get(address)
            timings[page].append(time.perf_counter() - start)
            if response.status_code != 200:
                sys.exit(f"{address} answered {response.status_code}.")


@contextmanager
def _crawl(offers: int) -> Iterator[None]:
    processes = multiprocessing.get_context("fork")
    stop, recorded = processes.Event(), processes.Value("i", 0)
    connection.close()  # a child must not share it
    writer = processes.Process(target=_record_listings, args=(offers, stop, recorded))
    writer.start()
    start = time.perf_counter()
    try:
        yield
    finally:
        stop.set()
        writer.join()
    if writer.exitcode or not recorded.value:
        sys.exit("The crawl failed.")
    rate = recorded.value / (time.perf_counter() - start)
    print(f"  {rate:.0f} new prices a second among {offers:,} offers")


def _record_listings(offers: int, stop: Event, recorded: Synchronized) -> None:
    """Without a pause, and every price has changed."""
    dice = Random()
    while not stop.is_set():
        first = dice.randint(1, offers)
        shop = Offer.objects.get(pk=first).shop
        listed = Offer.objects.filter(pk__range=(first, first + LISTING_SIZE - 1))
        readings = {
            offer.key: Reading(price=(offer.price or 0) + Decimal(dice.choice(("0.01", "-0.01"))))
            for offer in listed
            if offer.shop_id == shop.pk
        }
        recorded.value += len(record_readings(shop, readings, Origin.LISTING).changed)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:] or (100_000, 1_000_000)))
