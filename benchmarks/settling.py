"""CPU time of recording and settling 1,000 offers in catalogues of growing size.

python -m benchmarks.settling [SIZE...], in a temporary SQLite database. Titles are invented.
"""

import os
import random
import string
import sys
import tempfile
import time
from decimal import Decimal

import django

from extraction.values import Reading

BATCH, SHOPS_PER_PRODUCT = 1000, 4
_KINDS = ("kettle", "toaster", "monitor", "drill", "printer", "router", "speaker", "blender")
_WORDS = ("steel", "black", "cordless", "smart", "silent", "digital", "white", "classic")


def _reading(number: int, shop: int) -> Reading:
    dice = random.Random(number)
    brand = "".join(random.Random(dice.randrange(500)).choices(string.ascii_lowercase, k=6))
    code = "".join(dice.choices(string.ascii_uppercase, k=3)) + str(dice.randrange(100, 10_000))
    kind, price = dice.choice(_KINDS), Decimal(dice.randrange(20, 900) + shop)
    words = " ".join(random.Random(f"{number} {shop}").sample(_WORDS, 2))
    name = f"{brand.title()} {code} {words} {kind}"
    return Reading(name=name, price=price, currency="EUR", category=(kind,))


def main(sizes: list[int]) -> None:
    from comparator.catalogue.models import MatchingState, Offer, Product
    from comparator.catalogue.products.index import catch_up_index
    from comparator.catalogue.recording import Origin, record_readings
    from comparator.catalogue.settling import settle
    from comparator.core.batches import batched
    from comparator.core.database import migrate
    from comparator.shops.models import Shop

    migrate()
    shops = [Shop.objects.create(name=f"Shop {number}") for number in range(SHOPS_PER_PRODUCT)]
    for size in sizes:
        missing = range(Product.objects.count(), size // SHOPS_PER_PRODUCT)
        for numbers in batched(missing, BATCH):
            products = Product.objects.bulk_create(Product(name=str(n)) for n in numbers)
            Offer.objects.bulk_create(
                Offer(
                    shop=shop, key=p.name, product=p, name=_reading(int(p.name), shop.pk).name or ""
                )
                for p in products
                for shop in shops
            )
        catch_up_index()
        MatchingState.objects.update(matched_together=size)
        newcomer = Shop.objects.create(name="Newcomer")
        readings = {
            str(n): _reading(n, newcomer.pk) for n in random.Random(size).sample(missing, BATCH)
        }
        start = time.process_time()
        record_readings(newcomer, readings, Origin.FEED)
        recorded = time.process_time()
        settle()
        settled = time.process_time()
        joined = newcomer.offers.filter(product__offers__shop=shops[0]).count()
        print(
            f"{size:>9,}: record {recorded - start:.2f} s, settle {settled - recorded:.2f} s,"
            f" {joined} of {BATCH} offers joined a known product",
            flush=True,
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(COMPARATOR_HOME=home, DATABASE_URL="")
        django.setup()
        main(sorted(map(int, sys.argv[1:])) or [10_000, 100_000])
