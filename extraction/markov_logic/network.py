"""Weighted formulas, and the most probable labelling of a world under them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from operator import add, itemgetter
from typing import Any

from extraction.markov_logic.formulas import Formula, Guard, World, parse_formulas

FORMAT = 1

Allowed = Mapping[int, Collection[str]]
Feature = tuple[str, str]  # a formula's text, and the fact that its `+f` stands for
_Table = list[list[float]]  # by the label of x, then of y; one row if there is no y
_Links = list[list[tuple[int, Sequence[Sequence[float]]]]]
_Path = tuple[float, tuple[int, ...], int]  # score, labels so far, bits of unique labels used


class Unsatisfiable(ValueError):
    """No labelling was found that keeps the hard formulas."""


@dataclass(frozen=True, slots=True)
class Solution:
    labels: list[str]
    score: float  # the log of its probability, up to a constant of the world


class Network:
    """Each object gets exactly one of `labels`, and at most one object gets each of `unique`.

    Inference is dynamic programming that keeps the `width` best states at each object. It is
    exact while they all fit, as in a chain with `width` labels and none unique.
    """

    def __init__(
        self,
        labels: Sequence[str],
        formulas: Iterable[str],
        unique: Collection[str] = (),
        width: int = 8,
    ) -> None:
        self.labels = tuple(labels)
        self.formulas = tuple(formulas)
        self.unique = tuple(unique)
        self.width = width
        self.weights: dict[Feature, float] = {}
        self._bits = [(label in unique) << index for index, label in enumerate(labels)]
        self._soft: dict[Guard, list[Formula]] = defaultdict(list)
        self._by_text: dict[str, Formula] = {}
        self._tables: dict[Guard, dict[str, _Table]] = defaultdict(dict)
        for line in self.formulas:
            for formula in parse_formulas(line, self.labels):
                if formula.hard:
                    self._add_to_table(formula, "", inf)
                else:
                    self._soft[formula.guard].append(formula)
                    self._by_text[formula.text] = formula

    def add_weight(self, feature: Feature, amount: float) -> None:
        text, fact = feature
        self.weights[feature] = self.weights.get(feature, 0.0) + amount
        self._add_to_table(self._by_text[text], fact, amount)

    def counts(self, world: World, labels: Sequence[str]) -> Counter[Feature]:
        """How many groundings of each soft formula are true, up to a constant of the world."""
        chosen = [self.labels.index(label) for label in labels]
        counts: Counter[Feature] = Counter()
        for guard, formulas in self._soft.items():
            for x, y, facts in guard.groundings(world):
                for formula in formulas:
                    if chosen[x] in formula.x_labels and chosen[y] in formula.y_labels:
                        for fact in facts:
                            counts[formula.text, fact] += formula.sign
        return counts

    def infer(
        self,
        world: World,
        allowed: Allowed | None = None,
        bonus: Sequence[Sequence[float]] | None = None,
    ) -> Solution:
        """The most probable labelling.

        `allowed` narrows the labels of the objects that it names. `bonus` is soft evidence: for
        each object, a score to add to each label.
        """
        own, links = self._ground(world)
        for index, labels in (allowed or {}).items():
            own[index].append([0.0 if label in labels else -inf for label in self.labels])
        for index, row in enumerate(bonus or ()):
            own[index].append(row)
        scores = [list(map(sum, zip(*rows, strict=True))) for rows in own]
        score, chosen, _ = self._search(scores, links)
        return Solution([self.labels[index] for index in chosen], score)

    def to_json(self) -> dict[str, Any]:
        weights: dict[str, dict[str, float]] = defaultdict(dict)
        for (text, fact), weight in sorted(self.weights.items()):
            if rounded := round(weight, 3):
                weights[text][fact] = rounded
        return {
            "format": FORMAT,
            "labels": list(self.labels),
            "unique": list(self.unique),
            "width": self.width,
            "formulas": list(self.formulas),
            "weights": dict(weights),
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Network":
        if data.get("format") != FORMAT:
            raise ValueError(f"This version reads Markov logic networks of format {FORMAT} only.")
        network = cls(data["labels"], data["formulas"], data["unique"], data["width"])
        for text, by_fact in data["weights"].items():
            for fact, weight in by_fact.items():
                network.add_weight((text, fact), weight)
        return network

    def _add_to_table(self, formula: Formula, fact: str, amount: float) -> None:
        """Formulas with one guard are summed ahead, so grounding costs one look-up for all."""
        size, paired = len(self.labels), formula.guard.relation is not None
        tables = self._tables[formula.guard]
        if fact not in tables:
            tables[fact] = [[0.0] * size for _ in range(size if paired else 1)]
        rows, columns = (formula.x_labels, formula.y_labels) if paired else ({0}, formula.x_labels)
        for row in rows:
            for column in columns:
                tables[fact][row][column] += formula.sign * amount

    def _ground(self, world: World) -> tuple[list[list[Sequence[float]]], _Links]:
        """For each object, its own scores, and the tables that link it to earlier objects."""
        nothing = [0.0] * len(self.labels)
        own: list[list[Sequence[float]]] = [[nothing] for _ in world.facts]
        links: _Links = [[] for _ in world.facts]
        for guard, tables in self._tables.items():
            for x, y, facts in guard.groundings(world):
                found = filter(None, map(tables.get, facts))
                if not guard.relation:
                    own[x] += map(itemgetter(0), found)
                elif x < y:
                    links[y] += [(x, table) for table in found]
                elif y < x:
                    links[x] += [(y, list(zip(*table, strict=True))) for table in found]
                else:
                    own[x] += [[row[at] for at, row in enumerate(table)] for table in found]
        return own, links

    def _search(self, scores: list[list[Any]], links: _Links) -> _Path:
        last_needed = {earlier: index for index, found in enumerate(links) for earlier, _ in found}
        paths: list[_Path] = [(0.0, (), 0)]
        needed: list[int] = []
        for index, own in enumerate(scores):
            open_labels = [(at, bit) for at, bit in enumerate(self._bits) if own[at] > -inf]
            steps = []
            for path in paths:
                score, chosen, used = path
                gains = own
                for earlier, table in links[index]:
                    gains = list(map(add, gains, table[chosen[earlier]]))
                steps += [
                    (score + gains[at], at, path) for at, bit in open_labels if not bit & used
                ]
            needed = [at for at in (*needed, index) if last_needed.get(at, 0) > index]
            paths = self._best_states(steps, needed)
        return paths[0]

    def _best_states(self, steps: list[tuple[float, int, _Path]], needed: list[int]) -> list[_Path]:
        """Of paths that later objects cannot tell apart, only the best can win."""
        steps.sort(key=itemgetter(0), reverse=True)
        view = itemgetter(*needed) if needed else len
        states: dict[tuple[int, object], _Path] = {}
        for score, label, (_, chosen, used) in steps:
            if score == -inf or len(states) == self.width:
                break
            chosen += (label,)
            used |= self._bits[label]
            states.setdefault((used, view(chosen)), (score, chosen, used))
        if not states:
            raise Unsatisfiable("The hard formulas leave no label for one of the objects.")
        return list(states.values())
