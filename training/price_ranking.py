"""Fit the ranking of a page's prices: python -m training.price_ranking SOURCE...

A source is a folder with truth.jsonl and pages.tar.xz, or a shop's recording with its truth
beside it. Prints the figures with each site left out of the fit, and writes the weights.
"""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

import extraction.reading
from extraction.page import parse_page
from extraction.reading.claims import Markup
from extraction.reading.price import LEAST_CONFIDENCE
from extraction.reading.price_features import Candidate, Features
from extraction.reading.witnesses import Witnesses, gather_witnesses
from training.price_pages import LabelledPage, labelled_pages

Weights = dict[str, float]

# The fit starts from these guesses and is drawn back to them. Real pages move the common
# features; a sign that they seldom show, such as a price on unknown terms, keeps its guess.
GUESSES: Weights = {
    "shown": -3.5, "unshown": -1.5, "near_title": 5, "near_button": 2, "first_after_title": 1.5,
    "alone": 1, "repeated": 0.5, "emphasised": 0.5, "unsigned": -1, "in_prose": -2.5,
    "hidden": -2.5, "elsewhere": -5, "aside": -1, "selected": 2, "unselected": -1.5,
    "dearer_choice": -3, "called_price": 1, "price_class": 1, "follows_former": 1,
    "other_class": -2, "cheaper_on_terms": -5, "undercut": -2.5, "discounted": -4,
    "despite_notice": -7, "claimed": 2.5, "claimed_by_schema": 1, "claimed_as_selected": 4,
    "in_scripts": 1,
}  # fmt: skip
PENALTY = 1.0  # on the squared distance from the guesses
WRONG_LABELS = 0.01  # their assumed share, so that no one page can drag a weight
FOLDS = 10
# How much each way of seeing a page counts. Only the first two are scored.
VIEWS = {"as saved": 1.0, "markup hidden": 1.0, "names hidden": 0.5, "price removed": 0.3}
NAMED_BY_CODE = ("price_class", "in_scripts")
PRICE_BOX = 150  # characters around the price that go with it


@dataclass(frozen=True, slots=True)
class Example:
    collection: str
    site: str
    name: str
    view: str
    prices: frozenset[Decimal]
    candidates: list[tuple[Decimal, Features]]

    @property
    def is_answerable(self) -> bool:
        """Whether some ranking could give the right answer. No other example teaches anything."""
        return not self.prices or any(amount in self.prices for amount, _ in self.candidates)


def examples_of(labelled: LabelledPage) -> Iterator[Example]:
    page = parse_page(labelled.body, labelled.url)
    whole, bare = gather_witnesses(page, True), gather_witnesses(page, False)
    prices = labelled.prices
    views = {"as saved": whole.price_candidates(), "markup hidden": bare.price_candidates()}
    if prices is None:  # the markup is the label, so it cannot be a witness too
        prices = frozenset(filter(None, (claim.reading.price for claim in whole.claims)))
        if len(prices) != 1:
            return
        del views["as saved"]
    unclaimed = replace(bare, claims=[], markup=Markup())
    views["names hidden"] = [
        replace(each, signs=each.signs.difference(NAMED_BY_CODE))
        for each in unclaimed.price_candidates()
    ]
    views["price removed"] = _without_price(unclaimed, prices)
    for view, candidates in views.items():
        possible = [(each.amount, each.features) for each in candidates if each.may_be_price]
        right = frozenset() if view == "price removed" else prices
        yield Example(labelled.collection, labelled.site, labelled.name, view, right, possible)


def _without_price(seen: Witnesses, prices: frozenset[Decimal]) -> list[Candidate]:
    """The page as it would be if a script drew its price box. Few saved pages have no price."""
    places = [each.amount.start for each in seen.mentions if each.amount.value in prices]
    others = [
        each
        for each in seen.mentions
        if all(abs(each.amount.start - place) > PRICE_BOX for place in places)
    ]
    return replace(seen, mentions=others).price_candidates()


