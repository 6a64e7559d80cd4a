"""Trinity and tree merging behind one face: token streams in, slots and a description out."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

from extraction.wrappers.merging import merge_trees
from extraction.wrappers.tokens import Token
from extraction.wrappers.trinity import build_tree

Spot = tuple[int, int]  # a stream, and a token's position in it
Slot = Any  # a capture of the trinary tree, or a node of the pattern tree


class Template(NamedTuple):
    slots: dict[Spot, Slot]  # the slot that each data token fell into
    describe: Callable[[Mapping[Slot, str]], str]  # given the names of some slots


def _trinity(streams: Sequence[Sequence[Token]], data: Collection[Spot]) -> Template:
    tree = build_tree(streams, data)
    slots = {
        (page, position): capture
        for capture in tree.captures()
        for page, start, end in capture.texts
        for position in range(start, end)
        if (page, position) in data
    }
    return Template(slots, tree.expression)


def _tree(streams: Sequence[Sequence[Token]], data: Collection[Spot]) -> Template:
    tree = merge_trees(streams, data)
    slots = {
        (node.tree, node.position): pattern
        for pattern in tree.walk()
        if pattern.name
        for (node,) in pattern.occurrences
        if (node.tree, node.position) in data
    }
    return Template(slots, tree.schema)


LEARNERS = {"trinity": _trinity, "tree": _tree}
