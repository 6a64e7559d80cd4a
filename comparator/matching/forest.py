"""Gradient-boosted trees, applied with numpy alone."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Column = NDArray[Any]  # one number for each pair
Features = dict[str, Column]
Node = float | list[Any]  # a leaf's value, or [feature, threshold, node up to it, node above it]


@dataclass(frozen=True, slots=True)
class Forest:
    features: list[str]
    trees: list[Node]

    def probabilities(self, features: Features) -> Column:
        columns = [features[name] for name in self.features]
        log_odds = np.zeros(len(columns[0]))
        everything = np.arange(len(log_odds))
        pending = [(tree, everything) for tree in self.trees]
        while pending:
            node, rows = pending.pop()
            if not isinstance(node, list):
                log_odds[rows] += node
            elif len(rows):
                feature, threshold, low, high = node
                is_low = columns[feature].take(rows) <= threshold
                pending += [(low, rows.compress(is_low)), (high, rows.compress(~is_low))]
        return 1 / (1 + np.exp(-log_odds))
