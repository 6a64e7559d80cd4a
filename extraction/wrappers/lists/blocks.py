"""What the three learners find: runs of sibling elements that repeat."""

from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from typing import NamedTuple

from lxml.html import Element, HtmlElement

from extraction.wrappers.peers import Node
from extraction.wrappers.tokens import Kind, Token

LONGEST_BLOCK = 12  # sibling elements in one record

Block = tuple[HtmlElement, ...]
Streams = Sequence[Sequence[Token]]


class Repeat(NamedTuple):
    """A candidate list. Most are menus, so the pattern is only written out for the winner."""

    blocks: list[Block]
    describe: Callable[[], str]


def block_of(nodes: Iterable[Node]) -> Block:
    return tuple(node.token.element for node in nodes if node.token.kind is Kind.OPEN)


def as_element(block: Block) -> HtmlElement:
    """One element that holds the whole record. Siblings are copied, as pages must not change."""
    if len(block) == 1:
        return block[0]
    holder = Element("div")
    holder.extend(map(deepcopy, block))
    return holder
