"""Trinity (Sleiman and Corchuelo): cut pages at shared token runs into a trinary tree."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from extraction.wrappers.suffixes import Numbers, SuffixArray
from extraction.wrappers.tokens import Token, encode

MAX_DEPTH = 48  # each level reads a token at most once, so this keeps learning linear
SHOWN_TOKENS = 4  # at each end of a long pattern
_REGEX_SYNTAX = re.compile(r"[\\.^$*+?()\[\]{}|]")


class Text(NamedTuple):
    """A piece of one page's token stream."""

    page: int
    start: int
    end: int


@dataclass(slots=True, eq=False)
class TrinaryNode:
    """Without a pattern it is a leaf, and a capture if it has any text."""

    texts: list[Text]  # those that are not empty
    optional: bool
    pattern: Sequence[str] = ()
    repeats: str = ""  # `*` or `+` if some text holds the pattern more than once
    children: tuple["TrinaryNode", ...] = ()  # prefix, separator, suffix

    def captures(self) -> Iterator["TrinaryNode"]:
        if self.texts and not self.pattern:
            yield self
        for child in self.children:
            yield from child.captures()

    def expression(self, names: Mapping["TrinaryNode", str]) -> str:
        """A regular expression over the tokens' keys, with long patterns' middles left out."""
        if not self.texts:
            return ""
        if not self.pattern:
            return f"(?P<{names[self]}>.*?)" if self in names else "(.*?)"
        prefix, separator, suffix = (child.expression(names) for child in self.children)
        pattern = _literal(self.pattern)
        repeated = f"(?:{separator}{pattern}){self.repeats}" if self.repeats else ""
        whole = f"{prefix}{pattern}{repeated}{suffix}"
        return f"(?:{whole})?" if self.optional else whole


def build_tree(
    streams: Sequence[Sequence[Token]], data: Container[tuple[int, int]] = ()
) -> TrinaryNode:
    """Tokens in `data`, as (stream, position), never become template, even if all are equal."""
    numbered = encode(
        ((page, at) if (page, at) in data else token.key for at, token in enumerate(tokens))
        for page, tokens in enumerate(streams)
    )
    cutter = _Cutter(streams, [np.array(numbers, np.int32) for numbers in numbered])
    return cutter.cut([Text(page, 0, len(tokens)) for page, tokens in enumerate(streams)], 0)


class _Cutter(NamedTuple):
    streams: Sequence[Sequence[Token]]
    numbers: list[Numbers]

    def cut(self, pieces: list[Text], depth: int) -> TrinaryNode:
        texts = [text for text in pieces if text.start < text.end]
        node = TrinaryNode(texts, optional=len(texts) < len(pieces))
        if len(texts) < 2 or depth == MAX_DEPTH:
            return node
        length, starts = self._find_pattern(texts)
        if not length:
            return node
        prefixes, separators, suffixes = [], [], []
        for text, found in zip(texts, starts, strict=True):
            prefixes.append(Text(text.page, text.start, found[0]))
            separators += [Text(text.page, a + length, b) for a, b in pairwise(found)]
            suffixes.append(Text(text.page, found[-1] + length, text.end))
        first = starts[0][0]
        node.pattern = [token.key for token in self.streams[texts[0].page][first : first + length]]
        if separators:
            node.repeats = "+" if all(len(found) > 1 for found in starts) else "*"
        node.children = tuple(
            self.cut(part, depth + 1) for part in (prefixes, separators, suffixes)
        )
        return node

    def _find_pattern(self, texts: list[Text]) -> tuple[int, list[list[int]]]:
        """The longest run in all the texts, and its non-overlapping occurrences in each."""
        index = SuffixArray([self.numbers[page][start:end] for page, start, end in texts])
        shared = index.longest_shared()
        if shared is None:
            return 0, []
        starts: list[list[int]] = [[] for _ in texts]
        for position in index.positions(shared):
            owner, offset = index.locate(position)
            start = texts[owner].start + offset
            if not starts[owner] or start >= starts[owner][-1] + shared.length:
                starts[owner].append(start)
        return shared.length, starts


def _literal(keys: Sequence[str]) -> str:
    if len(keys) > 3 * SHOWN_TOKENS:
        return f"{_literal(keys[:SHOWN_TOKENS])}.*?{_literal(keys[-SHOWN_TOKENS:])}"
    return _REGEX_SYNTAX.sub(r"\\\g<0>", "".join(keys))
