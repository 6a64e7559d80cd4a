"""Train the pair scorer of matching, or measure it on offers that it was not trained on.

    python -m training.matcher OFFERS [--validate products|sets|candidates]

OFFERS holds one folder for each set, with offers.csv and truth.csv (id,product). The sets of the
shipped scorer are credited in docs/matching.md.
"""

import argparse
import json
import math
import random
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from comparator.matching.candidates import Index, Pairs
from comparator.matching.features import Comparer, labels
from comparator.matching.forest import Column, Features, Forest, Node
from comparator.matching.grouping import Joiner
from comparator.matching.profiles import Profile, read_profile
from comparator.matching.records import Record
from comparator.matching.repeats import listings, repeated_pairs
from comparator.matching.scoring import PARAMETERS, Scorer, Survey, score, shipped_scorer
from extraction.tables import read_table

RISING = re.compile(r"found|title likeness| in |agreeing|margin|alone|shared")
FALLING = re.compile(r"lacking|differing|rival|short of")
SMALL_CATALOGUES = {4: 120, 12: 60, 300: 4}  # offers in each: how many to draw from every set
WELL_HEARD = 1500  # offers that repeat a product
REPEATED_SHARE = 0.1
MOST_PAIRS = 60_000  # from one catalogue, for the first forest


@dataclass
class Catalogue:
    source: str
    profiles: list[Profile]
    products: list[str]
    weight: float = 1.0  # of each pair in training

    @cached_property
    def index(self) -> Index:
        return Index(self.profiles)

    @cached_property
    def halves(self) -> Column:
        return np.array([zlib.crc32(product.encode()) % 2 for product in self.products])

    @cached_property
    def candidates(self) -> tuple[Pairs, Features]:
        pairs = self.index.pairs(range(len(self.profiles)))
        shops = labels(profile.record.shop for profile in self.profiles)
        pairs = pairs[shops[pairs[:, 0]] != shops[pairs[:, 1]]]
        pairs = np.random.default_rng(0).permutation(pairs)[:MOST_PAIRS]
        return pairs, Comparer(
            self.index, listings(self.index, repeated_pairs(self.index))
        ).compare(pairs)

    def plausible(self, alone: Forest) -> tuple[Pairs, Features]:
        survey = Survey(self.index, range(len(self.profiles)), alone)
        return survey.pairs, survey.features()

    def are_true(self, pairs: Pairs) -> Column:
        products = labels(self.products)
        return products[pairs[:, 0]] == products[pairs[:, 1]]


def read_set(folder: Path) -> Catalogue:
    truth = read_table((folder / "truth.csv").read_bytes(), ["id", "product"])
    products = {row["id"]: row["product"] for row in truth}
    rows = read_table((folder / "offers.csv").read_bytes(), ["id", "shop", "name"])
    fields: list[dict[str, Any]] = [
        row.cells | {"price": Decimal(row["price"] or 0)} for row in rows
    ]
    records = [Record(**values) for values in fields]
    # A set with few matches would otherwise hardly be heard.
    repeats = len(products) - len(set(products.values()))
    weight = max(1.0, WELL_HEARD / repeats)
    profiles = [read_profile(record) for record in records]
    return Catalogue(folder.name, profiles, [products[record.id] for record in records], weight)


def small_catalogues(whole: Catalogue) -> Iterator[Catalogue]:
    """Look-alikes of which many lack their partner, as in a new site."""
    chance = random.Random(0)
    offers_of = defaultdict(list)
    for position, product in enumerate(whole.products):
        offers_of[product].append(position)
    shared = [offers for offers in offers_of.values() if len(offers) > 1]
    for size, count in SMALL_CATALOGUES.items():
        for _ in range(count):
            chosen: set[int] = set()
            while len(chosen) < size:
                offers = chance.sample(chance.choice(shared), chance.choice((1, 2, 2)))
                look_alikes = np.unique(whole.index.pairs(offers[:1])).tolist()
                chosen.update(offers, [chance.choice(look_alikes or offers)])
            yield _roughened(whole, sorted(chosen), chance)


def _roughened(whole: Catalogue, chosen: list[int], chance: random.Random) -> Catalogue:
    """Add what the sets lack: listings that a shop repeats, and prices that mean nothing."""
    chosen += [position for position in chosen if chance.random() < REPEATED_SHARE]
    profiles = [whole.profiles[position] for position in chosen]
    if chance.random() < 0.5:
        profiles = [_repriced(profile, chance) for profile in profiles]
    return Catalogue(whole.source, profiles, [whole.products[position] for position in chosen])


def _repriced(profile: Profile, chance: random.Random) -> Profile:
    price = Decimal(round(100 * chance.lognormvariate(0, 0.6)))
    return replace(profile, record=replace(profile.record, price=price, currency=""))


