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
    wording = _wording(form, "submit", "image", "button", "text", "email", "select", "checkbox")
    return {
        **{kind: len(form.of_kind(kind)) for kind in _COUNTED_KINDS},
        "search_word": any(search_words(form)),
        "search_in_text": mentions(clues.SEARCH, form.text[:_CAPTION_LENGTH]),
        "query_name": any(map(_has_query_name, form.of_kind("text"))),
        **{name: mentions(clue, wording) for name, clue in _PURPOSES.items()},
        "post": form.is_post,
        "private_controls": len(form.of_kind("password", "textarea", "file", "email")),
    }


def search_words(form: Form) -> tuple[bool, bool, bool]:
    """Whether the form's own attributes, its boxes and its buttons speak of searching."""
    buttons = " ".join(map(description_of, form.of_kind("submit", "image", "button")))
    return (
        mentions(clues.SEARCH, _wording(form)),
        any(map(is_search_box, form.of_kind("text"))),
        mentions(clues.SEARCH, buttons),
    )


def _wording(form: Form, *kinds: str) -> str:
    """The words in the form's own attributes, and in its controls of these kinds."""
    controls = map(description_of, form.of_kind(*kinds))
    return " ".join([names_of(form.element), wording_of(form.element), *controls])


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
