"""The reading policy: what kind of page this is, and which template reads it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from lxml.html import HtmlElement

from extraction.page import Page
from extraction.shop_reader import teaching
from extraction.shop_reader.groups import Groups
from extraction.shop_reader.lists import Listed, Lists
from extraction.shop_reader.products import Products
from extraction.shop_reader.results import Expected, PageResult, SavedPage
from extraction.shop_reader.templates import RECORD, Template, TemplateKind
from extraction.shop_reader.trust import Trust
from extraction.values import PageKind, Reading
from extraction.variants import with_variants
from extraction.wrappers.interface import WrapperError
from extraction.wrappers.lessons import Lesson
from extraction.wrappers.lists import METHODS, learn_list, lesson_at, read_reviews
from extraction.wrappers.product import TAUGHT, is_taught

SAMPLES_TO_LEARN = 8
_LISTINGS_TO_EXPECT_MORE = 3  # at URLs of one pattern, which has given nothing else
ONLY_VISIT = datetime.min.replace(tzinfo=UTC)
_NOTHING_KNOWN = Expected()


class ShopReader:
    """Reads one shop's pages during one visit, which began at `since`.

    `templates` is its whole state. A template learned during the visit is not learned again.
    Without `reads_lists`, it leaves out listings' records and reviews.
    """

    def __init__(
        self,
        templates: Iterable[Template] = (),
        since: datetime = ONLY_VISIT,
        *,
        use_markup: bool = True,
        country: str = "",
        reads_lists: bool = True,
        find_review_urls: Callable[[Page], list[str]] | None = None,
    ) -> None:
        self._groups = Groups(templates, since)
        self._products = Products(self._groups, use_markup, country)
        self._lists = Lists(self._groups)
        self._use_markup = use_markup
        self._reads_lists = reads_lists
        self._find_review_urls = find_review_urls
        self._kinds_by_pattern: dict[str, Counter[PageKind]] = defaultdict(Counter)

    @property
    def templates(self) -> list[Template]:
        return list(self._groups.by_key.values())

    def template(self, key: str) -> Template:
        return self._groups.by_key[key]

    def take_changes(self) -> tuple[list[Template], list[str]]:
        """The templates that changed since the last call, and the keys of those that are gone."""
        return self._groups.take_changes()

    def read(self, page: Page, expected: Expected = _NOTHING_KNOWN) -> PageResult:
        if expected.kind is PageKind.REVIEWS:
            reviews, key, sample_of = self._lists.reviews(page)
            reading = Reading(PageKind.REVIEWS, page.url)
            return PageResult(page, reading, reviews=reviews, template=key, sample_of=sample_of)
        if self._is_likely_listing(expected) and (listed := self._lists.known_offers(page)):
            return _listing_result(page, Reading(PageKind.LISTING, page.url), listed)
        result = self._products.read(page, expected)
        if expected.url_pattern:
            self._kinds_by_pattern[expected.url_pattern][result.kind] += 1
        if result.kind is PageKind.PRODUCT:
            return self._product_result(result, expected)
        if result.kind is PageKind.OTHER:
            reading = with_variants(page, result.reading, use_markup=self._use_markup)
            if reading.kind is PageKind.PRODUCT:  # a script draws the page from its data
                return replace(result, reading=reading)
            return self._unrecognised_result(result)
        if self._reads_lists and result.kind is PageKind.LISTING:
            return _listing_result(page, result.reading, self._lists.offers(page))
        if self._reads_lists and result.kind is expected.kind is PageKind.HOME:
            # A small shop may have no other listing. One page is not worth a contest of learners.
            wrapper = learn_list([page], "offers", method=METHODS[0])
            return replace(result, records=wrapper.offers(page) if wrapper else [])
        return result

    def learn(self, key: str, saved: Sequence[SavedPage]) -> list[PageResult]:
        """Learn a product template that has no wrapper, and give each page's final result."""
        template = self.template(key)
        samples = self._products.samples(template, saved)
        if template.wrapper is None:
            self._products.learn(template, samples)
        results = []
        for one, sample in zip(saved, samples, strict=True):
            result = PageResult(one.page, self._products.reread(template, sample), template=key)
            is_product = result.kind is PageKind.PRODUCT
            results.append(self._product_result(result, one.expected) if is_product else result)
        return results

    def relearn(self, key: str, saved: Sequence[SavedPage]) -> bool:
        """Learn any template again from its saved pages. Returns whether that gave a wrapper."""
        template = self.template(key)
        if template.kind in (TemplateKind.LISTING, TemplateKind.REVIEWS):
            return self._lists.learn(template, [one.page for one in saved])
        if template.kind is TemplateKind.PRODUCT:
            self._products.learn(template, self._products.samples(template, saved))
        return template.wrapper is not None

    def preview(self, lesson: Lesson, saved: Sequence[SavedPage]) -> list[str | None]:
        """What a lesson would read on each page."""
        return teaching.preview(lesson, [one.page for one in saved])

    def teach(self, key: str, lesson: Lesson, saved: Sequence[SavedPage]) -> None:
        """Learn with the lesson, which also says that these are product pages.

        Raises WrapperError, and changes nothing, if the lesson fits none of the pages.
        """
        template = self.template(key)
        lesson = teaching.generalise(lesson, [one.page for one in saved])
        lessons = template.lessons | {lesson.field: lesson}
        self._replace(template, saved, kind=TemplateKind.PRODUCT, lessons=lessons)
        if self.template(key).learners.get(lesson.field) != TAUGHT:
            self._groups.by_key[key] = template
            raise WrapperError("That lesson reads nothing on the saved pages. Pick another value.")
        self._relearn_later(each for each in self.templates if each.key != key)

    def teach_record(self, key: str, element: HtmlElement, saved: Sequence[SavedPage]) -> None:
        """Learn the list that the element is a record of. Raises WrapperError if there is none."""
        template = self.template(key)
        is_reviews = template.kind is TemplateKind.REVIEWS
        kind = TemplateKind.REVIEWS if is_reviews else TemplateKind.LISTING
        if not self._replace(template, saved, kind=kind, record_lesson=lesson_at(element)):
            self._groups.by_key[key] = template
            raise WrapperError("That element is not part of a list. Pick one of its records.")

    def forget(self, key: str, field: str, saved: Sequence[SavedPage]) -> None:
        """Drop a lesson, and learn the template without it."""
        template = self.template(key)
        template.lessons.pop(field, None)
        if field == RECORD:
            template.record_lesson = None
        self._groups.mark_changed(template)
        self.relearn(key, saved)
        others = (each for each in self.templates if each is not template)
        self._relearn_later(each for each in others if each.learners.get(field) == TAUGHT)

    def slot_lesson(self, key: str, slot: str, field: str, saved: Sequence[SavedPage]) -> Lesson:
        """The lesson that a slot holds this field. Raises WrapperError if it cannot."""
        return teaching.slot_lesson(self.template(key), slot, field, [one.page for one in saved])

    def _relearn_later(self, templates: Iterable[Template]) -> None:
        """A lesson counts for the whole shop, so other templates are learned when next read."""
        for template in templates:
            if template.kind is TemplateKind.PRODUCT:
                template.wrapper = template.learned_at = None
                self._groups.mark_changed(template)

    def _replace(self, template: Template, saved: Sequence[SavedPage], **changes: Any) -> bool:
        self._groups.by_key[template.key] = replace(template, **changes)
        return self.relearn(template.key, saved)

    def _is_likely_listing(self, expected: Expected) -> bool:
        if expected.kind is not None:
            return expected.kind is PageKind.LISTING
        kinds = self._kinds_by_pattern[expected.url_pattern]
        is_usual = kinds[PageKind.LISTING] == kinds.total() >= _LISTINGS_TO_EXPECT_MORE
        return is_usual and not expected.is_product

    def _product_result(self, result: PageResult, expected: Expected) -> PageResult:
        """Add what a product page holds beside its fields."""
        if result.should_wait:
            return result
        reading, trust = result.reading, self._trust_of(result)
        trust.note_review_count(reading)
        if of_shop := trust.counts_shops_reviews and not is_taught(reading, "review_count"):
            reading = replace(reading, rating=None, review_count=None)
        reading = with_variants(result.page, reading, use_markup=self._use_markup)
        result = replace(result, reading=reading)
        return self._with_reviews(result, expected) if self._reads_lists and not of_shop else result

    def _trust_of(self, result: PageResult) -> Trust:
        return self.template(result.template).trust if result.template else Trust()

    def _with_reviews(self, result: PageResult, expected: Expected) -> PageResult:
        page, count = result.page, result.reading.review_count
        if count == 0 or (count and count == expected.stored_reviews):
            return result
        is_reviewed = count or result.reading.rating
        urls = self._find_review_urls(page) if self._find_review_urls and is_reviewed else []
        # Learning a list is costly, so a template is kept only where the reviews must be here.
        found = self._lists.reviews(page) if count and not urls else Listed(read_reviews(page))
        has_all = count is not None and len(found.records) >= count
        return replace(
            result,
            reviews=found.records,
            review_urls=[] if has_all else urls,
            sample_of=result.sample_of + found.sample_of,
        )

    def _unrecognised_result(self, result: PageResult) -> PageResult:
        """Group the page, so that an admin can teach that its kind are products."""
        groups, page = self._groups, result.page
        template = groups.closest(TemplateKind.OTHER, page) or groups.start(
            TemplateKind.OTHER, page
        )
        if template is None:
            return result
        groups.count_page(template)
        sample_of = (template.key,) if template.pages <= template.kept_samples else ()
        return replace(result, template=template.key, sample_of=sample_of)


def _listing_result(page: Page, reading: Reading, listed: Listed[Reading]) -> PageResult:
    records, key, sample_of = listed
    return PageResult(page, reading, records, template=key, sample_of=sample_of)
