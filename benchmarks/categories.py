"""Accuracy of placing titles in categories: python -m benchmarks.categories FOLDER

FOLDER holds offers.csv (id, name), and its categories are there or in truth.csv (id, product,
category). Each run places a fifth of the products, one title each, after learning from the rest.
"""

import csv
import sys
import zlib
from collections import Counter
from pathlib import Path

from comparator.catalogue.categories.classifier import TitleClassifier

FOLDS = 5

Row = dict[str, str]


def main(folder: Path) -> None:
    rows = labelled_offers(folder)
    kinds = sorted({row["category"] for row in rows})
    known = sum((_place(rows, kinds, fold) for fold in range(FOLDS)), Counter[str]())
    unknown = sum((_place(rows, kinds, 0, kind) for kind in kinds), Counter[str]())
    for name, outcomes in (("unseen products", known), ("unseen categories", unknown)):
        shares = (f"{key} {count / outcomes.total():.3f}" for key, count in outcomes.most_common())
        print(f"{name} ({outcomes.total()}): {', '.join(shares)}")


def labelled_offers(folder: Path) -> list[Row]:
    rows: dict[str, Row] = {}
    for name in ("offers.csv", "truth.csv"):
        with (folder / name).open(encoding="utf-8") as file:
            for row in csv.DictReader(file):
                rows.setdefault(row["id"], {"product": row["id"]}).update(row)
    return [row for row in rows.values() if row.get("category")]


def _place(rows: list[Row], kinds: list[str], fold: int, unknown: str = "") -> Counter[str]:
    """With `unknown`, that category is left out of learning, and only its titles are scored."""
    held_out = [zlib.crc32(row["product"].encode()) % FOLDS == fold for row in rows]
    taught = (row for row, is_held in zip(rows, held_out, strict=True) if not is_held)
    classifier = TitleClassifier(
        (row["name"], kinds.index(row["category"])) for row in taught if row["category"] != unknown
    )
    asked = {row["product"]: row for row, is_held in zip(rows, held_out, strict=True) if is_held}
    answers = classifier.classify([row["name"] for row in asked.values()])
    return Counter(
        "unplaced" if answer is None else "right" if kinds[answer] == row["category"] else "wrong"
        for row, answer in zip(asked.values(), answers, strict=True)
        if unknown in ("", row["category"])
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
