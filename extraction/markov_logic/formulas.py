"""First-order formulas over one or two objects, and their grounding in a world.

    Struck(x) => OldPrice(x)                      soft: its weight is learned
    Larger(x, y) & OldPrice(x) & Price(y)         a conjunction; `!` negates a literal
    Next(x, y) & More(y) => Start(x) | More(x).   the full stop makes it hard
    Has(x, +f) => Label(x, +a)                    one weight for each fact and label

A predicate named like a label is a query predicate. Every other one is evidence.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

_LITERAL = re.compile(r"\s*(!?)([^\s()!]+)\(\s*([xy])\s*(?:,\s*([xy]|\+\w+)\s*)?\)\s*")
_ANY_LABEL = re.compile(r"Label\(\s*([xy])\s*,\s*(\+\w+)\s*\)")
_NO_FACT = ("",)


class FormulaError(ValueError):
    """The formula is not one that this engine can ground."""


@dataclass(frozen=True, slots=True)
class World:
    """The evidence: the facts that hold for each object, and relations as pairs of positions.

    `Next` relates each object to the one after it, unless `relations` says otherwise.
    """

    facts: Sequence[Collection[str]]
    relations: Mapping[str, Collection[tuple[int, int]]] = field(default_factory=dict)

    def pairs(self, relation: str) -> Collection[tuple[int, int]]:
        if relation == "Next" and relation not in self.relations:
            return [(index, index + 1) for index in range(len(self.facts) - 1)]
        return self.relations.get(relation, ())


class _Literal(NamedTuple):
    holds: bool
    predicate: str
    variable: str
    argument: str | None


@dataclass(frozen=True, slots=True)
class Guard:
    """The evidence part of a formula. Formulas that share one are grounded together."""

    conditions: frozenset[tuple[str, str, bool]]  # variable, fact, whether it must hold
    relation: str | None
    each_fact_of: str | None  # the variable of `Has(x, +f)`

    def groundings(self, world: World) -> Iterator[tuple[int, int, Collection[str]]]:
        """Each x and y that the evidence allows, with the facts that `+f` stands for."""
        facts = world.facts
        indices = range(len(facts))
        pairs = world.pairs(self.relation) if self.relation else zip(indices, indices, strict=True)
        for variable, fact, holds in self.conditions:
            side = variable == "y"
            pairs = [pair for pair in pairs if (fact in facts[pair[side]]) == holds]
        side = self.each_fact_of == "y"
        for pair in pairs:
            yield pair[0], pair[1], facts[pair[side]] if self.each_fact_of else _NO_FACT


@dataclass(frozen=True, slots=True)
class Formula:
    """A conjunction that adds its weight when true, or an implication that loses it when false."""

    text: str
    guard: Guard
    x_labels: frozenset[int]
    y_labels: frozenset[int]
    sign: int
    hard: bool


def parse_formulas(text: str, labels: Sequence[str]) -> list[Formula]:
    """The formulas that a line stands for: one for each label in place of `Label(x, +a)`."""
    if template := _ANY_LABEL.search(text):
        before, after = text[: template.start()], text[template.end() :]
        texts = (f"{before}{label}({template[1]}){after}" for label in labels)
        return [formula for each in texts for formula in parse_formulas(each, labels)]
    hard = text.endswith(".")
    body, arrow, head = text.removesuffix(".").partition("=>")
    if hard and not arrow:
        raise FormulaError(f"A hard formula must be an implication: {text}")
    literals = [_literal(part, text) for part in body.split("&")]
    for part in head.split("|") if arrow else ():
        literal = _literal(part, text)
        literals.append(literal._replace(holds=not literal.holds))
    queries = [literal for literal in literals if literal.predicate in labels]
    guard = _guard([literal for literal in literals if literal not in queries], text)
    if not guard.relation and any(literal.variable == "y" for literal in literals):
        raise FormulaError(f"y needs a relation such as Next(x, y): {text}")
    if hard and guard.each_fact_of:
        raise FormulaError(f"A hard formula has no weight to give to each fact: {text}")
    x_labels, y_labels = (_labels_left(queries, variable, labels) for variable in "xy")
    return [Formula(text, guard, x_labels, y_labels, -1 if arrow else 1, hard)]


def _literal(part: str, text: str) -> _Literal:
    if not (match := _LITERAL.fullmatch(part)):
        raise FormulaError(f"Cannot read {part.strip()!r} in: {text}")
    return _Literal(not match[1], match[2], match[3], match[4])


def _guard(evidence: list[_Literal], text: str) -> Guard:
    conditions = set()
    relation = each_fact_of = None
    for holds, predicate, variable, argument in evidence:
        if argument is None:
            conditions.add((variable, predicate, holds))
        elif holds and predicate == "Has" and argument.startswith("+") and not each_fact_of:
            each_fact_of = variable
        elif holds and (variable, argument) == ("x", "y") and not relation:
            relation = predicate
        else:
            raise FormulaError(f"Only one relation of (x, y) and one Has may be premises: {text}")
    return Guard(frozenset(conditions), relation, each_fact_of)


def _labels_left(queries: list[_Literal], variable: str, labels: Sequence[str]) -> frozenset[int]:
    own = [literal for literal in queries if literal.variable == variable]
    return frozenset(
        index
        for index, label in enumerate(labels)
        if all((literal.predicate == label) == literal.holds for literal in own)
    )
