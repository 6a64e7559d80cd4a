"""Lessons: an admin points at an element of one page and names the field that it holds."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

from lxml.html import HtmlElement

from extraction.money import element_amount, page_locale
from extraction.page import Page
from extraction.values import Availability, PageKind
from extraction.words import labels
from extraction.wrappers.anchors import Anchor, Condition, Example, Narrowing, Step, learn_anchor
from extraction.wrappers.fields import FIELDS, LABELLED_FIELDS, Cut, Setting, amounts_in
from extraction.wrappers.interface import Json, WrapperError, expect, opened, stamp
from extraction.wrappers.places import WHOLE, PageIndex, Place, lineage
from extraction.wrappers.rules import TAUGHT, Rule
from extraction.wrappers.samples import Label, Study
from extraction.wrappers.surroundings import PRICE_TERMS
from extraction.wrappers.tokens import Kind
from extraction.wrappers.traits import BY_MEANING, BY_POSITION, lead_words, own_caption

TEACHABLE = tuple(name for name, field in FIELDS.items() if not field.is_list)
_KIND = "lesson"
_MONEY_FIELDS = ("price", "old_price")
_FREE_TEXT_FIELDS = ("name", "description")  # a colon in these is part of the value
_BARE_AMOUNT = re.compile(r"\d[\d.,' ]*-?")
_LETTER = re.compile(r"[^\W\d_]")


@dataclass(frozen=True, slots=True)
class Lesson:
    url: str
    text: str  # what the element showed
    caption: str  # the words that introduced the value, if any; a redesign tends to keep them
    rule: Rule
    page_kind: PageKind = PageKind.PRODUCT  # what its page was taken for, when read alone

    @property
    def field(self) -> str:
        return self.rule.field

    def to_json(self) -> Json:
        body = {"url": self.url, "text": self.text, "caption": self.caption}
        body["page_kind"] = str(self.page_kind)
        return stamp(_KIND, body | {"rule": self.rule.to_json()})

    @classmethod
    def from_json(cls, data: object) -> Self:
        with opened(data, _KIND) as body:
            url, text, caption = (expect(str, body[key]) for key in ("url", "text", "caption"))
            kind = PageKind(body.get("page_kind", PageKind.PRODUCT))
            return cls(url, text, caption, Rule.from_json(body["rule"]), kind)


def teach(page: Page, element: HtmlElement, field: str, others: Sequence[Page] = ()) -> Lesson:
    """Raises WrapperError, with a message for the admin, if the element will not do.

    `others` are more pages of the template. They show which traits belong to this page alone.
    """
    place = Place(element, "@src") if field == "image" else Place(element)
    return teach_place(page, place, field, others)


def teach_place(page: Page, place: Place, field: str, others: Sequence[Page] = ()) -> Lesson:
    if field not in TEACHABLE:
        raise WrapperError(f"The field must be one of: {', '.join(TEACHABLE)}.")
    index, setting = PageIndex(page), Setting(page, page_locale(page))
    cut = _cut(field, place, setting)
    if FIELDS[field].read(place, cut, setting) is None:
        raise WrapperError(f"That element shows no {field.replace('_', ' ')}. Pick another.")
    if field in _MONEY_FIELDS and not _is_price(place, setting):
        raise WrapperError("That is a title or other text with a number. Pick the price itself.")
    anchor = _anchor(Example(index, place), _narrowing(field, place), others)
    rule = Rule(field, anchor, cut, TAUGHT)
    found = rule.read(index, setting)
    if found is None or found.value is None:
        raise WrapperError("That element cannot be told from others like it. Pick another.")
    return Lesson(page.url, place.text, _caption(place), rule)


def _anchor(example: Example, narrowing: Narrowing, others: Sequence[Page]) -> Anchor:
    """Prefer the conditions that hold on the other pages too."""
    indexes = [PageIndex(other) for other in others]

    @cache
    def places(path: tuple[Step, ...]) -> list[list[Place]]:
        return [Anchor(path, example.place.part).find(index) for index in indexes]

    def pages_missed(anchor: Anchor, condition: Condition) -> int:
        return sum(not any(map(condition.holds, found)) for found in places(anchor.path))

    anchor = learn_anchor([example], narrowing, pages_missed)
    ids = [condition for condition in anchor.conditions if condition.trait == "id"]
    if any(2 * pages_missed(anchor, condition) > len(indexes) for condition in ids):
        kept = tuple(trait for trait in narrowing.kept if trait != "id")
        return learn_anchor([example], narrowing._replace(kept=kept), pages_missed)
    return anchor


def _narrowing(field: str, place: Place) -> Narrowing:
    """Words count only as a caption: other text nearby, like the value itself, is one page's."""
    kept = ["id", "named"] if place.part.startswith("@") else ["id"]
    traits = [*BY_MEANING, *BY_POSITION]
    if field in _MONEY_FIELDS:
        kept.append("struck")
        traits.insert(len(BY_MEANING), "lead")
    if field not in _FREE_TEXT_FIELDS and own_caption(place.text):
        kept.append("caption")
    elif _caption(place) and not own_caption(place.text):
        kept.append("label")
    return Narrowing(tuple(traits), tuple(kept))


