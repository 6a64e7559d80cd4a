"""Fit the sentiment model: python -m training.sentiment FOLDER

FOLDER holds sentences.csv (id, product, text) and truth.csv (id, sentiment).
"""

import json
import sys
from pathlib import Path

from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

import extraction.opinions
from extraction.opinions.sentiment import features
from extraction.tables import read_table

CREDIT = "Fitted to review sentences rated for Hutto and Gilbert 2014 (vaderSentiment, MIT)."


def main(folder: Path) -> None:
    rows = read_table((folder / "sentences.csv").read_bytes(), ["id", "product", "text"])
    labelled = read_table((folder / "truth.csv").read_bytes(), ["id", "sentiment"])
    truth = {row["id"]: row["sentiment"] for row in labelled}
    found = [features(row["text"]) for row in rows]
    inputs = [list(values.values()) for values in found]
    labels = [truth[row["id"]] for row in rows]

    model = LogisticRegression(fit_intercept=False, max_iter=1000)
    products = [row["product"] for row in rows]
    unseen = cross_val_predict(model, inputs, labels, groups=products, cv=LeaveOneGroupOut())
    print(f"accuracy with each product left out: {(unseen == labels).mean():.3f}")

    model.fit(inputs, labels)
    weights = {
        label: dict(zip(found[0], row.round(3).tolist(), strict=True))
        for label, row in zip(model.classes_, model.coef_, strict=True)
    }
    saved = json.dumps({"credit": CREDIT, "weights": weights}, indent=1)
    Path(extraction.opinions.__file__).with_name("weights.json").write_text(saved + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
