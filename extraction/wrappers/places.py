"""The places on a page that can hold a value, and an index for finding them quickly."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from lxml import etree
from lxml.html import HtmlElement

from extraction.flow import build_flow, plain
from extraction.page import Page
from extraction.wrappers.tokens import Token, squeeze, stable_names

WHOLE = "text"  # all the text in an element
RUN = "run"  # one run of the element's own text; any other part names an attribute, as `@src`
LONGEST_LABEL = 60
LABEL_LEVELS = 3
MOST_ELEMENTS = 400  # in one value

_CLASSED = etree.XPath("descendant-or-self::*[@class]")
_CLASSES = etree.XPath("descendant-or-self::*/@class", smart_strings=False)


class Place(NamedTuple):
    element: HtmlElement
    part: str = WHOLE
    after: HtmlElement | None = None  # the child that a run follows

    @property
    def raw(self) -> str:
        """The text with the edges of tags marked, as `extraction.money` reads it."""
        if self.part == RUN:
            return squeeze(self.element.text if self.after is None else self.after.tail)
        if self.part != WHOLE:
            return squeeze(self.element.get(self.part[1:]))
        if not len(self.element):
            return squeeze(self.element.text)
        return "" if is_larger(self.element, MOST_ELEMENTS) else build_flow(self.element).text

    @property
    def text(self) -> str:
        return plain(self.raw)

    @property
    def label(self) -> str:
        """The short text just before this place, such as `Brand:` or its row's first cell."""
        text = next(filter(None, self._texts_before()), "")
        return text if len(text) <= LONGEST_LABEL else ""

    def _texts_before(self) -> Iterator[str]:
        if self.after is not None:
            yield _short_text(self.after)
        element = self.element if self.after is None else self.after
        for _ in range(LABEL_LEVELS):
            for sibling in islice(element.itersiblings(preceding=True), LABEL_LEVELS):
                yield squeeze(sibling.tail)
                yield _short_text(sibling)
            if (parent := element.getparent()) is None:
                return
            yield squeeze(parent.text)
            element = parent


def _short_text(element: HtmlElement) -> str:
    if not isinstance(element.tag, str):
        return ""
    return squeeze("".join(islice(element.itertext(), LONGEST_LABEL)))


def is_larger(element: HtmlElement, elements: int) -> bool:
    return next(islice(element.iter(), elements, None), None) is not None


def run_of(token: Token) -> Place:
    return Place(token.holder, RUN, token.element if token.is_tail else None)


def places_in(element: HtmlElement, part: str) -> list[Place]:
    if part != RUN:
        return [Place(element, part)]
    runs = [Place(element, RUN), *(Place(element, RUN, child) for child in element)]
    return [run for run in runs if run.raw]


def classes_of(element: HtmlElement) -> tuple[str, ...]:
    return stable_names(element.get("class", ""))


def lineage(element: HtmlElement, levels: int) -> list[HtmlElement]:
    """The element and its nearest ancestors, `levels` in all."""
    return [element, *islice(element.iterancestors(), levels - 1)]


class PageIndex:
    """A page's elements by class, made in the one pass that applying a wrapper needs."""

    def __init__(self, page: Page) -> None:
        self.page = page
        by_attribute: dict[str, list[HtmlElement]] = defaultdict(list)
        for element, attribute in zip(_CLASSED(page.root), _CLASSES(page.root), strict=True):
            by_attribute[attribute].append(element)
        self._by_class: dict[str, list[list[HtmlElement]]] = defaultdict(list)
        for attribute, elements in by_attribute.items():
            for name in stable_names(attribute):
                self._by_class[name].append(elements)

    @property
    def classes(self) -> set[str]:
        return set(self._by_class)

    def find(self, tag: str, classes: tuple[str, ...]) -> list[HtmlElement]:
        """The elements with this tag and, if any classes are given, one of them."""
        if not classes:
            return list(self.page.root.iter(tag))
        groups = {id(group): group for name in classes for group in self._by_class.get(name, ())}
        return [element for group in groups.values() for element in group if element.tag == tag]
