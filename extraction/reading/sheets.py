"""The few things that a page's own style sheets say plainly: what is hidden or crossed out."""

import re
from collections import defaultdict
from itertools import islice

from lxml.html import HtmlElement

from extraction.page import Page

_Step = frozenset[str]  # what one element must have, such as {"p", ".old"}

_EFFECT = re.compile(
    r"(?P<hidden>display\s?:\s?none|visibility\s?:\s?hidden)|(?P<struck>line-through)"
    r"|(?P<shown>display\s?:\s?(?:block|flex|inline|grid)|visibility\s?:\s?visible)"
)
_PLAIN_SELECTOR = re.compile(r"[\w.#\s>-]{1,120}")
_NAME = re.compile(r"[.#]?[\w-]+")
_MOST_SHEET_TEXT = 20_000  # more is a whole framework, whose cascade we cannot follow
_MOST_RULES_A_NAME = 8
_MOST_ANCESTORS = 12


class Sheets:
    """Understands selectors made of tags, classes and ids, such as `.card p.old`."""

    def __init__(self, page: Page) -> None:
        self._rules: dict[str, list[tuple[list[_Step], str]]] = defaultdict(list)
        budget = _MOST_SHEET_TEXT
        for style in page.root.iter("style"):
            sheet = style.text or ""
            if len(sheet) <= budget and style.getparent().tag != "noscript":
                budget -= len(sheet)
                self._read(sheet)

    def effects(self, element: HtmlElement) -> set[str]:
        """Which of "hidden" and "struck" the sheets make of the element itself."""
        if not self._rules:
            return set()
        names = _names(element)
        found = {
            effect
            for name in names & self._rules.keys()
            for steps, effect in self._rules[name][:_MOST_RULES_A_NAME]
            if steps[-1] <= names and _descends_from(element, steps[:-1])
        }
        return found - {"hidden", "shown"} if "shown" in found else found

    def _read(self, sheet: str) -> None:
        depth = 0
        for rule in sheet.split("}"):
            *openers, declarations = rule.split("{")
            depth += len(openers)
            stated = _EFFECT.search(declarations) if openers else None
            # What an `@media` block hides is shown on other screens.
            if stated and (depth == 1 or not stated["hidden"]):
                self._add(openers[-1].rpartition("*/")[2], str(stated.lastgroup))
            depth = max(depth - 1, 0)

    def _add(self, selectors: str, effect: str) -> None:
        for selector in filter(_PLAIN_SELECTOR.fullmatch, selectors.split(",")):
            steps = [frozenset(_NAME.findall(step)) for step in selector.replace(">", " ").split()]
            if steps and all(steps):
                self._rules[min(steps[-1])].append((steps, effect))


def _names(element: HtmlElement) -> set[str]:
    classes = {f".{name}" for name in element.get("class", "")[:300].split()}
    return classes | {str(element.tag), f"#{element.get('id')}"}


def _descends_from(element: HtmlElement, steps: list[_Step]) -> bool:
    ancestors = map(_names, islice(element.iterancestors(), _MOST_ANCESTORS))
    return all(any(step <= names for names in ancestors) for step in reversed(steps))
