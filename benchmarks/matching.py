"""Time and memory of matching a whole catalogue, at one size and at ten times that size.

python -m benchmarks.matching [SIZE LARGER_SIZE]
"""

import random
import resource
import string
import sys
import time
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice

from comparator.matching import Record, match

SIZES = (10_000, 100_000)
MOST_SLOWDOWN = 12
MOST_MEGABYTES = 2000
SHOPS = 40


def made_up_offers() -> Iterator[Record]:
    """Series of sibling models, each sold by a few shops under titles of their own."""
    chance = random.Random(0)

    def word(length: int) -> str:
        return "".join(chance.choices(string.ascii_lowercase, k=length))

    brands, kinds, praise = ([word(7) for _ in range(count)] for count in (150, 60, 400))
    for series in range(sys.maxsize):
        brand, kind, stem = chance.choice(brands), chance.choice(kinds), word(3)
        for number in chance.sample(range(1000, 9999), 4):
            size, price = chance.choice((64, 128, 256)), chance.randint(20, 900)
            for shop in chance.sample(range(SHOPS), chance.randint(1, 5)):
                code = chance.choice(("", "-", " ")).join((stem, str(number)))
                name = " ".join([brand, code, kind, f"{size}GB", *chance.sample(praise, 4)])
                cost = Decimal(price + chance.randint(0, 15))
                yield Record(f"{series}-{number}-{shop}", str(shop), name, price=cost)


def measure(size: int) -> float:
    offers = list(islice(made_up_offers(), size))
    started = time.process_time()
    groups = match(offers).groups
    seconds = time.process_time() - started
    products = len({offer.id.rpartition("-")[0] for offer in offers})
    print(f"{size:,} offers of {products:,} products: {len(groups):,} groups, {seconds:.1f} CPU s")
    return seconds


def main() -> None:
    small, large = map(measure, [*map(int, sys.argv[1:])] or SIZES)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"Ten times the offers took {large / small:.1f} times as long, in {megabytes:.0f} MB.")
    if large / small > MOST_SLOWDOWN or megabytes > MOST_MEGABYTES:
        sys.exit(f"The limits are {MOST_SLOWDOWN} times and {MOST_MEGABYTES} MB.")


if __name__ == "__main__":
    main()
