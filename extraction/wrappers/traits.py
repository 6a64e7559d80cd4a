"""The traits by which an anchor tells its place from others on the same path."""

import re
from collections.abc import Callable, Collection, Iterable
from itertools import islice

from lxml.html import HtmlElement

from extraction.words import is_struck
from extraction.wrappers.places import Place, classes_of
from extraction.wrappers.tokens import stable_names, tag_name

COUNTED_SIBLINGS = 40
_NAMING_ATTRIBUTES = ("itemprop", "property", "name", "rel", "data-testid", "data-test")
_WORD = re.compile(r"[^\W\d_]+")
_LEAD = re.compile(r"[^\d:]{0,80}")

Trait = Callable[[Place, HtmlElement], Collection[str]]


def lead_words(text: str) -> str:
    """The first words before a number or colon: `online price` in `Online Price: $15.57`."""
    return " ".join(_WORD.findall(_LEAD.findall(text)[0].casefold())[:3])


def own_caption(text: str) -> str:
    """The words before a colon inside a text: `product code` in `Product Code: AB-1`."""
    caption, _, value = text.partition(":")
    return lead_words(caption) if value.strip() else ""


def _names(element: HtmlElement) -> list[str]:
    return [f"{name}={value}" for name in _NAMING_ATTRIBUTES if (value := element.get(name))]


def _neighbour(element: HtmlElement, *, preceding: bool) -> str:
    sibling = next(element.itersiblings("*", preceding=preceding), None)
    return "" if sibling is None else tag_name(sibling)


def _count(siblings: Iterable[HtmlElement]) -> int:
    return len(list(islice(siblings, COUNTED_SIBLINGS)))


def _from_start(element: HtmlElement) -> int:
    return _count(element.itersiblings(str(element.tag), preceding=True))


def _from_end(element: HtmlElement) -> int:
    return _count(element.itersiblings(str(element.tag)))


# Each gives the values that hold for a place, looking at one element of its path.
TRAITS: dict[str, Trait] = {
    "label": lambda place, _: [place.label.casefold()],
    "caption": lambda place, _: [own_caption(place.text)],
    "lead": lambda place, _: [lead_words(place.text)],
    "struck": lambda _, element: ["yes" if is_struck(element) else "no"],
    "follows": lambda place, _: ["" if place.after is None else tag_name(place.after)],
    "id": lambda _, element: stable_names(element.get("id", "")),
    "named": lambda _, element: _names(element),
    "class": lambda _, element: classes_of(element),
    "classes": lambda _, element: [" ".join(classes_of(element))],
    "after": lambda _, element: [_neighbour(element, preceding=True)],
    "before": lambda _, element: [_neighbour(element, preceding=False)],
    "between": lambda _, element: [f"{_from_start(element)},{_from_end(element)}"],
    "nth": lambda _, element: [str(_from_start(element))],
    "nth_last": lambda _, element: [str(_from_end(element))],
}
OF_THE_PLACE = frozenset(
    {"label", "caption", "lead", "struck", "follows"}
)  # the others exist at each level

# From the most to the least dependable.
BY_MEANING = ("id", "named", "class", "struck", "classes")
BY_CAPTION = ("caption", "label")
BY_WORDING = ("label", "lead")
BY_POSITION = ("follows", "after", "before", "between", "nth", "nth_last")
