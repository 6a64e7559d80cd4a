"""Accuracy of placing titles in categories: python -m benchmarks.categories FOLDER

FOLDER holds offers.csv (id, name) and truth.csv (id, product, category).
"""

import sys
import zlib
from collections import Counter
from pathlib import Path

from comparator.catalogue.categories.classifier import TitleClassifier
from extraction.tables import read_table

FOLDS = 5


def main(folder: Path) -> None:
    truth = read_table((folder / "truth.csv").read_bytes(), ["id", "product", "category"])
    offers = read_table((folder / "offers.csv").read_bytes(), ["id", "name"])
    names = {row["id"]: row["name"] for row in offers}
    categories = sorted({row["category"] for row in truth})
    examples = [(names[row["id"]], categories.index(row["category"])) for row in truth]
    by_product = [zlib.crc32(row["product"].encode()) % FOLDS for row in truth]
    print("unseen products:", _cross_validate(examples, by_product))
    print("unseen categories:", _cross_validate(examples, [label for _, label in examples]))


def _cross_validate(examples: list[tuple[str, int]], folds: list[int]) -> str:
    outcomes: Counter[str] = Counter()
    rows = list(zip(examples, folds, strict=True))
    for held_out in set(folds):
        classifier = TitleClassifier(example for example, fold in rows if fold != held_out)
        for title, label in (example for example, fold in rows if fold == held_out):
            answer = classifier.classify(title)
            outcomes["unplaced" if answer is None else "right" if answer == label else "wrong"] += 1
    return ", ".join(f"{name} {count / len(rows):.3f}" for name, count in outcomes.most_common())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
