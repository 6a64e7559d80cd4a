"""A page's drop-down lists and groups of radio buttons."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from lxml.html import HtmlElement

from extraction.flow import parent
from extraction.page import Page
from extraction.variants.words import mentions, names_option, opens_with

_MOST_CONTROLS = 60
_MOST_CHOICES = 2_000
_LONGEST_LABEL = 40
_LONGEST_CHOICE = 200
_LABEL_REACH = 4  # ancestors
_FIELDS = ("select", "input", "button", "textarea")
_NAMES = ("aria-label", "title", "data-title", "data-label")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")


@dataclass(frozen=True, slots=True)
class Choice:
    element: HtmlElement
    value: str
    text: str

    @property
    def is_selected(self) -> bool:
        return "selected" in self.element.attrib or "checked" in self.element.attrib


@dataclass(frozen=True, slots=True)
class Control:
    element: HtmlElement  # the list, or the first button
    name: str
    label: str
    choices: list[Choice]  # without the prompt to choose

    @property
    def selected(self) -> Choice | None:
        return next((choice for choice in self.choices if choice.is_selected), None)

    @property
    def naming(self) -> str:
        return f"{self.label} {self.name}"

    @property
    def is_other_choice(self) -> bool:
        """Whether it chooses a quantity, a country, an add-on or the like."""
        return mentions("other_choice", self.naming)


def find_controls(page: Page) -> list[Control]:
    lists, groups = [], defaultdict(list)
    for field in page.root.iter("select", "input"):
        if field.tag == "select":
            lists.append(field)
        elif field.get("type", "").lower() == "radio":
            groups[field.get("name", "")].append(field)
    if not (lists or groups):
        return []
    labels = {label.get("for"): label for label in page.root.iter("label") if label.get("for")}
    controls = [_drop_down(each, labels) for each in lists[:_MOST_CONTROLS]]
    controls += [_radio_group(each, labels) for each in islice(groups.values(), _MOST_CONTROLS)]
    return [control for control in controls if control.choices]


def short_text(element: HtmlElement, limit: int = _LONGEST_CHOICE) -> str:
    return " ".join(" ".join(islice(_texts(element), 20)).split())[:limit]


def _texts(element: HtmlElement) -> Iterator[str]:
    for inner in islice(element.iter(), 60):
        if isinstance(inner.tag, str) and inner.tag not in ("script", "style", "option", "title"):
            yield inner.text or ""
        if inner is not element:
            yield inner.tail or ""


def _drop_down(select: HtmlElement, labels: dict[str | None, HtmlElement]) -> Control:
    choices: list[Choice] = []
    for option in islice(select.iter("option"), _MOST_CHOICES):
        text = " ".join("".join(option.itertext()).split())[:_LONGEST_CHOICE]
        value = option.get("value", text)
        is_prompt = not choices and (opens_with("prompt", text) or text.startswith("--"))
        if value and not is_prompt and _LETTER_OR_DIGIT.search(text):
            choices.append(Choice(option, value, text))
    heads = {choice.text.partition(": ")[0] for choice in choices}
    if (
        len(heads) == 1 and ": " in choices[0].text and names_option(head := heads.pop())
    ):  # each says "Size: M"
        choices = [replace(choice, text=choice.text[len(head) + 2 :]) for choice in choices]
        return Control(select, _name(select), _clean(head), choices)
    own = labels.get(select.get("id"))
    label = select.get("aria-label") or "" if own is None else short_text(own)
    return Control(select, _name(select), _clean(label or _label_before(select)), choices)


def _radio_group(buttons: list[HtmlElement], labels: dict[str | None, HtmlElement]) -> Control:
    choices = []
    for button in buttons[:_MOST_CHOICES]:
        label = labels.get(button.get("id"), next(button.iterancestors("label"), None))
        text = " ".join((button.tail or "").split()) if label is None else short_text(label)
        stated = (each.get(name) for each in (button, label) if each is not None for name in _NAMES)
        if text := text or next(filter(None, stated), ""):
            choices.append(Choice(button, button.get("value", ""), text))
    holder = parent(buttons[0])
    holder = next((each for each in _lineage(holder) if each in _lineage(buttons[-1])), holder)
    first = next((each for each in _lineage(buttons[0]) if each.getparent() is holder), holder)
    return Control(buttons[0], _name(buttons[0]), _clean(_label_before(first)), choices)


def _name(field: HtmlElement) -> str:
    return field.get("name") or field.get("id") or ""


def _lineage(element: HtmlElement) -> list[HtmlElement]:
    return [element, *islice(element.iterancestors(), _LABEL_REACH)]


def _label_before(element: HtmlElement) -> str:
    """The nearest text before an element, unless another field comes first."""
    for holder in _lineage(element):
        for before in islice(holder.itersiblings(preceding=True), 3):
            if text := (before.tail or "").strip():
                return text
            if not isinstance(before.tag, str) or before.get("type") == "hidden":
                continue
            if next(before.iter(*_FIELDS), None) is not None:
                return ""
            if text := short_text(before):
                return text
        if text := (parent(holder).text or "").strip():
            return text
    return ""


def _clean(label: str) -> str:
    """The label without its star, and without the chosen value after a colon."""
    label = " ".join(label.partition(":")[0].split()).strip("* ")
    return label if len(label) <= _LONGEST_LABEL else ""
