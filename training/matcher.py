"""Train the pair scorer of matching, or measure it on sources that it was not trained on.

    python -m training.matcher FOLDER... [--validate FOLDS]

Each FOLDER holds one folder for each set, with offers.csv, truth.csv (id,product) and perhaps
training.csv.xz. The sets of the shipped scorer are credited in docs/matching.md.
"""

import argparse
import json
import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from comparator.matching.clustering import Edge
from comparator.matching.decision import Joiner
from comparator.matching.forest import Column, Features, Forest, Node
from comparator.matching.scoring import PARAMETERS, SETTLED, Batch, Scorer, final_scores, survey
from training.matching_sets import Catalogue, new_sites, read_set, read_slices

RISING = re.compile(
    r"found|likeness| in (title|desc|order)|agreeing|margin|alone"
    r"|shared (friend|range)|friend$|model shared"
)
FALLING = re.compile(r"lacking|differing|rival|short of|price gap|put in")
MOST_PAIRS = 12_000  # from one catalogue
BINS = 63
WELL_HEARD = 4000  # true pairs; a set with fewer is weighted up
ALONE = {"max_iter": 70, "max_leaf_nodes": 20, "learning_rate": 0.2}
IN_CONTEXT = {"max_iter": 220, "max_leaf_nodes": 20, "learning_rate": 0.08}


def fit(examples: Iterable[tuple[Catalogue, list[Batch]]], **settings: Any) -> Forest:
    rows, truths, weights = [], [], []
    chance = np.random.default_rng(0)
    for catalogue, batches in examples:
        share = MOST_PAIRS / max(MOST_PAIRS, sum(len(pairs) for pairs, _ in batches))
        matches = sum(catalogue.are_true(pairs).sum() for pairs, _ in batches) * share
        weight = max(1, math.sqrt(WELL_HEARD / matches)) if catalogue.is_scored else 1
        for pairs, features in batches:
            kept = catalogue.are_labelled(pairs) & (chance.random(len(pairs)) < share)
            kept &= ~_are_mislabelled(catalogue.are_true(pairs), features)
            names = [name for name in features if name != SETTLED]
            rows.append(np.column_stack([features[name][kept] for name in names]))
            truths.append(catalogue.are_true(pairs)[kept])
            weights.append(np.full(kept.sum(), weight))
    signals = np.concatenate(rows).T
    cuts = [_cuts(column) for column in signals]
    # Given weights, scikit-learn takes longer to bin the signals than to grow the trees.
    bins = np.column_stack([*map(np.searchsorted, cuts, signals)])
    model = HistGradientBoostingClassifier(
        monotonic_cst=[_direction(name) for name in names],
        early_stopping=False,
        max_bins=BINS,
        max_features=0.2,
        min_samples_leaf=40,
        l2_regularization=10,
        random_state=0,
        **settings,
    ).fit(bins, np.concatenate(truths), np.concatenate(weights))
    # scikit-learn has no public way to read these trees.
    trees = [_export(tree.nodes, 0, cuts) for (tree,) in model._predictors]
    return Forest(names, [round(model._baseline_prediction.item(), 4), *trees])


def _cuts(column: Column) -> Column:
    """Where a tree may split a signal: between neighbouring values, and at even shares of many."""
    values = np.unique(column.astype(float).round(3))
    cuts = (values[:-1] + values[1:]) / 2
    if len(values) <= BINS:
        return cuts
    places = np.searchsorted(cuts, np.quantile(column, np.arange(1, BINS) / BINS))
    return cuts[np.unique(places.clip(max=len(cuts) - 1))]


def _are_mislabelled(truth: Column, features: Features) -> Column:
    """Whole, equal titles with two labels are mostly one product under two barcodes."""
    is_cut = features["brief cut short"] + features["full cut short"] > 0
    is_equal = (features["both lacking"] == 0) & (features["amounts agreeing"] > 0)
    is_equal &= (features["amounts differing"] == 0) & (features["packs agreeing"] >= 0)
    return ~truth & is_equal & ~is_cut & (features["pack on one side"] == 0)


def _direction(feature: str) -> int:
    """More in common never lowers a score, which keeps the trees sane on unfamiliar goods."""
    return -1 if FALLING.search(feature) else int(bool(RISING.search(feature)))


def _export(nodes: Any, at: int, cuts: list[Column]) -> Node:
    node = nodes[at]
    if node["is_leaf"]:
        return round(float(node["value"]), 3)
    feature = int(node["feature_idx"])
    threshold = round(float(cuts[feature][int(node["num_threshold"])]), 4)
    return [feature, threshold, *(_export(nodes, node[way], cuts) for way in ("left", "right"))]


def train(catalogues: list[Catalogue]) -> Scorer:
    alone = fit(((each, each.batches) for each in catalogues), **ALONE)
    surveys = ((each, survey(each.comparer, each.batches, alone)) for each in catalogues)
    return Scorer(
        alone, fit(((each, [(s.pairs, s.features)]) for each, s in surveys), **IN_CONTEXT)
    )


def scores_of(catalogue: Catalogue, scorer: Scorer) -> dict[Edge, float]:
    surveyed = survey(catalogue.comparer, catalogue.batches, scorer.alone)
    return final_scores(catalogue.comparer, surveyed, scorer.in_context)


def measure(catalogue: Catalogue, scores: dict[Edge, float]) -> tuple[float, float]:
    """Pairwise precision and recall of the clusters that these scores give."""
    starts = [[position] for position in range(len(catalogue.profiles))]
    right = claimed = 0
    for found in Joiner(catalogue.comparer.index).join(starts, scores):
        products = [catalogue.products[m] for m in found.members if catalogue.products[m]]
        right, claimed = right + _pairs_among(products), claimed + math.comb(len(products), 2)
    return right / max(claimed, 1), right / _pairs_among(catalogue.products)


def _pairs_among(products: list[str]) -> int:
    return sum(math.comb(count, 2) for product, count in Counter(products).items() if product)


def validate(catalogues: list[Catalogue], folds: int) -> None:
    """Prints each set's figures from a scorer that saw nothing of its source."""
    sources = list(dict.fromkeys(catalogue.source for catalogue in catalogues))
    for fold in range(min(folds, len(sources))):
        left_out = sources[fold::folds]
        scorer = train([other for other in catalogues if other.source not in left_out])
        for whole in catalogues:
            if whole.source in left_out and whole.is_scored:
                precision, recall = measure(whole, scores_of(whole, scorer))
                f1 = 2 * precision * recall / (precision + recall)
                print(f"{whole.name}: precision {precision:.3f}, recall {recall:.3f}, F1 {f1:.3f}")


def read_catalogues(folders: Iterable[Path]) -> list[Catalogue]:
    catalogues = []
    for path in (path for folder in folders for path in sorted(folder.glob("*/offers.csv"))):
        whole = read_set(path.parent)
        catalogues += [whole, *new_sites(whole), *read_slices(path.parent)]
    return catalogues


def save(scorer: Scorer) -> None:
    PARAMETERS.write_text(json.dumps(asdict(scorer), separators=(",", ":")) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description="Train or measure the pair scorer.")
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--validate", type=int, metavar="FOLDS", help="report, and save nothing")
    arguments = parser.parse_args()
    catalogues = read_catalogues(arguments.folders)
    if arguments.validate:
        validate(catalogues, arguments.validate)
    else:
        save(train(catalogues))


if __name__ == "__main__":
    main()
