"""The token stream that every learner reads: opening tags, closing tags and runs of text."""

import re
from collections.abc import Hashable, Iterable, Iterator
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from lxml import etree
from lxml.html import HtmlElement

UNREAD_TAGS = frozenset({"script", "style", "noscript", "template", "svg", "iframe"})
_SERIAL_NUMBER = re.compile(r"\d{5}|^\D+\d{3,}$|[-_]\d+$")


class Kind(Enum):
    OPEN = "open"
    CLOSE = "close"
    TEXT = "text"


class Token(NamedTuple):
    kind: Kind
    key: str  # `<p.price>`, `</p>`, or the text with its white space collapsed
    element: HtmlElement  # for a text, the element that it follows the start or the end of
    is_tail: bool = False  # the text follows the element's end

    @property
    def holder(self) -> HtmlElement:
        """The element that this token is a direct part of."""
        parent = self.element.getparent() if self.is_tail else None
        return self.element if parent is None else parent


def squeeze(text: str | None) -> str:
    return " ".join(text.split()) if text else ""


@lru_cache(maxsize=8192)
def stable_names(names: str) -> tuple[str, ...]:
    """A class list or an id without names such as `post-125`, which belong to one page."""
    return tuple(name for name in names.split() if not _SERIAL_NUMBER.search(name))


def tag_name(element: HtmlElement) -> str:
    """The tag with its first stable class, such as `p.price`."""
    return name_with_class(str(element.tag), element.get("class"))


@lru_cache(maxsize=8192)
def name_with_class(tag: object, names: str | None) -> str:
    classes = stable_names(names or "")
    return f"{tag!s}.{classes[0]}" if classes else str(tag)


def tokenise(root: HtmlElement) -> list[Token]:
    """The tokens of `root`, balanced. Scripts, styles, drawings and comments are left out."""
    tokens: list[Token] = []
    walk = etree.iterwalk(root, events=("start", "end", "comment", "pi"))
    for event, element in walk:
        if event == "start":
            if element.tag in UNREAD_TAGS:
                walk.skip_subtree()
                continue
            tokens.append(Token(Kind.OPEN, f"<{tag_name(element)}>", element))
            if text := squeeze(element.text):
                tokens.append(Token(Kind.TEXT, text, element))
            continue
        if event == "end" and element.tag not in UNREAD_TAGS:
            tokens.append(Token(Kind.CLOSE, f"</{element.tag!s}>", element))
        if element is not root and (text := squeeze(element.tail)):
            tokens.append(Token(Kind.TEXT, text, element, True))
    return tokens


def encode(sequences: Iterable[Iterable[Hashable]]) -> list[list[int]]:
    """Number the keys of several sequences from 0, so that equal keys get equal numbers."""
    numbers: dict[Hashable, int] = {}
    return [[numbers.setdefault(key, len(numbers)) for key in keys] for keys in sequences]


def tokens_before(element: HtmlElement) -> Iterator[Token]:
    """What `tokenise` gives before the element's opening tag, backwards and only on demand."""
    while (parent := element.getparent()) is not None:
        for sibling in element.itersiblings(preceding=True):
            yield from _text(sibling, is_tail=True)
            yield from tokens_back_through(sibling)
        yield from _text(parent)
        yield opening(parent)
        element = parent


def tokens_after(element: HtmlElement) -> Iterator[Token]:
    """What `tokenise` gives after the element's closing tag, only on demand."""
    while (parent := element.getparent()) is not None:
        yield from _text(element, is_tail=True)
        for sibling in element.itersiblings():
            yield from _tokens_through(sibling)
            yield from _text(sibling, is_tail=True)
        yield closing(parent)
        element = parent


def tokens_back_through(element: HtmlElement) -> Iterator[Token]:
    if _is_read(element):
        yield closing(element)
        for child in element.iterchildren(reversed=True):
            yield from _text(child, is_tail=True)
            yield from tokens_back_through(child)
        yield from _text(element)
        yield opening(element)


def _tokens_through(element: HtmlElement) -> Iterator[Token]:
    if _is_read(element):
        yield opening(element)
        yield from tokens_inside(element)
        yield closing(element)


def tokens_inside(element: HtmlElement) -> Iterator[Token]:
    yield from _text(element)
    for child in element:
        yield from _tokens_through(child)
        yield from _text(child, is_tail=True)


def opening(element: HtmlElement) -> Token:
    return Token(Kind.OPEN, f"<{tag_name(element)}>", element)


def closing(element: HtmlElement) -> Token:
    return Token(Kind.CLOSE, f"</{element.tag!s}>", element)


def _text(element: HtmlElement, *, is_tail: bool = False) -> list[Token]:
    text = squeeze(element.tail if is_tail else element.text)
    return [Token(Kind.TEXT, text, element, is_tail)] if text else []


def _is_read(element: HtmlElement) -> bool:
    return isinstance(element.tag, str) and element.tag not in UNREAD_TAGS