class Table:
    """All examples' candidates as one matrix. Each example also has a row of zeros: no price."""

    def __init__(self, examples: Sequence[Example], names: Sequence[str]) -> None:
        rows, amount_starts, example_starts, right = [], [], [], []
        for example in examples:
            example_starts.append(len(amount_starts))
            amounts = dict.fromkeys(amount for amount, _ in example.candidates)
            for amount in (None, *amounts):
                amount_starts.append(len(rows))
                found = [features for value, features in example.candidates if value == amount]
                rows += [[each.get(name, 0.0) for name in names] for each in found or [{}]]
                right.append(amount in example.prices if amount else not example.prices)
        self.rows, self.right = np.array(rows), np.array(right)
        self.amount_starts, self.example_starts = np.array(amount_starts), np.array(example_starts)
        self.amount_of_row = np.repeat(range(len(right)), np.diff([*amount_starts, len(rows)]))
        self.example_of = np.repeat(range(len(examples)), np.diff([*example_starts, len(right)]))

    def shares(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each amount's probability, and the features of its best mention."""
        scores = self.rows @ weights
        best = np.lexsort((-scores, self.amount_of_row))[self.amount_starts]
        odds = np.exp(np.clip(scores[best], -50, 50))
        return odds / self.total(odds)[self.example_of], self.rows[best]

    def total(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self.example_starts)


def importance(examples: Sequence[Example]) -> np.ndarray:
    """Pages of one site are much alike, so a site counts by the square root of their number."""
    pages = Counter((each.site, each.view) for each in examples)
    counts = [VIEWS[each.view] / pages[each.site, each.view] ** 0.5 for each in examples]
    return np.array(counts) * [each.is_answerable for each in examples]


def fit(table: Table, counts: np.ndarray, guesses: Weights) -> np.ndarray:
    """The weights under which the right answers are likeliest (a conditional logit)."""
    start = np.array(list(guesses.values()), dtype=float)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        shares, features = table.shares(weights)
        right = table.total(shares * table.right)
        error = shares * (right[table.example_of] - table.right)
        slope = (error * (counts / (right + WRONG_LABELS))[table.example_of]) @ features
        moved = weights - start
        value = -counts @ np.log(right + WRONG_LABELS) + PENALTY * moved @ moved / 2
        return value, slope + PENALTY * moved

    return minimize(loss, start, jac=True, method="L-BFGS-B").x


def cross_validate(examples: Sequence[Example], guesses: Weights) -> tuple[Table, np.ndarray]:
    """Each amount's probability under weights that were fitted without its site."""
    table, counts = Table(examples, list(guesses)), importance(examples)
    sites = sorted({each.site for each in examples})
    folds = np.array([sites.index(each.site) % FOLDS for each in examples])
    unseen = np.zeros(len(table.right))
    for fold in range(FOLDS):
        left_out = folds[table.example_of] == fold
        unseen[left_out] = table.shares(fit(table, counts * (folds != fold), guesses))[0][left_out]
    return table, unseen


def log_loss(examples: Sequence[Example], table: Table, shares: np.ndarray) -> float:
    right = table.total(shares * table.right)
    return float(np.average(-np.log(right + WRONG_LABELS), weights=importance(examples)))


def best_amounts(table: Table, shares: np.ndarray) -> list[tuple[float, bool]]:
    """For each example, the likeliest amount's probability and whether it is right."""
    pairs = np.split(np.column_stack([shares, table.right]), table.example_starts[1:])
    best = (max(map(tuple, each[1:]), default=(0.0, 0.0)) for each in pairs)
    return [(share, bool(is_right)) for share, is_right in best]


def report(examples: Sequence[Example], table: Table, shares: np.ndarray) -> None:
    answers = list(zip(examples, best_amounts(table, shares), strict=True))
    scored = [pair for pair in answers if pair[0].view in ("as saved", "markup hidden")]
    for group in sorted({(each.collection, each.view) for each, _ in scored}):
        part = [pair for pair in scored if (pair[0].collection, pair[0].view) == group]
        given = [is_right for _, (share, is_right) in part if share >= LEAST_CONFIDENCE]
        f1 = 2 * sum(given) / (len(given) + sum(bool(each.prices) for each, _ in part))
        print(f"{', '.join(group):32}{len(part):4} pages  F1 {f1:.3f}  wrong {given.count(False)}")
    for low, high in ((0.2, LEAST_CONFIDENCE), (LEAST_CONFIDENCE, 0.8), (0.8, 0.95), (0.95, 1.0)):
        band = [answer for _, answer in scored if low < answer[0] <= high]
        stated, right = np.mean(band, axis=0)
        print(f"confidence {low}-{high}: {len(band)} pages, {stated:.3f} said, {right:.3f} right")
    print(f"log loss {log_loss(examples, table, shares):.4f}")


def report_features(examples: Sequence[Example]) -> None:
    whole = log_loss(examples, *cross_validate(examples, GUESSES))
    for name in GUESSES:
        others = {other: guess for other, guess in GUESSES.items() if other != name}
        loss = log_loss(examples, *cross_validate(examples, others))
        print(f"without {name:22} log loss {loss - whole:+.4f}")


def save(weights: Iterable[tuple[str, float]]) -> None:
    lines = [
        "# What each feature of a price candidate is worth, in log-odds against no price.",
        "# Written by `python -m training.price_ranking`; docs/accuracy.md credits the pages.",
        *(f"{name} = {weight:.2f}" for name, weight in weights),
    ]
    file = Path(extraction.reading.__file__).with_name("price_weights.toml")
    file.write_text("\n".join(lines) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="+", type=Path)
    parser.add_argument(
        "--same", action="append", default=[], metavar="SHOP=SITE",
        help="a recorded shop that the saved pages hold under another name",
    )  # fmt: skip
    parser.add_argument("--features", action="store_true", help="show what each feature earns")
    options = parser.parse_args()
    same = dict(pair.split("=") for pair in options.same)
    examples = [
        replace(example, site=same.get(example.site, example.site))
        for source in options.sources
        for page in labelled_pages(source)
        for example in examples_of(page)
    ]
    report(examples, *cross_validate(examples, GUESSES))
    if options.features:
        report_features(examples)
    weights = fit(Table(examples, list(GUESSES)), importance(examples), GUESSES)
    save(zip(GUESSES, weights, strict=True))


if __name__ == "__main__":
    main()
