"""Quinlan's C4.5 for numeric features and two classes: gain ratio and error-based pruning."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import log2, sqrt
from statistics import NormalDist, fmean
from typing import Any, NamedTuple

Features = Mapping[str, float]
Example = tuple[Features, bool]


@dataclass(frozen=True, slots=True)
class Leaf:
    answer: bool


@dataclass(frozen=True, slots=True)
class Branch:
    feature: str
    threshold: float
    at_most: "Tree"
    above: "Tree"


Tree = Leaf | Branch


class _Test(NamedTuple):
    feature: str
    threshold: float
    gain: float
    split_information: float


def classify(tree: Tree, features: Features) -> bool:
    while isinstance(tree, Branch):
        tree = tree.at_most if features[tree.feature] <= tree.threshold else tree.above
    return tree.answer


def tree_from_json(data: Mapping[str, Any]) -> Tree:
    """The reverse of `dataclasses.asdict`."""
    if "answer" in data:
        return Leaf(data["answer"])
    at_most, above = tree_from_json(data["at_most"]), tree_from_json(data["above"])
    return Branch(data["feature"], data["threshold"], at_most, above)


def learn_tree(examples: Sequence[Example], min_cases: int = 2, confidence: float = 0.25) -> Tree:
    """The defaults are C4.5's own. A lower `confidence` prunes harder."""
    return _grow(examples, min_cases, confidence)[0]


def _grow(examples: Sequence[Example], min_cases: int, confidence: float) -> tuple[Tree, float]:
    """The pruned tree, and the errors to expect from it on as many unseen cases."""
    positives = sum(label for _, label in examples)
    errors = min(positives, len(examples) - positives)
    leaf = Leaf(2 * positives > len(examples)), _expected_errors(errors, len(examples), confidence)
    test = _best_test(examples, min_cases) if errors else None
    if test is None:
        return leaf
    low = [example for example in examples if example[0][test.feature] <= test.threshold]
    high = [example for example in examples if example[0][test.feature] > test.threshold]
    at_most, low_errors = _grow(low, min_cases, confidence)
    above, high_errors = _grow(high, min_cases, confidence)
    if leaf[1] <= low_errors + high_errors:
        return leaf
    return Branch(test.feature, test.threshold, at_most, above), low_errors + high_errors


def _best_test(examples: Sequence[Example], min_cases: int) -> _Test | None:
    """The best gain ratio among tests of at least average gain: lopsided splits flatter it."""
    tests = []
    for feature in examples[0][0]:
        if cuts := list(_cuts(examples, feature, min_cases)):
            best = max(cuts, key=lambda cut: cut.gain)
            # Release 8 charges for the choice of threshold, or many-valued features would win.
            tests.append(best._replace(gain=best.gain - log2(len(cuts)) / len(examples)))
    if not (useful := [test for test in tests if test.gain > 1e-9]):
        return None
    average = fmean(test.gain for test in useful) - 1e-9
    strong = (test for test in useful if test.gain >= average)
    return max(strong, key=lambda test: test.gain / test.split_information)


def _cuts(examples: Sequence[Example], feature: str, min_cases: int) -> Iterator[_Test]:
    ordered = sorted((features[feature], label) for features, label in examples)
    total, positives = len(ordered), sum(label for _, label in ordered)
    low = low_positives = 0
    for value, cases in groupby(ordered, key=lambda case: case[0]):
        labels = [label for _, label in cases]
        low, low_positives = low + len(labels), low_positives + sum(labels)
        if min_cases <= low <= total - min_cases:
            high = total - low
            left = low * _entropy(low_positives, low)
            left += high * _entropy(positives - low_positives, high)
            gain = _entropy(positives, total) - left / total
            yield _Test(feature, float(value), gain, _entropy(low, total))


def _entropy(part: int, whole: int) -> float:
    return -sum(count / whole * log2(count / whole) for count in (part, whole - part) if count)


def _expected_errors(errors: int, cases: int, confidence: float) -> float:
    """The upper confidence limit of a leaf's errors: exact for none, else Wilson's."""
    if not errors:
        return float(cases * (1 - confidence ** (1 / cases)))
    deviations = NormalDist().inv_cdf(1 - confidence)
    squared, seen = deviations**2, errors + 0.5
    spread = deviations * sqrt(seen * (1 - seen / cases) + squared / 4)
    return cases * (seen + squared / 2 + spread) / (cases + squared)
