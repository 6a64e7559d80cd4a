"""Fit the sentiment model: python -m training.sentiment FOLDER

FOLDER holds sentences.csv (id, product, text) and truth.csv (id, sentiment, rating, aspects).
Also prints how many of the quotes shown as praise or complaint are so, each product left out.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from sklearn.linear_model import LogisticRegression

import extraction.opinions
from extraction.opinions.aspects import sentence_opinions
from extraction.opinions.learned import learn_judge
from extraction.opinions.sentiment import Weights, features, probabilities
from extraction.tables import read_table

CREDIT = "Fitted to review sentences rated for Hutto and Gilbert 2014 (vaderSentiment, MIT)."


Row = dict[str, str]


def main(folder: Path) -> None:
    sentences = read_table((folder / "sentences.csv").read_bytes(), ["id", "product", "text"])
    labels = ["sentiment", "rating", "aspects"]
    truth = {r["id"]: r for r in read_table((folder / "truth.csv").read_bytes(), ["id", *labels])}
    rows = [
        {"product": row["product"], "text": row["text"]} | {n: truth[row["id"]][n] for n in labels}
        for row in sentences
    ]

    outcomes: dict[str, list[bool]] = defaultdict(list)
    for product in sorted({row["product"] for row in rows}):
        others = [row for row in rows if row["product"] != product]
        weights = _fit(others)
        # The raters' verdicts stand in for stars, and the English word lists are left unused.
        learned = learn_judge((r["text"], 5 if float(r["rating"]) > 0 else 1) for r in others)
        for row in (row for row in rows if row["product"] == product):
            for name, is_right in _outcomes(row, weights):
                outcomes[name].append(is_right)
            if said := learned.judge(row["text"]):
                outcomes["sentences that the learned judge is sure of"].append(
                    said == row["sentiment"]
                )
    for name, results in sorted(outcomes.items()):
        print(f"{name}: {sum(results)} of {len(results)} right, {fmean(results):.3f}")

    saved = json.dumps({"credit": CREDIT, "weights": _fit(rows)}, indent=1)
    Path(extraction.opinions.__file__).with_name("weights.json").write_text(saved + "\n")


def _fit(rows: list[Row]) -> Weights:
    found = [features(row["text"]) for row in rows]
    model = LogisticRegression(fit_intercept=False, max_iter=1000)
    model.fit([list(values.values()) for values in found], [row["sentiment"] for row in rows])
    return {
        label: dict(zip(found[0], coefficients.round(3).tolist(), strict=True))
        for label, coefficients in zip(model.classes_, model.coef_, strict=True)
    }


def _outcomes(row: Row, weights: Weights) -> Iterator[tuple[str, bool]]:
    chances = probabilities(row["text"], weights)
    yield "all sentences", max(chances, key=chances.__getitem__) == row["sentiment"]
    shown = {
        (said, quote): aspect for aspect, said, quote in sentence_opinions(row["text"], weights)
    }
    for (said, quote), aspect in shown.items():
        is_right = said == row["sentiment"]
        yield "quotes, by their sentence's label", is_right
        if quote == row["text"]:
            yield "quotes that are whole sentences", is_right
        else:  # a mixed sentence's label says little of one clause
            is_right |= f"{aspect}:{'+' if said == 'positive' else '-'}" in row["aspects"]
        yield "quotes, with clauses also right by their aspect's label", is_right


if __name__ == "__main__":
    main(Path(sys.argv[1]))
