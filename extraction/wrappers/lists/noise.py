"""Noise removal: subtrees that all sample pages share in one place, and adverts."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from extraction.wrappers.lists.blocks import Streams
from extraction.wrappers.peers import Node, build_trees
from extraction.wrappers.tokens import Kind, Token

# A shared subtree of fewer tokens is a label or a button, which belongs to the template.
GRANULARITY = 40
_LARGEST_ADVERT = 120
_ADVERT_NAME = re.compile(
    r"(?<![a-z0-9])(?:ads|advert|adverts|advertisement|adsbygoogle|ad[-_]?(?:slot|unit|banner))"
    r"(?![a-z0-9])",
    re.IGNORECASE,
)


def remove_noise(streams: Streams, granularity: int = GRANULARITY) -> list[list[Token]]:
    """The streams without their noise. One page alone loses only its adverts."""
    shared: list[set[int]] = [set() for _ in streams]
    if len(streams) > 1:
        for node in _identical_subtrees(build_trees(streams)):
            shared[node.tree].add(node.position)
    return [_without(*pair, granularity) for pair in zip(streams, shared, strict=True)]


def closing_positions(tokens: Sequence[Token]) -> dict[int, int]:
    """For each opening tag's position, that of its closing tag."""
    closes, unclosed = {}, []
    for position, token in enumerate(tokens):
        if token.kind is Kind.OPEN:
            unclosed.append(position)
        elif token.kind is Kind.CLOSE:
            closes[unclosed.pop()] = position
    return closes


def _identical_subtrees(peers: list[Node]) -> Iterator[Node]:
    """Match the trees from the top, the nth child of a name with the nth of that name."""
    if len({node.content for node in peers}) == 1:
        yield from peers
        return
    first, *others = map(_children_by_place, peers)
    for place, child in first.items():
        if all(place in other for other in others):
            yield from _identical_subtrees([child, *(other[place] for other in others)])


def _children_by_place(node: Node) -> dict[tuple[str, int], Node]:
    seen: Counter[str] = Counter()
    places = {}
    for child in node.children:
        seen[child.name] += 1
        places[child.name, seen[child.name]] = child
    return places


def _without(tokens: Sequence[Token], shared: set[int], granularity: int) -> list[Token]:
    closes = closing_positions(tokens)
    kept = [tokens[0]]
    position = 1
    while position < len(tokens):
        token = tokens[position]
        size = closes.get(position, position) - position + 1
        is_shared = position in shared and size >= granularity
        if is_shared or (1 < size <= _LARGEST_ADVERT and _is_advert(token)):
            position += size
        else:
            kept.append(token)
            position += 1
    return kept


def _is_advert(token: Token) -> bool:
    return bool(_ADVERT_NAME.search(f"{token.key} {token.element.get('id', '')}"))
