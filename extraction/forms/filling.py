"""Filling in a search form as a browser would."""

from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import quote, urlencode

from lxml.html import HtmlElement

from extraction.forms.controls import Form, kind_of, wording_of
from extraction.forms.structure import is_search_box

PLACEHOLDER = "{searchTerms}"

Fields = tuple[tuple[str, str], ...]


@dataclass(frozen=True, slots=True)
class Search:
    """A request with PLACEHOLDER where the query goes. `posted` is None for a GET."""

    url: str
    posted: Fields | None = None

    def request(self, query: str, encoding: str = "utf-8") -> tuple[str, Fields | None]:
        """The address and the fields to post. `encoding` is that of the form's page."""
        spelled = quote(query, safe="", encoding=encoding, errors="xmlcharrefreplace")
        path, mark, parameters = self.url.partition("?")
        url = path.replace(PLACEHOLDER, spelled) + mark
        url += parameters.replace(PLACEHOLDER, spelled.replace("%20", "+"))
        if self.posted is None:
            return url, None
        return url, tuple((name, value.replace(PLACEHOLDER, query)) for name, value in self.posted)


def form_search(form: Form, box: HtmlElement) -> Search | None:
    """The form with the query in `box` and the rest as it came; None if only a script sends it."""
    if form.action is None:
        return None
    action, fields = form.action.partition("#")[0], tuple(_fields(form, box))
    if form.is_post:
        return Search(action, fields)
    parameters = urlencode(fields).replace(quote(PLACEHOLDER), PLACEHOLDER)
    return Search(f"{action.partition('?')[0]}?{parameters}")


def _fields(form: Form, box: HtmlElement) -> Iterator[tuple[str, str]]:
    button = _default_button(form, box)
    for control in form.controls:
        name = control.get("name")
        if not name or "disabled" in control.attrib:
            continue
        if control is box:
            yield name, PLACEHOLDER
        elif control is button and kind_of(control) == "image":
            yield from ((f"{name}.{axis}", "0") for axis in "xy")
        elif control is button:
            yield name, control.get("value", "")
        else:
            yield from ((name, value) for value in _default_values(control))


def _default_button(form: Form, box: HtmlElement) -> HtmlElement | None:
    """The first button after the box, since one form sometimes wraps a whole page."""
    following = form.controls[form.controls.index(box) :]
    buttons = form.of_kind("submit", "image")
    return next(
        (c for c in following if kind_of(c) in ("submit", "image")), next(iter(buttons), None)
    )


def _default_values(control: HtmlElement) -> list[str]:
    match kind_of(control):
        case "submit" | "image" | "button" | "reset" | "file":
            return []
        case "checkbox" | "radio":
            return [control.get("value", "on")] if "checked" in control.attrib else []
        case "select":
            return _chosen_options(control)
        case "text" if is_search_box(control) and wording_of(control).strip():
            return [""]  # its value is a prompt that a script clears
        case _:
            return [control.get("value", "")]


def _chosen_options(select: HtmlElement) -> list[str]:
    options = [option for option in select.iter("option") if "disabled" not in option.attrib]
    chosen = [option for option in options if "selected" in option.attrib]
    if "multiple" not in select.attrib:
        chosen = chosen[-1:] or options[:1]
    return [option.get("value", " ".join(option.text_content().split())) for option in chosen]
