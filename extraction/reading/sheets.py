"""The few things that a page's own style sheets say plainly: what is hidden or crossed out."""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import islice

from lxml.html import HtmlElement

from extraction.flow import parent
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
            if len(sheet) <= budget and parent(style).tag != "noscript":
                budget -= len(sheet)
                for steps, effect in _rules(sheet):
                    self._rules[min(steps[-1])].append((steps, effect))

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


@lru_cache(maxsize=64)  # a shop repeats its sheets on every page
def _rules(sheet: str) -> list[tuple[list[_Step], str]]:
    rules, depth = [], 0
    for rule in sheet.split("}"):
        *openers, declarations = rule.split("{")
        depth += len(openers)
        stated = _EFFECT.search(declarations) if openers else None
        # What an `@media` block hides is shown on other screens.
        if stated and (depth == 1 or not stated["hidden"]):
            selectors = openers[-1].rpartition("*/")[2].split(",")
            paths = map(_steps, filter(_PLAIN_SELECTOR.fullmatch, selectors))
            rules += [(steps, str(stated.lastgroup)) for steps in paths if steps and all(steps)]
        depth = max(depth - 1, 0)
    return rules


def _steps(selector: str) -> list[_Step]:
    return [frozenset(_NAME.findall(step)) for step in selector.replace(">", " ").split()]


def _names(element: HtmlElement) -> set[str]:
    classes = {f".{name}" for name in element.get("class", "")[:300].split()}
    return classes | {str(element.tag), f"#{element.get('id')}"}


def _descends_from(element: HtmlElement, steps: list[_Step]) -> bool:
    ancestors = map(_names, islice(element.iterancestors(), _MOST_ANCESTORS))
    return all(any(step <= names for names in ancestors) for step in reversed(steps))
