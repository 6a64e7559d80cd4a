"""CPU time of the basket optimiser for 30 products in 20 shops: python -m benchmarks.basket"""

import random
import statistics
import time
from decimal import Decimal

import django

BASKETS, PRODUCTS, SHOPS = 40, 30, 20


def main() -> None:
    django.setup()
    from comparator.analysis.basket.optimiser import cheapest_choice
    from comparator.analysis.basket.quotes import Quote
    from comparator.catalogue.shipping import ShippingRule

    seconds, proven = [], 0
    for seed in range(BASKETS):
        dice = random.Random(seed)
        rules = {
            shop: ShippingRule(
                Decimal(dice.randint(299, 799)) / 100,
                dice.choice([None, *map(Decimal, (29, 50, 100))]),
            )
            for shop in range(SHOPS)
        }
        usual_cents = [dice.lognormvariate(7.5, 0.8) for _ in range(PRODUCTS)]
        quotes = [
            Quote(
                0, product, shop, Decimal(round(cents * dice.uniform(0.85, 1.2))) / 100, rules[shop]
            )
            for product, cents in enumerate(usual_cents)
            for shop in dice.sample(range(SHOPS), 14)
        ]
        start = time.process_time()
        proven += cheapest_choice(quotes, dice.choice([3, 5, SHOPS])).is_proven
        seconds.append(time.process_time() - start)
    print(f"median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s")
    print(f"{proven} of {BASKETS} proven optimal")


if __name__ == "__main__":
    main()
