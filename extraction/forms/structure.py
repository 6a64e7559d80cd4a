"""What a form is made of: the features that the decision tree reads, and the query box."""

from lxml.html import HtmlElement

from extraction.forms import clues
from extraction.forms.clues import mentions
from extraction.forms.controls import Form, description_of, names_of, wording_of

_COUNTED_KINDS = ("text", "password", "textarea", "select", "checkbox", "radio", "hidden", "file")
_PURPOSES = {
    "refine": clues.REFINE,
    "account": clues.ACCOUNT,
    "message": clues.MESSAGE,
    "purchase": clues.PURCHASE,
    "setting": clues.SETTING,
}
_CAPTION_LENGTH = 200


def structure_features(form: Form) -> dict[str, float]:
    boxes = form.of_kind("text")
    own = f"{names_of(form.element)} {wording_of(form.element)}"
    buttons = " ".join(map(description_of, form.of_kind("submit", "image", "button")))
    fields = " ".join(map(description_of, form.of_kind("text", "email", "select", "checkbox")))
    search_signs = {
        "search_in_form": mentions(clues.SEARCH, own),
        "search_in_box": any(map(is_search_box, boxes)),
        "search_in_button": mentions(clues.SEARCH, buttons),
        "search_in_text": mentions(clues.SEARCH, form.text[:_CAPTION_LENGTH]),
        "query_name": any(map(_has_query_name, boxes)),
    }
    purposes = {
        name: mentions(clue, f"{own} {buttons} {fields}") for name, clue in _PURPOSES.items()
    }
    private = len(form.of_kind("password", "textarea", "file", "email"))
    return {
        **{kind: len(form.of_kind(kind)) for kind in _COUNTED_KINDS},
        **search_signs,
        **purposes,
        "post": form.is_post,
        "private_controls": private,
        "search_signs": sum(search_signs.values()),
        "signs_for_less_against": sum(search_signs.values())
        + purposes["refine"]
        - sum(purposes[name] for name in ("account", "message", "purchase"))
        - 2 * bool(private),
    }


def is_search_box(box: HtmlElement) -> bool:
    return box.get("type", "").lower() == "search" or mentions(clues.SEARCH, description_of(box))


def query_box(form: Form) -> HtmlElement | None:
    """The named text box that most looks like a search box; the first of equals."""
    boxes = [box for box in form.of_kind("text") if box.get("name")]
    best = max(boxes, key=_query_score, default=None)
    return best if best is not None and _query_score(best) >= 0 else None


def _has_query_name(box: HtmlElement) -> bool:
    return clues.QUERY_NAME.match(box.get("name", "").lower()) is not None


def _query_score(box: HtmlElement) -> int:
    is_locked = "readonly" in box.attrib or "disabled" in box.attrib
    asks_something_else = mentions(clues.PERSONAL, f"{box.get('name')} {box.get('id', '')}")
    return 2 * _has_query_name(box) + is_search_box(box) - 2 * asks_something_else - is_locked
