"""An admin's lessons. Each is previewed, then saved, and the shop's pages are read again."""

from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone
from lxml.html import HtmlElement

from comparator.catalogue.recording import reset_taught_prices
from comparator.shops.models import digest
from comparator.visits.due import offer_pages
from comparator.visits.models import Lesson, SamplePage, Template
from comparator.visits.scheduling import request_visit
from comparator.visits.templates import Templates
from extraction.page import Page
from extraction.values import Reading, Review
from extraction.wrappers import lessons


@dataclass(frozen=True, slots=True)
class Draft:
    """A lesson that is not saved yet, and what it reads on each saved page."""

    field: str
    text: str
    data: object
    values: dict[SamplePage, str | None]

    @property
    def fingerprint(self) -> str:
        return digest(repr((self.field, self.text, self.data)))


class Teacher:
    """Makes one change to a template. A lesson that cannot be used raises WrapperError."""

    def __init__(self, template: Template) -> None:
        self._template = template
        self._key = template.key
        self._templates = Templates(template.shop, timezone.now())
        self._reader = self._templates.reader
        self._by_sample = self._templates.saved_pages(template.key)
        self._saved = list(self._by_sample.values())

    def page_of(self, sample: SamplePage) -> Page:
        return self._by_sample[sample].page

    def draft(self, page: Page, element: HtmlElement, field: str) -> Draft:
        if field != Lesson.RECORD:
            return self._draft(lessons.teach(page, element, field))
        self._reader.teach_record(self._key, element, self._saved)
        taught = self._reader.template(self._key)
        wrapper = taught.list_wrapper
        values = {
            sample: _summary(wrapper.apply(one.page)) if wrapper else None
            for sample, one in self._by_sample.items()
        }
        return Draft(field, page.flow.text_of(element, 200), taught.record_lesson, values)

    def draft_from_slot(self, slot: str, field: str) -> Draft:
        return self._draft(self._reader.slot_lesson(self._key, slot, field, self._saved))

    @transaction.atomic
    def save(self, draft: Draft) -> None:
        """Store the draft that this teacher made."""
        said = {"text": draft.text[:200], "data": draft.data}
        self._template.lessons.update_or_create(field=draft.field, defaults=said)
        self._store(draft.field)
        # Only a crawl finds the pages that gave no offer before.
        without_offers = self._template.samples.filter(address__offers=None, address__alias=None)
        if self._template.shop.url and without_offers.exists():
            request_visit(self._template.shop)

    def forget(self, field: str) -> None:
        self._reader.forget(self._key, field, self._saved)
        with transaction.atomic():
            self._template.lessons.filter(field=field).delete()
            self._store(field)

    def relearn(self) -> bool:
        """Learn again from the saved pages. Returns whether that gave a wrapper."""
        has_wrapper = self._reader.relearn(self._key, self._saved)
        self._store()
        return has_wrapper

    def _draft(self, lesson: lessons.Lesson) -> Draft:
        values = dict(zip(self._by_sample, self._reader.preview(lesson, self._saved), strict=True))
        self._reader.teach(self._key, lesson, self._saved)
        fitted = self._reader.template(self._key).lessons[lesson.field]
        return Draft(lesson.field, lesson.text, fitted.to_json(), values)

    @transaction.atomic
    def _store(self, changed_field: str = "") -> None:
        self._templates.save(by_admin=True)
        if changed_field == "price":
            reset_taught_prices(self._template.shop)
        if self._reader.template(self._key).kind == Template.Kind.PRODUCT:
            offer_pages(self._template.shop).read_again()


def _summary(records: list[Reading] | list[Review]) -> str | None:
    names = [(one.name if isinstance(one, Reading) else one.text) or "" for one in records]
    return f"{len(names)} in all: {'; '.join(names)}" if names else None
