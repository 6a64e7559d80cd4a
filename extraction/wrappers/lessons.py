"""Lessons: an admin points at an element of one page and names the field that it holds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from lxml.html import HtmlElement

from extraction.money import element_amount, page_locale
from extraction.page import Page
from extraction.wrappers.anchors import Example
from extraction.wrappers.fields import FIELDS, LABELLED_FIELDS, Cut, Setting
from extraction.wrappers.interface import Json, WrapperError, expect, opened, stamp
from extraction.wrappers.places import PageIndex, Place
from extraction.wrappers.rules import Rule, learn_rule
from extraction.wrappers.samples import Label, Study
from extraction.wrappers.tokens import Kind
from extraction.wrappers.traits import lead_words

TEACHABLE = tuple(name for name, field in FIELDS.items() if not field.is_list)
_KIND = "lesson"


@dataclass(frozen=True, slots=True)
class Lesson:
    url: str
    text: str  # what the element showed
    caption: str  # the words that introduced the value, if any; a redesign tends to keep them
    rule: Rule

    @property
    def field(self) -> str:
        return self.rule.field

    def to_json(self) -> Json:
        body = {"url": self.url, "text": self.text, "caption": self.caption}
        return stamp(_KIND, body | {"rule": self.rule.to_json()})

    @classmethod
    def from_json(cls, data: object) -> Self:
        with opened(data, _KIND) as body:
            url, text, caption = (expect(str, body[key]) for key in ("url", "text", "caption"))
            return cls(url, text, caption, Rule.from_json(body["rule"]))


def teach(page: Page, element: HtmlElement, field: str) -> Lesson:
    """Raises WrapperError, with a message for the admin, if the element will not do."""
    if field not in TEACHABLE:
        raise WrapperError(f"The field must be one of: {', '.join(TEACHABLE)}.")
    place = Place(element, "@src") if field == "image" else Place(element)
    index, setting = PageIndex(page), Setting(page, page_locale(page))
    cut = _cut(field, place, setting)
    if FIELDS[field].read(place, cut, setting) is None:
        raise WrapperError(f"That element shows no {field.replace('_', ' ')}. Pick another.")
    rule = learn_rule(field, [Example(index, place)], cut, by_position=True)
    found = rule.read(index, setting)
    if found is None or found.value is None:
        raise WrapperError("That element cannot be told from others like it. Pick another.")
    return Lesson(page.url, place.text, _caption(place), rule._replace(taught=True))


def _cut(field: str, place: Place, setting: Setting) -> Cut:
    if field == "price" and (amount := element_amount(place.element, setting.locale)):
        return FIELDS[field].cut_for(place, amount.value, setting) or Cut()
    label, colon, _ = place.text.partition(":")
    return Cut(prefix=label + colon) if colon and field in LABELLED_FIELDS else Cut()


def _caption(place: Place) -> str:
    own, colon, value = place.text.partition(":")
    if colon and value:
        return lead_words(own)
    is_cell = place.element.tag in ("td", "dd")
    return lead_words(place.label) if is_cell or place.label.endswith(":") else ""


def _is_captioned(place: Place, lesson: Lesson) -> bool:
    """The caption must also stand where it stood: inside the element, or before it."""
    return _caption(place) == lesson.caption and (":" in place.text) == (":" in lesson.text)


def take_lesson(lesson: Lesson, studies: Sequence[Study]) -> Rule | None:
    """Relabel the samples as the lesson says. Gives its rule, or None if it fits none of them."""
    for rule in _rules(lesson, studies):
        read = ((study, rule.read(study.index, study.setting)) for study in studies)
        values = {study: found.value for study, found in read if found and found.value is not None}
        for study, value in values.items():
            study.labels[lesson.field] = [Label(value, 1.0)]
        if values:
            return rule
    return None


def _rules(lesson: Lesson, studies: Sequence[Study]) -> Iterator[Rule]:
    """The rule as taught; then, after a redesign, one taught anew where no doubt is left."""
    yield lesson.rule
    for study in studies:
        same_page = bool(lesson.url) and study.sample.page.url == lesson.url
        if not (same_page or lesson.caption):
            continue
        holders = {token.holder for token in study.tokens if token.kind is Kind.TEXT}
        places = [Place(holder) for holder in holders]
        if lesson.caption:
            places = [place for place in places if _is_captioned(place, lesson)]
        else:
            places = [place for place in places if place.text == lesson.text]
        if len(places) == 1:
            try:
                yield teach(study.sample.page, places[0].element, lesson.field).rule
            except WrapperError:
                continue
