"""What an element's own tag, class names and inline style say about how it looks."""

import re
from functools import lru_cache
from itertools import islice

from lxml.html import HtmlElement

_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_HIDING_ATTRIBUTES = frozenset(["hidden", "x-cloak", "v-cloak", "ng-cloak"])
_HIDING_CLASS = re.compile(r"(?:(?:is|u|js|ng|tw)-|[\w-]+--)?hid(?:den|e)|d-none|invisible")
# "hidden md:block" and "d-none d-md-block" are shown on wide screens.
_SHOWN_WHEN_WIDE = re.compile(r"\b(?:sm|md|lg|xl)[:-](?:block|flex|inline|grid|table)")
_STRIKING_TAGS = frozenset(["s", "del", "strike"])
_STRIKING_WORDS = frozenset(
    """strike strikethrough strikeout striked struck crossed through linethrough slashed
    streichpreis durchgestrichen barre tachado barrato doorgestreept riscado przekreslona
    """.split()  # noqa: SIM905
)
_FORMER_WORDS = frozenset(
    """old was rrp msrp uvp previous oldprice wasprice listprice statt alter ancien anterior antes
    antiguo antigo vecchio listino oud oude stara""".split()  # noqa: SIM905
)
_HOOK_ATTRIBUTES = ("data-test", "data-qa", "data-cy", "data-auto", "data-price-type")
_QUALIFIERS = frozenset(["has", "with", "no", "not"])
_NEAR_ANCESTORS = 3
_LONGEST_CLASSES = 1_000


def name_words(element: HtmlElement) -> frozenset[str]:
    """The lower-case words in the element's class and id: `oldPrice` gives "old" and "price"."""
    return _split_names(f"{element.get('class', '')} {element.get('id', '')}"[:300])


def role_names(element: HtmlElement) -> str:
    """The element's class and id, and the test hooks that name it where classes are generated."""
    hooks = (value for name, value in element.items() if name.startswith(_HOOK_ATTRIBUTES))
    return " ".join([element.get("class", "")[:300], element.get("id", ""), *hooks])[:500]


def role_words(element: HtmlElement) -> frozenset[str]:
    return _split_names(role_names(element))


@lru_cache(maxsize=8192)
def _split_names(names: str) -> frozenset[str]:
    return frozenset(word.lower() for word in _NAME_WORD.findall(names))


def hides(element: HtmlElement) -> bool:
    """Whether this element, by itself, keeps its content from view."""
    if not _HIDING_ATTRIBUTES.isdisjoint(element.keys()) or element.tag == "template":
        return True
    if (style := element.get("style")) and _HIDING_STYLE.search(style):
        return True
    return _is_hiding_class(element.get("class", "")[:_LONGEST_CLASSES])


@lru_cache(maxsize=8192)
def _is_hiding_class(classes: str) -> bool:
    names = classes.lower()
    return any(map(_HIDING_CLASS.fullmatch, names.split())) and not _SHOWN_WHEN_WIDE.search(names)


def is_hidden(element: HtmlElement) -> bool:
    """Whether the element or an ancestor is hidden. Style sheets are not consulted."""
    return hides(element) or any(map(hides, element.iterancestors()))


def is_struck(element: HtmlElement) -> bool:
    """Whether the element, or a near ancestor, is crossed out or named as a former price."""
    return is_crossed_out(element) or is_named_former(element)


def is_crossed_out(element: HtmlElement) -> bool:
    return _is_named(element, _STRIKING_WORDS) or any(
        each.tag in _STRIKING_TAGS
        or "line-through" in each.get("style", "").lower()
        or any(name.endswith("strike") and value == "true" for name, value in each.items())
        for each in lineage(element, _NEAR_ANCESTORS)
    )


def is_named_former(element: HtmlElement) -> bool:
    return _is_named(element, _FORMER_WORDS)


def lineage(element: HtmlElement, ancestors: int) -> list[HtmlElement]:
    """The element and its nearest ancestors."""
    return [element, *islice(element.iterancestors(), ancestors)]


def _is_named(element: HtmlElement, words: frozenset[str]) -> bool:
    for holder in lineage(element, _NEAR_ANCESTORS):
        names = role_words(holder)
        # A class such as "has-old-price" on a wrapper describes only part of what it holds.
        if names & words and not names & _QUALIFIERS and (holder is element or len(holder) < 3):
            return True
    return False
