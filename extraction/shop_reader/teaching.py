"""Helping an admin to teach: what a lesson would read, and a lesson made from a slot."""

from collections.abc import Sequence

from extraction.page import Page
from extraction.shop_reader.templates import Template
from extraction.wrappers.interface import WrapperError
from extraction.wrappers.lessons import Lesson
from extraction.wrappers.samples import Sample, Study, usual_currency


def preview(lesson: Lesson, samples: Sequence[Sample]) -> list[str | None]:
    currency = usual_currency(samples)
    found = (Study(sample, currency, True).read(lesson.rule) for sample in samples)
    return [str(one.value) if one and one.value is not None else None for one in found]


def slot_lesson(template: Template, slot: str, field: str, pages: Sequence[Page]) -> Lesson:
    raise WrapperError("This template has no such slot.")
