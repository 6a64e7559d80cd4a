"""Reading product pages: when a wrapper is enough, when it is checked, and when it is dropped."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from extraction.page import Page
from extraction.reading import read_page
from extraction.shop_reader.combining import combine, supplemented
from extraction.shop_reader.groups import Groups
from extraction.shop_reader.results import Expected, PageResult, SavedPage
from extraction.shop_reader.templates import Template, TemplateKind
from extraction.shop_reader.trust import Trust, ratings_conflict
from extraction.values import Availability, PageKind, Reading
from extraction.wrappers.agreement import agreement
from extraction.wrappers.grouping import content_fingerprint
from extraction.wrappers.learning import Sample, learn_best
from extraction.wrappers.product import ProductWrapper, is_taught

logger = logging.getLogger(__name__)


class Products:
    def __init__(self, groups: Groups, use_markup: bool, country: str) -> None:
        self._groups = groups
        self._use_markup = use_markup
        self._country = country

    def read(self, page: Page, expected: Expected) -> PageResult:
        """Read a page of any kind, through a product template if it has one."""
        template, wrapped = self._wrap(page, expected)
        if template and wrapped:
            result = self._check(template, page, expected, wrapped)
        else:
            result = PageResult(page, self._read_alone(page, expected))
        if result.kind is not PageKind.PRODUCT:
            return result
        template = template or self._groups.start(TemplateKind.PRODUCT, page)
        if template is None:
            return result
        self._groups.count_page(template)
        result = replace(result, template=template.key)
        if template.wrapper is not None:
            return result
        if expected.may_wait and not self._groups.is_fresh(template):
            return replace(result, should_wait=True)
        # Without a wrapper, the first pages are kept for an admin to teach on.
        is_sample = template.pages <= template.kept_samples
        reading = result.reading
        if not result.drops_samples:
            reading = self.reread(template, Sample(page, reading, expected.listed))
        return replace(result, reading=reading, sample_of=(template.key,) if is_sample else ())

    def samples(self, template: Template, saved: Sequence[SavedPage]) -> list[Sample]:
        samples = []
        for one in saved:
            single = self._read_alone(one.page, one.expected)
            if single.kind in template.mistaken_kinds:
                single = self._read_as_product(one.page)
            samples.append(Sample(one.page, single, one.expected.listed))
        return samples

    def learn(self, template: Template, samples: Sequence[Sample]) -> None:
        """Replace the template's wrapper. It gets none if its pages are better read alone."""
        # A redesign makes a new template, so the lessons of all the shop's templates take part.
        others = [each for each in self._groups.by_key.values() if each is not template]
        lessons = [lesson for each in (*others, template) for lesson in each.lessons.values()]
        distinct = {content_fingerprint(sample.page): sample for sample in samples}
        try:
            learned = learn_best(list(distinct.values()), lessons, use_markup=self._use_markup)
        except Exception:  # one odd page must not stop its shop from being read
            logger.exception("Could not learn the template %s", template.key)
            learned = None
        template.wrapper = learned.wrapper if learned else None
        template.agreement = learned.agreement if learned and learned.scores else None
        template.scores = learned.scores if learned else {}
        template.sample_values = learned.sample_values if learned else []
        template.trust, template.learned_at = Trust(), self._groups.since
        for sample in samples:
            template.trust.note_review_count(sample.reading)
        self._groups.mark_changed(template)

    def reread(self, template: Template, sample: Sample) -> Reading:
        """Combine a sample's reading with its template's wrapper, or else with one that fits."""
        wrappers = (
            [template.product_wrapper] if template.product_wrapper else self._fresh_wrappers()
        )
        readings = (wrapper.apply(sample.page) for wrapper in wrappers)
        wrapped = max(
            readings,
            key=lambda one: (one.price is not None, one.kind is PageKind.PRODUCT),
            default=Reading(PageKind.OTHER),
        )
        listed_price = sample.listed.price if sample.listed else None
        return _weigh(template, wrapped, sample.reading, listed_price)

    def _fresh_wrappers(self) -> list[ProductWrapper]:
        fresh = filter(self._groups.is_fresh, self._groups.of_kind(TemplateKind.PRODUCT))
        return [template.product_wrapper for template in fresh if template.product_wrapper]

    def _read_alone(self, page: Page, expected: Expected) -> Reading:
        """A page that the reader cannot make out is still a product if a listing prices it."""
        single = read_page(page, use_markup=self._use_markup, country=self._country)
        name = expected.listed.name if expected.listed else None
        if single.kind is PageKind.OTHER and expected.price and name and name in page.title:
            return replace(single, kind=PageKind.PRODUCT)
        return single

    def _read_as_product(self, page: Page) -> Reading:
        return read_page(page, use_markup=self._use_markup, is_product=True, country=self._country)

    def _wrap(self, page: Page, expected: Expected) -> tuple[Template | None, Reading | None]:
        """The page's product template, and what its wrapper reads if it has one."""
        templates = self._groups.of_kind(TemplateKind.PRODUCT)
        only = templates[0] if len(templates) == 1 and expected.price else None
        tried = _apply(only, page)
        # A wrapper that finds the listing's price fits the page, which spares its fingerprint.
        if tried and tried.price == expected.price:
            return only, tried
        template = self._groups.closest(TemplateKind.PRODUCT, page)
        return template, tried if template is only else _apply(template, page)

    def _check(
        self, template: Template, page: Page, expected: Expected, wrapped: Reading
    ) -> PageResult:
        wrapper = template.product_wrapper
        if not (self._groups.is_in_use(template) or self._groups.is_fresh(template)):
            # The shop may have changed since the last visit.
            template.trust = Trust(review_counts=template.trust.review_counts)
        trust = template.trust
        full = supplemented(wrapped, page)
        is_as_listed = expected.price in (None, wrapped.price) or is_taught(wrapped, "price")
        may_trust = expected.is_product and is_as_listed and not trust.is_due_check
        if wrapper and may_trust and (completed := trust.complete(wrapper, full, page)):
            trust.clean_pages += 1
            return PageResult(page, completed)
        single = self._read_alone(page, expected)
        if single.kind in template.mistaken_kinds and wrapped.kind is PageKind.PRODUCT:
            forced = self._read_as_product(page)
            # On a real listing, the forced reading would give its first product's price.
            is_priced = wrapped.price or (forced.price and single.kind is PageKind.OTHER)
            if is_priced or forced.availability is Availability.OUT_OF_STOCK:
                single = forced
        if single.kind is not PageKind.PRODUCT:
            is_product = single.kind is PageKind.OTHER or expected.price == wrapped.price
            return PageResult(page, combine(wrapped, single) if is_product else single)
        reading = _weigh(template, wrapped, single, expected.price)
        if wrapper and "price" not in wrapper.fields:
            return PageResult(page, reading)  # it holds only lessons, so there is nothing to check
        if wrapped.price and wrapped.price == expected.price:
            single = replace(single, price=wrapped.price)  # two witnesses against one
        trust.note_check(full, single, page)
        if self._groups.is_fresh(template):
            return PageResult(page, reading)
        disagrees = agreement([(wrapped, single)]) not in (None, 1)
        if disagrees and not expected.may_wait and not is_taught(reading, "price"):
            reading.disputed = True  # the wrapper may be out of date, and cannot be relearned now
        if has_drifted := trust.has_drifted:
            template.wrapper, template.trust = None, Trust()
        should_wait = disagrees and expected.may_wait
        return PageResult(page, reading, should_wait=should_wait, drops_samples=has_drifted)


def _apply(template: Template | None, page: Page) -> Reading | None:
    wrapper = template.product_wrapper if template else None
    return wrapper.apply(page) if wrapper else None


def _weigh(
    template: Template, wrapped: Reading, single: Reading, listed_price: Decimal | None
) -> Reading:
    """Combine both readings. A learned price is disputed if page and listing agree on another."""
    wrapper, is_listed = template.product_wrapper, listed_price and listed_price == single.price
    # A listing is no witness if the wrapper, or a lesson in it, is there to correct listings.
    is_vouched_for = bool(is_listed and wrapper and not wrapper.overrules_listings)
    reading = combine(wrapped, single, is_vouched_for)
    if is_listed and single.price != reading.price and not is_taught(wrapped, "price"):
        reading.disputed = True
    if ratings_conflict(wrapped, single):
        reading.rating = single.rating
        reading.sources.pop("rating", None)
    return reading
