"""Trees as tree merging sees them, and the recognition of peers among their nodes."""

from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from statistics import fmean

from extraction.wrappers.tokens import Kind, Token, stable_names

PEER_THRESHOLD = 0.5
MAX_DEPTH = 120  # deeper nodes count as children of their ancestor at this depth
COMPARED_LEVELS = 3
COMPARED_CHILDREN = 12
COMPARED_PEERS = 16
TEXT = "#text"

_content = attrgetter("content")


@dataclass(slots=True, eq=False)
class Node:
    """An element or a run of text in one of the merged trees."""

    token: Token
    tree: int  # which of the trees
    position: int  # of the token, in that tree's stream
    children: list["Node"] = field(default_factory=list)
    content: int = 0  # equal for identical subtrees

    @property
    def name(self) -> str:
        """Such as `p.price`, or `#text`."""
        return TEXT if self.token.kind is Kind.TEXT else self.token.key[1:-1]


def build_trees(
    streams: Sequence[Sequence[Token]], data: Container[tuple[int, int]] = ()
) -> list[Node]:
    """One tree a stream. Tokens in `data`, as (stream, position), are unlike any other token."""
    contents: dict[Hashable, int] = {}
    roots = []
    for tree, tokens in enumerate(streams):
        unclosed: list[Node] = []
        for position, token in enumerate(tokens):
            if token.kind is Kind.CLOSE:
                node = unclosed.pop()
            else:
                node = Node(token, tree, position)
                if unclosed:
                    unclosed[min(len(unclosed), MAX_DEPTH) - 1].children.append(node)
                else:
                    roots.append(node)
                if token.kind is Kind.OPEN:
                    unclosed.append(node)
                    continue
            key: Hashable = (tree, node.position)
            if key not in data:
                key = (node.token.key, *map(_content, node.children))
            node.content = contents.setdefault(key, len(contents))
    return roots


Shape = tuple[str, tuple["Shape", ...]]


class Peers:
    """Gives sibling nodes one symbol when they play the same part in the template."""

    def __init__(self) -> None:
        self._shapes: dict[tuple[int, int], Shape] = {}
        self._scores: dict[tuple[Shape, Shape], float] = {}

    def symbols(self, siblings: Iterable[Iterable[Node]]) -> list[tuple[int, ...]]:
        """Each list of nodes as a list of symbols."""
        numbers: dict[Hashable, int] = {}
        models: dict[str, list[Shape]] = defaultdict(list)
        return [
            tuple(numbers.setdefault(self._role(node, models), len(numbers)) for node in nodes)
            for nodes in siblings
        ]

    def _role(self, node: Node, models: dict[str, list[Shape]]) -> Hashable:
        """A class says what a node is for. Without one, its id or else its subtree decides."""
        name = node.name
        if name.startswith("body."):
            return "body"  # its class often names the product or its category
        if name == TEXT or "." in name:
            return name
        if ids := stable_names(node.token.element.get("id", "")):
            return name, ids
        shape = self._shape(node, COMPARED_LEVELS)
        for model in models[name]:
            if self._similarity(shape, model) >= PEER_THRESHOLD:
                return model
        if len(models[name]) < COMPARED_PEERS:
            models[name].append(shape)
        return shape

    def _shape(self, node: Node, levels: int) -> Shape:
        """A subtree's top levels without text or repeats, so that a list's length is no matter."""
        key = (node.content, levels)
        if key not in self._shapes:
            below = (self._shape(child, levels - 1) for child in node.children if levels)
            self._shapes[key] = (node.name, tuple(dict.fromkeys(below))[:COMPARED_CHILDREN])
        return self._shapes[key]

    def _similarity(self, one: Shape, other: Shape) -> float:
        """Top-down tree matching, from 0 to 1: each child is scored by its best counterpart."""
        if one[0] != other[0]:
            return 0.0
        if one == other:
            return 1.0
        if (one, other) not in self._scores:
            table = [[self._similarity(a, b) for b in other[1]] for a in one[1]]
            best = [max(line, default=0.0) for line in (*table, *zip(*table, strict=True))]
            root_share = 1 / (1 + max(len(one[1]), len(other[1])))
            self._scores[one, other] = root_share + (1 - root_share) * fmean(best or [0.0])
        return self._scores[one, other]
