"""Labelled catalogues for the matcher: whole sets, slices of large files, and small new sites."""

import lzma
import random
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from pathlib import Path

import numpy as np

from comparator.matching.candidates import Index, Pairs
from comparator.matching.differences import labels
from comparator.matching.forest import Column
from comparator.matching.profiles import Profile, read_profile
from comparator.matching.records import Record
from comparator.matching.scoring import Batch, Comparer
from extraction.tables import Row, read_table

SLICE = 5000  # offers, roughly, from a large training file
SLICES = 1
NEW_SITES = {60: 12, 300: 2}  # offers in each: how many to draw from every set
NEAREST = 3  # of which one is an offer's look-alike


@dataclass
class Catalogue:
    name: str
    profiles: list[Profile]
    products: list[str]  # empty for an offer without a label
    is_scored: bool = False

    @property
    def source(self) -> str:
        """Sets whose names begin alike, as hr-groceries and hr-drugstore, have the same shops."""
        return self.name.partition("-")[0]

    @cached_property
    def comparer(self) -> Comparer:
        return Comparer(Index(self.profiles))

    @cached_property
    def batches(self) -> list[Batch]:
        return list(self.comparer.alone(self.comparer.candidates))

    def are_true(self, pairs: Pairs) -> Column:
        products = labels(self.products)
        return products[pairs[:, 0]] == products[pairs[:, 1]]

    def are_labelled(self, pairs: Pairs) -> Column:
        return np.array([*map(bool, self.products)])[pairs].all(axis=1)


def read_set(folder: Path) -> Catalogue:
    truth = read_table((folder / "truth.csv").read_bytes(), ["id", "product"])
    products = {row["id"]: row["product"] for row in truth}
    rows = read_table((folder / "offers.csv").read_bytes(), ["id", "shop", "name"])
    profiles = [_profile(row) for row in rows]
    labelled = [products.get(profile.record.id, "") for profile in profiles]
    return Catalogue(folder.name, profiles, labelled, is_scored=True)


def read_slices(folder: Path) -> Iterator[Catalogue]:
    """Whole brands from the set's large training file, so that look-alikes stay together."""
    path = folder / "training.csv.xz"
    if not path.exists():
        return
    rows = list(read_table(lzma.decompress(path.read_bytes()), ["id", "shop", "name", "product"]))
    brands: dict[str, str] = {}
    for row in sorted(rows, key=lambda row: (not row["brand"], row["shop"])):
        brands.setdefault(row["product"], (row["brand"] or row["name"]).casefold()[:4])
    parts = len(rows) // SLICE
    for part in range(min(parts, SLICES)):
        chosen = [r for r in rows if zlib.crc32(brands[r["product"]].encode()) % parts == part]
        yield Catalogue(folder.name, [*map(_profile, chosen)], [row["product"] for row in chosen])


def _profile(row: Row) -> Profile:
    texts = {name: row[name] for name in ("brand", "mpn", "currency", "description")}
    price = Decimal(row["price"]) if row["price"] else None
    return read_profile(Record(row["id"], row["shop"], row["name"], price=price, **texts))


def new_sites(whole: Catalogue) -> Iterator[Catalogue]:
    """Two shops with few offers, where a look-alike is as common as a match and has no rival."""
    chance = random.Random(0)
    offers_of = defaultdict(list)
    for position, product in enumerate(whole.products):
        offers_of[product].append(position)
    shared = [offers for product, offers in offers_of.items() if product and len(offers) > 1]
    for size, count in NEW_SITES.items():
        for _ in range(count):
            drawn = chance.sample(shared, min(size // 2, len(shared)))
            offers = dict(pair for one in drawn for pair in _two_offers(whole, one, chance))
            products = [whole.products[position] for position in offers]
            yield Catalogue(whole.name, list(offers.values()), products)


def _two_offers(
    whole: Catalogue, offers: list[int], chance: random.Random
) -> list[tuple[int, Profile]]:
    """An offer and, in the other shop, its match or a look-alike."""
    first, second = chance.sample(offers, 2)
    one, price = whole.profiles[first], whole.profiles[second].record.price
    look_alikes = [
        other
        for other in whole.comparer.index.nearest(first).tolist()
        if whole.products[other] not in ("", whole.products[first])
        and set(whole.profiles[other].words) != set(one.words)
    ]
    if look_alikes and chance.random() < 0.5:
        second = chance.choice(look_alikes[:NEAREST])
        theirs = whole.profiles[second].record
        # A shop's own sibling has that shop's price, which would give it away.
        is_own = theirs.shop == one.record.shop and price and theirs.price and one.record.price
        price = price * theirs.price / one.record.price if is_own else theirs.price
    other = whole.profiles[second]
    return [
        (first, replace(one, record=replace(one.record, shop="a"))),
        (second, replace(other, record=replace(other.record, shop="b", price=price))),
    ]
