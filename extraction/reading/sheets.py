"""The few things that a page's own style sheets say plainly: what is hidden or crossed out."""

import re
from collections import defaultdict

from lxml.html import HtmlElement

from extraction.page import Page

_EFFECT = re.compile(r"display\s?:\s?(none|block|flex|inline|grid)|line-through")
_SIMPLE_SELECTOR = re.compile(r"([a-z]*)((?:[.#][\w-]+)+)")
_LAST_NAME = re.compile(r"[.#][\w-]+$")
_LONGEST_SHEET = 30_000  # longer ones are whole frameworks, whose cascade we cannot follow
_MOST_RULES_A_NAME = 8


class Sheets:
    """Understands selectors such as `.badge`, `#note` and `.price.old` outside any `@media`."""

    def __init__(self, page: Page) -> None:
        self._rules: dict[str, list[tuple[str, frozenset[str], str]]] = defaultdict(list)
        for style in page.root.iter("style"):
            sheet = style.text or ""
            wanted = len(sheet) < _LONGEST_SHEET and ("none" in sheet or "line-through" in sheet)
            if wanted and style.getparent().tag != "noscript":
                self._read(sheet)

    def effects(self, element: HtmlElement) -> set[str]:
        """Which of "hidden" and "struck" the sheets make of the element itself."""
        if not self._rules:
            return set()
        names = {f".{name}" for name in element.get("class", "").split()}
        names.add(f"#{element.get('id')}")
        found = {
            effect
            for name in names & self._rules.keys()
            for tag, needed, effect in self._rules[name][:_MOST_RULES_A_NAME]
            if needed <= names and tag in ("", element.tag)
        }
        return found - {"hidden", "shown"} if "shown" in found else found

    def _read(self, sheet: str) -> None:
        depth = 0
        for rule in sheet.split("}"):
            *openers, declarations = rule.split("{")
            depth += len(openers)
            if openers and (stated := _EFFECT.search(declarations)):
                effect = {None: "struck", "none": "hidden"}.get(stated[1], "shown")
                if depth == 1 or effect != "hidden":
                    self._add(openers[-1].rpartition("*/")[2], effect)
            depth = max(depth - 1, 0)

    def _add(self, selectors: str, effect: str) -> None:
        for selector in map(str.strip, selectors.split(",")):
            if simple := _SIMPLE_SELECTOR.fullmatch(selector[:100]):
                needed = re.findall(r"[.#][\w-]+", simple[2])
                self._rules[needed[-1]].append((simple[1], frozenset(needed), effect))
            elif effect == "struck" and (last := _LAST_NAME.search(selector[-60:])):
                self._rules[last[0]].append(("", frozenset([last[0]]), "maybe struck"))
