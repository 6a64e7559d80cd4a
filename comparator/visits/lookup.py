"""Reading single pages of a held shop, outside any visit."""

import logging

from django.db import transaction
from django.utils import timezone

from comparator.catalogue.models import Offer
from comparator.visits.faults import is_pages_fault
from comparator.visits.holding import HeldShop, is_wall
from comparator.visits.models import Address
from comparator.visits.models.addresses import key_of
from comparator.visits.products import Products
from comparator.visits.templates import Seen
from crawling.addresses import normalise
from crawling.fetcher import Reply
from extraction.page import PageRefused

__all__ = ["Lookup", "PageProblem", "Seen"]

logger = logging.getLogger(__name__)


class PageProblem(Exception):
    """A page gave nothing to read. The message is for the admin."""


class Lookup:
    def __init__(self, held: HeldShop) -> None:
        self._held = held
        self._products = Products(held, since=timezone.now())

    def read(self, reply: Reply) -> Seen:
        """What the page shows, through the shop's templates. It stores no offer."""
        if not reply.ok:
            raise PageProblem(f"{reply.url} answered {reply.status_text}.")
        if not reply.is_html:
            raise PageProblem(f"{reply.url} is not a web page.")
        known = self._held.shop.addresses.filter(key=key_of(reply.url)).first()
        try:
            page = reply.page()
            seen = (
                None if is_wall(page) else self._products.templates.read(page, known or Address())
            )
        except PageRefused as error:
            raise PageProblem(str(error)) from error
        except Exception as error:
            if not is_pages_fault(error):
                raise
            logger.exception("Could not read %s", reply.url)
            raise PageProblem(f"{reply.url} crashed the extractor.") from error
        if seen is None:
            raise PageProblem(f"The shop blocked the crawler: {reply.url} is a block page.")
        return seen

    def store(self, seen: Seen, follow: bool = False) -> Offer | None:
        """The offer of a product's page. A page to `follow` may be a variant of its own."""
        if not seen.is_product:
            return None
        row = Address.of(self._held.shop, seen.page.url)
        row.is_followed |= follow
        resolved = self._products.resolve(row, seen)
        with transaction.atomic():
            self._products.store(resolved)
            resolved.owner.change()
            owner = resolved.owner.alias_of or resolved.owner
            if follow and owner.offer_id:
                Address.objects.filter(pk=owner.pk).update(is_followed=True)
        return owner.offer

    def open(self, url: str) -> Offer | None:
        """Fetch, read and store. Raises FetchError or PageProblem."""
        plain = self._held.aliases.plain(normalise(url) or url)
        return self.store(self.read(self._held.fetch(plain)))
