"""The three learners. Each says which slot a token fell into, and how to find that slot again."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, ClassVar, Protocol

from lxml.html import HtmlElement

from extraction.wrappers.anchors import Example, Narrowing, Step, learn_anchor, narrow_path
from extraction.wrappers.contexts import learn_context
from extraction.wrappers.merging import Pattern, Role, merge_trees
from extraction.wrappers.rules import Locator
from extraction.wrappers.samples import Study
from extraction.wrappers.tokens import Kind, Token
from extraction.wrappers.trinity import TrinaryNode, build_tree

Spot = tuple[int, int]  # a sample, and a token's position in it
SlotKey = Any  # a capture of the trinary tree, or a node of the merged tree


class Learner(Protocol):
    name: ClassVar[str]

    def __init__(self, studies: Sequence[Study]) -> None: ...

    def slot_at(self, sample: int, position: int) -> SlotKey | None:
        """The slot that holds this token, or None if the token is template."""

    def locate(self, examples: Sequence[Example], narrowing: Narrowing) -> Locator | None:
        """How to find these places of one slot on other pages, if the learner can tell."""

    def describe(self, names: Mapping[SlotKey, str]) -> str:
        """The template, for people to read, given the names of some slots."""


def _labelled_spots(studies: Sequence[Study]) -> set[Spot]:
    """The tokens that show a label. They are data even if all the samples have the same."""
    return {
        (number, sighting.position)
        for number, study in enumerate(studies)
        for sightings in study.sightings.values()
        for sighting in sightings
    }


class Trinity:
    """Finds a capture by the patterns on both of its sides."""

    name: ClassVar[str] = "trinity"

    def __init__(self, studies: Sequence[Study]) -> None:
        self._tree = build_tree([study.tokens for study in studies], _labelled_spots(studies))
        self._captures: list[list[TrinaryNode | None]] = [[None] * len(s.tokens) for s in studies]
        for capture in self._tree.captures():
            for page, start, end in capture.texts:
                self._captures[page][start:end] = [capture] * (end - start)
        self._in_patterns = {
            study.index: {t for t, c in zip(study.tokens, captures, strict=True) if c is None}
            for study, captures in zip(studies, self._captures, strict=True)
        }
        self._pages_with = Counter(
            key
            for tokens in self._in_patterns.values()
            for key in {token.key for token in tokens if token.kind is Kind.TEXT}
        )

    def slot_at(self, sample: int, position: int) -> TrinaryNode | None:
        return self._captures[sample][position]

    def locate(self, examples: Sequence[Example], narrowing: Narrowing) -> Locator | None:
        return learn_context(examples, self, narrowing)

    def holds(self, example: Example, token: Token) -> bool:
        """Whether a token is in a pattern. Text that only a few pages share counts as data."""
        is_usual = 2 * self._pages_with[token.key] > len(self._in_patterns)
        return (token.kind is not Kind.TEXT or is_usual) and token in self._in_patterns[
            example.page
        ]

    def describe(self, names: Mapping[SlotKey, str]) -> str:
        return self._tree.expression(names)


class TreeMerging:
    """Finds a slot by its path from the root of the merged tree."""

    name: ClassVar[str] = "tree"

    def __init__(self, studies: Sequence[Study]) -> None:
        self._tree = merge_trees([study.tokens for study in studies], _labelled_spots(studies))
        self._slots: dict[Spot, Pattern] = {}
        self._paths: dict[HtmlElement, tuple[Step, ...]] = {}
        pending: list[tuple[Pattern, tuple[Step, ...]]] = [(self._tree, ())]
        while pending:
            pattern, path = pending.pop()
            if pattern.role in (Role.DATA, Role.TUPLE):
                nodes = [node for (node,) in pattern.occurrences]
                self._slots |= {(node.tree, node.position): pattern for node in nodes}
                if nodes[0].token.kind is Kind.OPEN:
                    path = (_step({node.name for node in nodes}), *path)
                    self._paths |= {node.token.element: path for node in nodes}
            pending += ((child, path) for child in pattern.children)

    def slot_at(self, sample: int, position: int) -> Pattern | None:
        return self._slots.get((sample, position))

    def locate(self, examples: Sequence[Example], narrowing: Narrowing) -> Locator | None:
        paths = [self._paths.get(example.place.element) for example in examples]
        if (path := Counter(paths).most_common(1)[0][0]) is None:
            return None
        on_path = [example for example, own in zip(examples, paths, strict=True) if own == path]
        return narrow_path(path, on_path, narrowing)[0]

    def describe(self, names: Mapping[SlotKey, str]) -> str:
        return self._tree.schema(names)


def _step(names: set[str]) -> Step:
    tag, _, first_class = min(names).partition(".")
    return Step(tag, (first_class,) if first_class and len(names) == 1 else ())


class Dom:
    """Learns no template: a value is found by the few tags above it."""

    name: ClassVar[str] = "dom"

    def __init__(self, studies: Sequence[Study]) -> None:
        self._studies = studies
        self._labelled = _labelled_spots(studies)
        self._pages_with = Counter(key for s in studies for key in {t.key for t in s.tokens})

    def slot_at(self, sample: int, position: int) -> Hashable | None:
        """All that varies is one slot, which the tags above each value then divide."""
        key = self._studies[sample].tokens[position].key
        varies = self._pages_with[key] < len(self._studies)
        return self.name if varies or (sample, position) in self._labelled else None

    def locate(self, examples: Sequence[Example], narrowing: Narrowing) -> Locator | None:
        return learn_anchor(examples, narrowing)

    def describe(self, names: Mapping[SlotKey, str]) -> str:
        return "Each value is found by the tags above it."


# In the order in which they win a tie.
LEARNERS: dict[str, type[Learner]] = {each.name: each for each in (Trinity, TreeMerging, Dom)}
