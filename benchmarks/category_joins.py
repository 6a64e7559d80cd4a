"""Accuracy of joining categories by products: python -m benchmarks.category_joins FOLDER [SKIPPED]

FOLDER is as for benchmarks.categories, with `shop` too. Its twelve largest shops are used, after
skipping SKIPPED. Titles and matches are the real ones. The categories are simulated: each shop
names its own with a made-up word, and one shop in three also lumps three kinds together.
"""

import os
import sys
import tempfile
from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path
from random import Random

import django

os.environ["COMPARATOR_HOME"] = tempfile.mkdtemp()
django.setup()

from benchmarks.categories import Row, labelled_offers  # noqa: E402
from comparator.catalogue.categories import tree  # noqa: E402
from comparator.catalogue.categories.joining import join_categories  # noqa: E402
from comparator.catalogue.categories.mapping import map_shop_categories  # noqa: E402
from comparator.catalogue.models import Offer, Product, ShopCategory  # noqa: E402
from comparator.core.database import migrate  # noqa: E402
from comparator.shops.models import Shop  # noqa: E402

SHOPS = 12


def main(folder: Path, first: int) -> None:
    migrate()
    rows, dice = labelled_offers(folder), Random(first)
    largest = [shop for shop, _ in Counter(row["shop"] for row in rows).most_common()]
    products: dict[str, Product] = defaultdict(Product.objects.create)
    kinds: dict[str, set[str]] = defaultdict(set)
    for name in dice.sample(largest[first : first + SHOPS], SHOPS):
        shop = Shop.objects.create(name=name, url=f"https://{name}.example/")
        own = [row for row in rows if row["shop"] == name]
        paths = _paths(name, own, dice)
        for kind, path in paths.items():
            kinds[path].add(kind)
        Offer.objects.bulk_create(
            Offer(
                shop=shop,
                key=row["id"],
                name=row["name"][:500],
                product=products[row["product"]],
                category_path=paths[row["category"]],
            )
            for row in own
        )
        join_categories(map_shop_categories(shop.offers.all()))
    _report(kinds)


def _paths(shop: str, rows: list[Row], dice: Random) -> dict[str, str]:
    kinds = sorted({row["category"] for row in rows})
    lumped = dice.sample(kinds, min(3, len(kinds))) if dice.random() < 1 / 3 else []
    return {kind: f"{shop}x{0 if kind in lumped else n}" for n, kind in enumerate(kinds, 1)}


def _report(kinds: dict[str, set[str]]) -> None:
    homes = dict(ShopCategory.objects.values_list("path", "category"))
    pairs = Counter((kinds[a] == kinds[b], homes[a] == homes[b]) for a, b in combinations(homes, 2))
    print(f"{len(homes)} shops' categories became {len(set(homes.values()))}")
    print(f"like pairs joined: {pairs[True, True]} of {pairs[True, True] + pairs[True, False]}")
    print(f"unlike pairs joined: {pairs[False, True]}")
    held: dict[int, set[str]] = defaultdict(set)
    for path, category_id in homes.items():
        held[category_id] |= kinds[path]
    nested = [(held[pk], held[line[-2].pk]) for pk, line in tree.paths().items() if line[1:]]
    outcomes = Counter("wider" if a < b else "like" if a == b else "wrong" for a, b in nested)
    print(f"moved below another: {dict(outcomes)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0)