def fit(
    catalogues: list[Catalogue],
    read: Callable[[Catalogue], tuple[Pairs, Features]],
    held_out_half: int | None,
    **settings: Any,
) -> Forest:
    rows, truths, weights = [], [], []
    for catalogue in catalogues:
        pairs, features = read(catalogue)
        kept = (catalogue.halves[pairs] != held_out_half).all(axis=1)
        rows.append(np.column_stack(list(features.values()))[kept])
        truths.append(catalogue.are_true(pairs)[kept])
        weights.append(np.full(kept.sum(), catalogue.weight))
    model = HistGradientBoostingClassifier(
        monotonic_cst=[_direction(name) for name in features],
        early_stopping=False,
        max_bins=63,
        max_features=0.3,
        min_samples_leaf=40,
        l2_regularization=10,
        random_state=0,
        **settings,
    ).fit(np.concatenate(rows), np.concatenate(truths), np.concatenate(weights))
    # scikit-learn has no public way to read these trees.
    trees = [_export(tree.nodes, 0) for (tree,) in model._predictors]
    return Forest(list(features), [round(model._baseline_prediction.item(), 4), *trees])


def _direction(feature: str) -> int:
    """More in common never lowers a score, which keeps the trees sane on unfamiliar goods."""
    return -1 if FALLING.search(feature) else int(bool(RISING.search(feature)))


def _export(nodes: Any, at: int) -> Node:
    node = nodes[at]
    if node["is_leaf"]:
        return round(float(node["value"]), 3)
    test = [int(node["feature_idx"]), round(float(node["num_threshold"]), 4)]
    return [*test, _export(nodes, node["left"]), _export(nodes, node["right"])]


def train(catalogues: list[Catalogue], held_out_half: int | None = None) -> Scorer:
    alone = fit(
        catalogues, lambda c: c.candidates, held_out_half,
        max_iter=70, max_leaf_nodes=20, learning_rate=0.2,
    )  # fmt: skip
    among_rivals = fit(
        catalogues, lambda c: c.plausible(alone), held_out_half,
        max_iter=220, max_leaf_nodes=28, learning_rate=0.07,
    )  # fmt: skip
    return Scorer(alone, among_rivals)


def count_pairs(catalogue: Catalogue, scorer: Scorer, counted: Column) -> Counter[str]:
    """Match the whole catalogue, and count the partners that the counted offers were given."""
    everything = range(len(catalogue.profiles))
    scores = score(catalogue.index, everything, scorer)
    sizes = Counter(catalogue.products)
    counts: Counter[str] = Counter()
    for found in Joiner(catalogue.index).join([[position] for position in everything], scores):
        here = Counter(catalogue.products[member] for member in found.members)
        for product in (catalogue.products[m] for m in found.members if counted[m]):
            counts.update(
                right=here[product] - 1, claimed=len(found.members) - 1, true=sizes[product] - 1
            )
    return counts


def report(name: str, counts: Counter[str]) -> None:
    right, claimed, true = counts["right"], counts["claimed"], counts["true"]
    print(f"{name}: precision {right / claimed:.3f}, recall {right / true:.3f},", end=" ")
    print(f"F1 {2 * right / (claimed + true):.3f}")


def validate_by_product(sets: list[Catalogue], catalogues: list[Catalogue]) -> None:
    scorers = [train(catalogues, held_out_half=half) for half in (0, 1)]
    for whole in sets:
        parts = (count_pairs(whole, scorers[half], whole.halves == half) for half in (0, 1))
        report(whole.source, sum(parts, Counter()))


def validate_by_set(sets: list[Catalogue], catalogues: list[Catalogue]) -> None:
    for whole in sets:
        scorer = train([other for other in catalogues if other.source != whole.source])
        report(whole.source, count_pairs(whole, scorer, np.ones(len(whole.profiles))))


def validate_candidates(sets: list[Catalogue]) -> None:
    """The share of true pairs that are compared at all."""
    for whole in sets:
        everything = range(len(whole.profiles))
        pairs = Survey(whole.index, everything, shipped_scorer().alone).candidates
        true = sum(math.comb(size, 2) for size in Counter(whole.products).values())
        print(f"{whole.source}: {len(pairs):,} pairs hold {whole.are_true(pairs).sum() / true:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Train or measure the pair scorer.")
    parser.add_argument("offers", type=Path)
    parser.add_argument(
        "--validate", choices=["products", "sets", "candidates"], help="report, and save nothing"
    )
    arguments = parser.parse_args()
    sets = [read_set(path.parent) for path in sorted(arguments.offers.glob("*/offers.csv"))]
    catalogues = sets + [small for whole in sets for small in small_catalogues(whole)]
    if arguments.validate == "products":
        validate_by_product(sets, catalogues)
    elif arguments.validate == "sets":
        validate_by_set(sets, catalogues)
    elif arguments.validate == "candidates":
        validate_candidates(sets)
    else:
        PARAMETERS.write_text(json.dumps(asdict(train(catalogues)), separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
