"""The suffix-tree learner: nested repeats, innermost first, as a union-free expression.

Each element's children are a string of symbols. Back-to-back repeats in it are read off the
suffix array and replaced by one unit, until none is left. Siblings count as one symbol when they
match but for optional parts, since real records are rarely equal tag for tag.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import NamedTuple

from extraction.wrappers.lists.blocks import LONGEST_BLOCK, Repeat, Streams, block_of
from extraction.wrappers.lists.expressions import Term, generalise, group
from extraction.wrappers.peers import TEXT, Node, build_trees
from extraction.wrappers.suffixes import SuffixArray
from extraction.wrappers.tokens import encode

_LEAST_IN_COMMON = 0.5
_COMPARED_MODELS = 16
_MOST_ROUNDS = 8
_MATCHED_RECORDS = 40


class _Run(NamedTuple):
    start: int
    size: int
    copies: int


@dataclass(slots=True)
class _Piece:
    """One symbol of the string: a node, or the siblings that a folded repeat stands for."""

    symbol: Hashable
    term: Term
    nodes: list[Node]


def find_repeats(streams: Streams) -> list[Repeat]:
    folder = _Folder()
    for root in build_trees(streams):
        folder.fold(root, ())
    return [
        Repeat(blocks, partial(_expression, units))
        for units in folder.units.values()
        if (blocks := [block for unit in units if (block := block_of(unit.nodes))])
    ]


def _expression(units: list[_Piece]) -> str:
    general = generalise(unit.term for unit in units[:_MATCHED_RECORDS])
    return str(replace(general, repeated=True))


class _Folder:
    """Folds trees, and gathers the units of each repeat over all rows and pages."""

    def __init__(self) -> None:
        self.units: dict[Hashable, list[_Piece]] = defaultdict(list)
        self._models: dict[Hashable, list[set[str]]] = defaultdict(list)

    def fold(self, node: Node, path: tuple[str, ...]) -> tuple[Term, set[str]]:
        """The node's expression, and the names of everything in it."""
        names = {node.name}
        path = (*path, node.name)
        pieces = []
        for child in node.children:
            term, inside = self.fold(child, path)
            pieces.append(_Piece(self._symbol(path, term, inside), term, [child]))
            names |= inside
        for _ in range(_MOST_ROUNDS):
            if not (runs := _shortest_runs(tuple(encode([[p.symbol for p in pieces]])[0]))):
                break
            pieces = self._substitute(pieces, runs, path)
        return Term(node.name, tuple(piece.term for piece in pieces)), names

    def _symbol(self, path: tuple[str, ...], term: Term, names: set[str]) -> Hashable:
        if term.name == TEXT:
            return TEXT
        tag = term.name.partition(".")[0]
        models = self._models[path, tag]
        for number, model in enumerate(models):
            if len(names & model) > _LEAST_IN_COMMON * len(names | model):
                return tag, number
        if len(models) == _COMPARED_MODELS:
            return term.name
        models.append(names)
        return tag, len(models) - 1

    def _substitute(
        self, pieces: list[_Piece], runs: Sequence[_Run], path: tuple[str, ...]
    ) -> list[_Piece]:
        """A folded repeat keeps its unit's symbol, so that one copy matches several."""
        folded: list[_Piece] = []
        done = 0
        for start, size, copies in runs:
            end = start + size * copies
            units = [_joined(pieces[at : at + size]) for at in range(start, end, size)]
            self.units[path, units[0].symbol] += units
            term = generalise(unit.term for unit in units[:_MATCHED_RECORDS])
            nodes = [node for unit in units for node in unit.nodes]
            folded += pieces[done:start]
            folded.append(_Piece(units[0].symbol, replace(term, repeated=True), nodes))
            done = end
        return folded + pieces[done:]


def _joined(pieces: list[_Piece]) -> _Piece:
    if len(pieces) == 1:
        return pieces[0]
    nodes = [node for piece in pieces for node in piece.nodes]
    return _Piece(tuple(p.symbol for p in pieces), group([p.term for p in pieces]), nodes)


@lru_cache(maxsize=1024)
def _shortest_runs(symbols: tuple[int, ...]) -> tuple[_Run, ...]:
    """The tandem repeats with the shortest unit, left to right and not overlapping.

    Each ends in two copies that lie one unit apart below a suffix-tree node of that depth
    (Stoye and Gusfield's branching tandem repeats), and reaches left from there.
    """
    if len(set(symbols)) == len(symbols):
        return ()
    suffixes = SuffixArray([symbols])
    last_pairs: dict[int, list[int]] = defaultdict(list)
    for interval in suffixes.intervals():
        if (size := interval.length) <= LONGEST_BLOCK:
            found = set(suffixes.positions(interval))
            for at in found:
                after = at + size
                if after in found and suffixes.text[after] != suffixes.text[after + size]:
                    last_pairs[size].append(at)
    runs: list[_Run] = []
    size, free = min(last_pairs, default=0), 0
    for start in sorted(last_pairs[size]):
        end = start + 2 * size
        if start >= free:
            while start > free and symbols[start - 1] == symbols[start - 1 + size]:
                start -= 1
            runs.append(_Run(start, size, (end - start) // size))
            free = start + size * runs[-1].copies
    return tuple(runs)
