"""Fitting an admin's lesson to a template's saved pages."""

from collections.abc import Sequence
from dataclasses import replace

from extraction.money import page_locale
from extraction.page import Page
from extraction.reading import read_page
from extraction.shop_reader.templates import Template
from extraction.wrappers.fields import Setting
from extraction.wrappers.interface import WrapperError
from extraction.wrappers.lessons import Lesson, teach_place
from extraction.wrappers.places import PageIndex
from extraction.wrappers.rules import Found
from extraction.wrappers.slots import entry_of


def generalise(lesson: Lesson, pages: Sequence[Page]) -> Lesson:
    """Teach the same place again, now that other pages show what is peculiar to its own."""
    for page in (page for page in pages if page.url == lesson.url):
        if (found := _read(lesson, page)) and found.place.text == lesson.text:
            others = [other for other in pages if other is not page]
            general = teach_place(page, found.place, lesson.field, others)
            return replace(general, page_kind=read_page(page).kind)
    return lesson


def preview(lesson: Lesson, pages: Sequence[Page]) -> list[str | None]:
    lesson = generalise(lesson, pages)
    found = (_read(lesson, page) for page in pages)
    return [None if one is None or one.value is None else str(one.value) for one in found]


def slot_lesson(template: Template, slot_id: str, field: str, pages: Sequence[Page]) -> Lesson:
    """Of a repeated slot, one entry is named: `slot_id` is then `slot3:ENTRY`."""
    slot_id, _, entry = slot_id.partition(":")
    slot = next((slot for slot in template.slots if slot.id == slot_id), None)
    if slot is None:
        raise WrapperError("That slot is gone, since the template was learned again.")
    if slot.is_repeated and not entry:
        raise WrapperError("That slot holds several values. Choose one of them.")
    refusal = WrapperError("None of the saved pages has that slot.")
    for page in pages:
        places = slot.locator.find(PageIndex(page))
        for place in [each for each in places if not entry or entry_of(each) == entry][:1]:
            try:
                return teach_place(page, place, field, [p for p in pages if p is not page])
            except WrapperError as error:
                refusal = error
    raise refusal


def _read(lesson: Lesson, page: Page) -> Found | None:
    return lesson.rule.read(PageIndex(page), Setting(page, page_locale(page)))
