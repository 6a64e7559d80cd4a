"""A page's forms, each with the controls that a browser would submit with it."""

from dataclasses import dataclass
from functools import cached_property

from lxml.html import HtmlElement

from extraction.page import Page

MAX_FORMS = 200

_CONTROL_TAGS = ("input", "select", "textarea", "button")
_NOT_TEXT_TYPES = frozenset(
    "hidden password checkbox radio file submit image reset button email tel url number range "  # noqa: SIM905
    "color date month week time datetime-local".split()
)
_NAMING_ATTRIBUTES = ("name", "id", "class", "role", "action", "src", "onsubmit", "onclick")
_WORDING_ATTRIBUTES = ("placeholder", "aria-label", "title", "alt")


@dataclass(eq=False)
class Form:
    page: Page
    element: HtmlElement
    controls: list[HtmlElement]

    @property
    def is_post(self) -> bool:
        return self.element.get("method", "").strip().lower() == "post"

    @property
    def action(self) -> str | None:
        """Where it is sent; None if that is a script."""
        action = self.element.get("action", "").strip()
        return self.page.absolute(action) if action else self.page.url

    @cached_property
    def text(self) -> str:
        """Labels, options and button captions."""
        return " ".join(self.element.xpath(".//text()[not(parent::script or parent::style)]"))

    def of_kind(self, *kinds: str) -> list[HtmlElement]:
        return [control for control in self.controls if kind_of(control) in kinds]


def find_forms(page: Page) -> list[Form]:
    """In page order. A control belongs to the form that it names, or else the one around it."""
    forms = {element: Form(page, element, []) for element in page.root.iter("form")}
    by_id = {element.get("id"): element for element in reversed(forms) if element.get("id")}
    for control in page.root.iter(*_CONTROL_TAGS):
        named = control.get("form")
        owner = by_id.get(named) if named else next(control.iterancestors("form"), None)
        if owner is not None:
            forms[owner].controls.append(control)
    return list(forms.values())[:MAX_FORMS]


def kind_of(control: HtmlElement) -> str:
    """The tag, or an input's type. As in a browser, a type that it does not know is `text`."""
    declared = control.get("type", "").strip().lower()
    if control.tag == "button":
        return declared if declared in ("button", "reset") else "submit"
    if control.tag != "input":
        return str(control.tag)
    return declared if declared in _NOT_TEXT_TYPES else "text"


def names_of(element: HtmlElement) -> str:
    """What the page's author called the element."""
    return " ".join(element.get(attribute, "") for attribute in _NAMING_ATTRIBUTES)


def wording_of(element: HtmlElement) -> str:
    """What the element's attributes say to a visitor."""
    wording = [element.get(attribute, "") for attribute in _WORDING_ATTRIBUTES]
    if element.tag == "input" and kind_of(element) in ("text", "submit", "button", "image"):
        wording.append(element.get("value", ""))
    return " ".join(wording)


def description_of(element: HtmlElement) -> str:
    caption = element.text_content() if element.tag == "button" else ""
    return f"{names_of(element)} {wording_of(element)} {caption}"
