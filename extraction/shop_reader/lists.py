"""Reading listings and review lists through their templates, and learning those."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

from extraction.page import Page
from extraction.shop_reader.groups import Groups
from extraction.shop_reader.templates import Template, TemplateKind
from extraction.values import Reading, Review
from extraction.wrappers.lists import ListWrapper, learn_list

_TRIES = 3  # pages in a row from which learning a template's list may fail
_SHOWN_RECORDS = 5
_SHOWN_LENGTH = 200

Record = TypeVar("Record", Reading, Review)


class Listed(NamedTuple, Generic[Record]):
    records: list[Record]
    template: str | None = None
    sample_of: tuple[str, ...] = ()


class Lists:
    def __init__(self, groups: Groups) -> None:
        self._groups = groups
        self._failures: Counter[str] = Counter()

    def offers(self, page: Page) -> Listed[Reading]:
        return self._read(page, TemplateKind.LISTING, ListWrapper.offers)

    def reviews(self, page: Page) -> Listed[Review]:
        return self._read(page, TemplateKind.REVIEWS, ListWrapper.reviews)

    def known_offers(self, page: Page) -> Listed[Reading] | None:
        """The offers, if a listing's wrapper fits the page. Nothing is learned."""
        template = self._groups.closest(TemplateKind.LISTING, page)
        return self._apply(template, page, ListWrapper.offers) if template else None

    def learn(self, template: Template, pages: Sequence[Page]) -> bool:
        """Learn the template's list. False, with nothing changed, if the pages show none."""
        is_listing = template.kind is TemplateKind.LISTING
        wanted = "offers" if is_listing else "reviews"
        wrapper = learn_list(pages, wanted, lesson=template.record_lesson) if pages else None
        if wrapper is None:
            return False
        names = ("name", "price", "url") if is_listing else ("text", "rating", "date")
        template.sample_values = [
            {
                name: str(value)[:_SHOWN_LENGTH]
                for name in names
                if (value := getattr(record, name)) is not None
            }
            for record in wrapper.apply(pages[0])[:_SHOWN_RECORDS]
        ]
        template.wrapper, template.agreement = wrapper, wrapper.agreement
        template.learned_at = self._groups.since
        self._groups.mark_changed(template)
        return True

    def _read(
        self, page: Page, kind: TemplateKind, read: Callable[[ListWrapper, Page], list[Record]]
    ) -> Listed[Record]:
        groups = self._groups
        # A short list looks like another template, but what was just learned may well fit it.
        fresh: list[Template] = list(filter(groups.is_fresh, groups.of_kind(kind)))
        is_only = len(groups.of_kind(kind)) == len(fresh) == 1
        closest = None if is_only else groups.closest(kind, page)
        for known in dict.fromkeys([closest, *fresh] if closest else fresh):
            if found := self._apply(known, page, read):
                return found
        template = groups.closest(kind, page) or groups.start(kind, page)
        if template is None:
            return Listed([])
        groups.count_page(template)
        learned = self._failures[template.key] < _TRIES and self.learn(template, [page])
        self._failures[template.key] = 0 if learned else self._failures[template.key] + 1
        records = read(template.list_wrapper, page) if learned and template.list_wrapper else []
        # Where no list was found, an admin needs a page on which to point at one.
        is_sample = learned or template.pages == 1
        return Listed(records, template.key, (template.key,) if is_sample else ())

    def _apply(
        self, template: Template, page: Page, read: Callable[[ListWrapper, Page], list[Record]]
    ) -> Listed[Record] | None:
        if not (template.list_wrapper and (records := read(template.list_wrapper, page))):
            return None
        self._groups.count_page(template)
        return Listed(records, template.key)