def _is_price(place: Place, setting: Setting) -> bool:
    """Whether the text is an amount: no title, and no model number such as `K200`."""
    text = place.text
    is_title = text in setting.page.title or any(e.tag == "h1" for e in lineage(place.element, 3))
    value = text.rpartition(":")[2].strip()
    if _BARE_AMOUNT.fullmatch(value):
        return not is_title
    is_signed = any(amount.sign for amount in amounts_in(place.raw, setting.locale))
    return is_signed and not (is_title and _LETTER.search(value))


def _cut(field: str, place: Place, setting: Setting) -> Cut:
    if (
        field == "price"
        and place.part == WHOLE
        and (amount := element_amount(place.element, setting.locale))
    ):
        return FIELDS[field].cut_for(place, amount.value, setting) or Cut()
    label, colon, _ = place.text.partition(":")
    return Cut(prefix=label + colon) if colon and field in LABELLED_FIELDS else Cut()


def _caption(place: Place) -> str:
    own, colon, value = place.text.partition(":")
    if colon and value:
        return lead_words(own)
    cells = (element for element in lineage(place.element, 2) if element.tag in ("td", "dd"))
    is_cell = any(cell.getprevious() is not None for cell in cells)
    return lead_words(place.label) if is_cell or place.label.endswith(":") else ""


def _is_captioned(place: Place, lesson: Lesson) -> bool:
    """The caption must also stand where it stood: inside the element, or before it."""
    return _caption(place) == lesson.caption and (":" in place.text) == (":" in lesson.text)


def take_lesson(lesson: Lesson, studies: Sequence[Study]) -> Rule | None:
    """Relabel the samples as the lesson says. Gives its rule, or None if it fits none of them."""
    for rule in _rules(lesson, studies):
        read = ((study, rule.read(study.index, study.setting)) for study in studies)
        filled = {study: found for study, found in read if found and found.value is not None}
        for study, (value, place) in filled.items():
            if (
                lesson.field != "price"
                or rule is not lesson.rule
                or _is_alike(place, lesson, study)
            ):
                study.labels[lesson.field] = [Label(value, 1.0)]
        if filled:
            return rule
    return None


def _is_alike(place: Place, lesson: Lesson, study: Study) -> bool:
    """Whether a price stands as the taught one did. The admin never saw "£127 with Clubcard"."""
    own = study.sample.reading
    is_gone = own.price is None and own.availability is Availability.OUT_OF_STOCK
    has_terms = PRICE_TERMS & labels(place.text) - labels(lesson.text)
    shown, taught = (amounts_in(text, study.setting.locale) for text in (place.text, lesson.text))
    return not (is_gone or has_terms) and (len(shown) == len(taught) or bool(lesson.caption))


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
