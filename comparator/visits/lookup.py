"""Reading single pages of a held shop, outside any visit."""

import logging
from dataclasses import dataclass, field, replace

from django.db import transaction
from django.utils import timezone

from comparator.catalogue.models import Offer
from comparator.shops.models import ShopPage, key_of
from comparator.visits.faults import is_pages_fault
from comparator.visits.holding import HeldShop, is_wall
from comparator.visits.identity import find_product
from comparator.visits.known import Known, known_at, load_known, update_page
from comparator.visits.models import Template
from comparator.visits.products import store_product
from comparator.visits.templates import Templates, expected_of
from crawling.addresses import normalise
from crawling.fetcher import Reply
from extraction.page import Page, PageRefused
from extraction.shop_reader import PageResult
from extraction.values import PageKind, Reading

__all__ = ["Lookup", "PageProblem", "Seen"]

logger = logging.getLogger(__name__)


class PageProblem(Exception):
    """A page gave nothing to read. The message is for the admin."""


@dataclass(slots=True)
class Seen:
    """A page, and what was read from it."""

    page: Page
    reading: Reading
    records: list[Reading] = field(default_factory=list)  # of a listing
    template: Template | None = None
    should_wait: bool = False  # never so for a single page
    result: PageResult | None = None  # all that the reader gave

    @property
    def is_product(self) -> bool:
        return self.reading.kind is PageKind.PRODUCT


class Lookup:
    def __init__(self, held: HeldShop) -> None:
        self._held = held
        self._since = timezone.now()
        self._templates = Templates(held.shop, self._since)

    def read(self, reply: Reply) -> Seen:
        """What the page shows, through the shop's templates. It stores nothing."""
        if not reply.ok:
            raise PageProblem(f"{reply.url} answered {reply.status_text}.")
        if not reply.is_html:
            raise PageProblem(f"{reply.url} is not a web page.")
        stored = load_known(self._held.shop.pages.filter(key=key_of(reply.url)))
        expected = expected_of(stored[0] if stored else Known(ShopPage()), may_wait=False)
        try:
            page = reply.page()
            result = None if is_wall(page) else self._templates.reader.read(page, expected)
        except PageRefused as error:
            raise PageProblem(str(error)) from error
        except Exception as error:
            if not is_pages_fault(error):
                raise
            logger.exception("Could not read %s", reply.url)
            raise PageProblem(f"{reply.url} crashed the extractor.") from error
        if result is None:
            raise PageProblem(f"The shop blocked the crawler: {reply.url} is a block page.")
        template = self._held.shop.templates.filter(key=result.template).first()
        return Seen(page, result.reading, result.records, template, result=result)

    def store(self, seen: Seen, follow: bool = False) -> Offer | None:
        """Store a product page's offers, and give its first. One to `follow` may be a variant."""
        if not seen.is_product:
            return None
        held, result = self._held, seen.result or PageResult(seen.page, seen.reading)
        known = known_at(held.shop, seen.page.url)
        known = replace(known, is_followed=known.is_followed or follow)
        result = replace(result, reading=seen.reading)
        product = find_product(held, self._templates.reader, self._since, known, result)
        if product.result:
            self._templates.keep_samples(product.result, product.known.page)
        with transaction.atomic():
            page = store_product(held, self._since, product).page
            offer = Offer.objects.current().filter(page=page).order_by("pk").first()
            if follow and offer:
                update_page(page, is_followed=True)
        return offer

    def open(self, url: str) -> Offer | None:
        """Fetch, read and store. Raises FetchError or PageProblem."""
        plain = self._held.aliases.plain(normalise(url) or url)
        return self.store(self.read(self._held.fetch(plain)))
