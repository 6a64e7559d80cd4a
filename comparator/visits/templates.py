"""Reading a shop's pages through its templates, and noticing when a wrapper no longer fits."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import lru_cache
from typing import TypeVar

from django.db.models import F
from django.utils import timezone

from comparator.shops.models import Shop
from comparator.visits.checking import Fit, weigh
from comparator.visits.learning import learn_list_template, save_sample
from comparator.visits.models import Address, Template
from crawling.links import Role
from extraction.page import Page
from extraction.reading import read_page
from extraction.values import PageKind, Reading, Review
from extraction.wrappers.combining import agreement, combine, supplemented
from extraction.wrappers.grouping import closest_template, template_fingerprint
from extraction.wrappers.interface import WrapperError
from extraction.wrappers.lists import METHODS, ListWrapper, learn_list
from extraction.wrappers.product import ProductWrapper

MAX_TEMPLATES = 30  # of one kind in one shop

_LIST_TRIES = 3
_LISTINGS_TO_EXPECT_MORE = 3  # at addresses of one pattern, which has given nothing else

Record = TypeVar("Record", Reading, Review)


@dataclass(slots=True)
class Seen:
    """A page, and what was read from it."""

    page: Page
    reading: Reading
    records: list[Reading] = field(default_factory=list)  # of a listing
    template: Template | None = None
    should_wait: bool = False  # for its template to be learned, before its offer is recorded

    @property
    def is_product(self) -> bool:
        return self.reading.kind is PageKind.PRODUCT


class Templates:
    """A shop's templates for one batch. What was learned after `since` is not learned again."""

    def __init__(self, shop: Shop, since: datetime) -> None:
        self._shop = shop
        self._since = since
        self._all = list(shop.templates.all())
        self._fits: dict[Template, Fit] = {}
        self._lists: dict[Template, ListWrapper | None] = {}
        self._list_tries: Counter[Template] = Counter()
        self._pages: Counter[Template] = Counter()
        self._kinds_by_pattern: dict[str, Counter[PageKind]] = defaultdict(Counter)
        self._fingerprint = lru_cache(maxsize=1)(template_fingerprint)

    def read(self, page: Page, row: Address) -> Seen:
        if self._is_likely_listing(row) and (known := self._read_known_listing(page)):
            return known
        template, wrapped = self._wrap(page, row)
        if template and wrapped:
            seen = self._check(template, page, row, wrapped)
        else:
            seen = Seen(page, read_page(page))
        if seen.reading.kind is PageKind.OTHER and _is_as_listed(page, row):
            seen.reading = replace(seen.reading, kind=PageKind.PRODUCT)
        if seen.is_product:
            seen.template = template = self._count(Template.Kind.PRODUCT, page, template)
            if template and self._fit(template).wrapper is None:
                seen.should_wait = not self._is_fresh(template)
        elif seen.reading.kind is PageKind.LISTING:
            seen.records = self._read_list(page, Template.Kind.LISTING, ListWrapper.offers)
        elif seen.reading.kind is PageKind.HOME and row.role == Role.START:
            # A small shop may have no other listing. One page is not worth a contest of learners.
            wrapper = learn_list([page], "offers", method=METHODS[0])
            seen.records = wrapper.offers(page) if wrapper else []
        self._kinds_by_pattern[row.pattern][seen.reading.kind] += 1
        return seen

    def read_reviews(self, page: Page) -> list[Review]:
        return self._read_list(page, Template.Kind.REVIEWS, ListWrapper.reviews)

    def product_templates(self) -> list[Template]:
        return [template for template in self._all if template.kind == Template.Kind.PRODUCT]

    def wrapper_of(self, template: Template) -> ProductWrapper | None:
        return self._fit(template).wrapper

    def adopt(self, template: Template, wrapper: ProductWrapper | None) -> None:
        self._fits[template] = _fit_in_visit(template.pk, template.learned_at, self._since)
        self._fits[template].wrapper = wrapper

    def save_counts(self) -> None:
        for template, pages in self._pages.items():
            row = Template.objects.filter(pk=template.pk)
            row.update(pages=F("pages") + pages, last_seen_at=timezone.now())
        self._pages.clear()

    def _is_likely_listing(self, row: Address) -> bool:
        if row.role in (Role.LISTING, Role.NEXT_PAGE):
            return True
        kinds = self._kinds_by_pattern[row.pattern]
        is_usual = kinds[PageKind.LISTING] == kinds.total() >= _LISTINGS_TO_EXPECT_MORE
        return is_usual and row.role == Role.LINK and not (row.offer_id or row.listed_name)

    def _wrap(self, page: Page, row: Address) -> tuple[Template | None, Reading | None]:
        """The page's product template, and what its wrapper reads if it has one."""
        rivals = self.product_templates()
        only = rivals[0] if len(rivals) == 1 and row.listed_price else None
        tried = self._apply(only, page)
        # A wrapper that finds the listing's price fits the page, which spares its fingerprint.
        if tried and tried.price == row.listed_price:
            return only, tried
        template = self._closest(Template.Kind.PRODUCT, page)
        return template, tried if template is only else self._apply(template, page)

    def _apply(self, template: Template | None, page: Page) -> Reading | None:
        wrapper = self.wrapper_of(template) if template else None
        return wrapper.apply(page) if wrapper else None

    def _check(self, template: Template, page: Page, row: Address, wrapped: Reading) -> Seen:
        fit = self._fit(template)
        is_expected = bool(row.offer_id or row.listed_name)
        is_as_listed = row.listed_price in (None, wrapped.price)
        full = supplemented(wrapped, page)
        may_trust = is_expected and is_as_listed and not fit.is_due_check
        if may_trust and (completed := fit.complete(full, page)):
            fit.clean_pages += 1
            return Seen(page, completed)
        single = read_page(page)
        if single.kind is not PageKind.PRODUCT:
            is_vouched_for = single.kind is PageKind.OTHER or row.listed_price == wrapped.price
            return Seen(page, combine(wrapped, single) if is_vouched_for else single)
        reading = weigh(wrapped, single, row)
        if wrapped.price and wrapped.price == row.listed_price:
            single = replace(single, price=wrapped.price)  # two witnesses against one
        fit.note_check(full, single, page)
        if self._is_fresh(template):
            return Seen(page, reading)
        if fit.has_drifted:
            self._forget_wrapper(template)
        return Seen(page, reading, should_wait=agreement([(wrapped, single)]) not in (None, 1))

    def _forget_wrapper(self, template: Template) -> None:
        template.samples.filter(is_waiting=False).delete()
        template.wrapper, template.learner = None, ""
        template.save(update_fields=["wrapper", "learner"])
        self.adopt(template, None)

    def _read_list(
        self, page: Page, kind: Template.Kind, apply: Callable[[ListWrapper, Page], list[Record]]
    ) -> list[Record]:
        rivals = [template for template in self._all if template.kind == kind]
        # A short list looks like another template, but what was just learned may well fit it.
        fresh: list[Template] = list(filter(self._is_fresh, rivals))
        closest = None if len(rivals) == len(fresh) == 1 else self._closest(kind, page)
        for known in dict.fromkeys([closest, *fresh] if closest else fresh):
            if (wrapper := self._list_wrapper(known)) and (records := apply(wrapper, page)):
                self._pages[known] += 1
                return records
        template = self._count(kind, page, closest or self._closest(kind, page))
        if template is None:
            return []
        self._list_tries[template] += 1
        if self._list_tries[template] > _LIST_TRIES:
            return []
        if (wrapper := learn_list_template(template, [page])) is None:
            return []
        self._lists[template], self._list_tries[template] = wrapper, 0
        save_sample(template, page)
        return apply(wrapper, page)

    def _read_known_listing(self, page: Page) -> Seen | None:
        template = self._closest(Template.Kind.LISTING, page)
        if not (template and (wrapper := self._list_wrapper(template))):
            return None
        if not (records := wrapper.offers(page)):
            return None
        self._pages[template] += 1
        return Seen(page, Reading(PageKind.LISTING, page.url), records)

    def _list_wrapper(self, template: Template) -> ListWrapper | None:
        if template not in self._lists:
            self._lists[template] = _open(ListWrapper.from_json, template)
        return self._lists[template]

    def _fit(self, template: Template) -> Fit:
        if template not in self._fits:
            self.adopt(template, _open(ProductWrapper.from_json, template))
        return self._fits[template]

    def _is_fresh(self, template: Template) -> bool:
        return template.learned_at is not None and template.learned_at >= self._since

    def _closest(self, kind: Template.Kind, page: Page) -> Template | None:
        rivals = [template for template in self._all if template.kind == kind]
        index = closest_template(self._fingerprint(page), [each.fingerprint for each in rivals])
        return None if index is None else rivals[index]

    def _count(self, kind: Template.Kind, page: Page, template: Template | None) -> Template | None:
        """The page's template, made if it has none. A full shop's least recent one gives way."""
        if template is None:
            if not self._make_room(kind):
                return None
            template = self._shop.templates.create(kind=kind, fingerprint=self._fingerprint(page))
            self._all.append(template)
        self._pages[template] += 1
        return template

    def _make_room(self, kind: Template.Kind) -> bool:
        if sum(template.kind == kind for template in self._all) < MAX_TEMPLATES:
            return True
        unused = self._shop.templates.filter(kind=kind, last_seen_at__lt=self._since, lessons=None)
        oldest = unused.exclude(pk__in=[t.pk for t in self._pages]).order_by("last_seen_at").first()
        if oldest:
            self._all.remove(oldest)
            oldest.delete()
        return oldest is not None


@lru_cache(maxsize=256)
def _fit_in_visit(template_id: int, learned_at: datetime | None, since: datetime) -> Fit:
    """A wrapper keeps its trust from one batch to the next, unless another process runs that."""
    return Fit(wrapper=None)


def _is_as_listed(page: Page, row: Address) -> bool:
    """A page that the reader cannot make out is still a product if a listing prices it by name."""
    return row.listed_price is not None and bool(row.listed_name) and row.listed_name in page.title


Opened = TypeVar("Opened", ListWrapper, ProductWrapper)


def _open(from_json: Callable[[object], Opened], template: Template) -> Opened | None:
    try:
        return from_json(template.wrapper) if template.wrapper else None
    except WrapperError:
        return None  # a damaged wrapper is learned again
