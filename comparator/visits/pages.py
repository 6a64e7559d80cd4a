"""Turning one fetched page into offers, reviews, new addresses and knowledge of the shop."""

from collections.abc import Iterator

from django.db import transaction
from django.utils import timezone

from comparator.catalogue.models import Offer
from comparator.catalogue.recording import mark_seen, retire
from comparator.core.batches import batched
from comparator.visits import identity
from comparator.visits.frontier import Frontier
from comparator.visits.holding import HeldShop
from comparator.visits.listings import Harvest, Listings
from comparator.visits.models import Address, Visit
from comparator.visits.planning import TRANSLATION
from comparator.visits.products import Products
from comparator.visits.reviews import queue_next_reviews, store_reviews
from comparator.visits.templates import Seen
from comparator.visits.turns import one_at_a_time
from crawling.addresses import normalise
from crawling.appearance import is_drawn_by_script
from crawling.fetcher import Reply
from crawling.links import Lead, Role, find_leads
from crawling.sitemaps import read_sitemap
from extraction.page import Page
from extraction.values import PageKind

UNCHANGED = "unchanged"
SITEMAP = "sitemap"
MAX_SITEMAP_NESTING = 3

_SITEMAP_ENTRY_DEPTH = 2


class Pages:
    """Each method stores one page, all of it or nothing, and closes its address."""

    def __init__(self, held: HeldShop, visit: Visit, frontier: Frontier) -> None:
        self._held = held
        self._visit = visit
        self._frontier = frontier
        self._since = visit.started_at or visit.created_at
        self._listings = Listings(held, visit, frontier)
        self._follows_links = visit.kind == Visit.Kind.CRAWL and not held.shop.followed_pages_only
        self.products = Products(held, self._since, frontier if held.shop.depth else None)

    def take_page(self, row: Address, reply: Reply, page: Page) -> None:
        if row.role == Role.REVIEWS:
            self._take_reviews(row, page)
            return
        editions = self._held.aliases.editions
        if Role(row.role).is_guess and not row.offer_id and editions.spot_translation(page):
            self._frontier.skip(row, TRANSLATION)
            return
        with one_at_a_time():
            seen = self.products.templates.read(page, row)
        if seen.is_product or seen.records:
            editions.note_goods(page)
        resolved = self.products.resolve(row, seen) if seen.is_product else None
        with one_at_a_time(), transaction.atomic():
            if resolved:
                is_fruitful = self.products.store(resolved)
                if resolved.owner is not row:
                    resolved.owner.change()
                self._note_product(row, seen, is_fruitful)
            else:
                self._take_other(row, seen)
            self._close(row, seen.reading.kind, None if row.alias_of_id else reply)
        if resolved and resolved.seen and resolved.seen.should_wait and resolved.seen.template:
            with one_at_a_time():
                self.products.release_waiting(resolved.seen.template)

    @transaction.atomic
    def take_unchanged(self, row: Address) -> None:
        if row.offer:
            mark_seen(self._held.shop, [row.offer.key])
            self._frontier.note_fruit(row.source_pattern)
            self._visit.offers_found += 1
        else:
            self._listings.confirm_unchanged(row)
        row.stage(read_at=timezone.now(), misses=0)
        self._visit.count_page(UNCHANGED)
        self._frontier.close(row, Address.State.DONE)

    @transaction.atomic
    def take_gone(self, row: Address) -> None:
        if row.offer:
            retire(self._held.shop, [row.offer.key])
        self._held.yields.note_waste(row.pattern)
        row.stage(kind=PageKind.NOT_FOUND, read_at=timezone.now(), alias_of=None)
        self._close(row, PageKind.NOT_FOUND)

    def take_sitemap(self, row: Address, reply: Reply) -> None:
        # A large sitemap takes many short transactions; queueing it twice does no harm.
        for leads in batched(self._sitemap_leads(row, reply), 500):
            with one_at_a_time(), transaction.atomic():
                self._frontier.add(leads, SITEMAP)
                self._held.save()
        self._close(row, SITEMAP)

    def _sitemap_leads(self, row: Address, reply: Reply) -> Iterator[Lead]:
        # Nested sitemaps use no depth, so their nesting is counted in the pattern.
        nesting = row.pattern.count(">") + 1
        for entry in read_sitemap(reply.body):
            url = normalise(entry.url)
            if url and not entry.is_sitemap:
                yield Lead(url, Role.LINK, _SITEMAP_ENTRY_DEPTH)
            elif url and nesting < MAX_SITEMAP_NESTING:
                yield Lead(url, Role.SITEMAP, row.depth, SITEMAP + ">" * nesting)

    def _take_reviews(self, row: Address, page: Page) -> None:
        with one_at_a_time():
            reviews = self.products.templates.read_reviews(page)
            with transaction.atomic():
                if reviews and (offers := Offer.objects.filter(pk=row.reviews_of_id or 0)):
                    offer = offers[0]
                    offer.shop, stored_before = self._held.shop, offer.reviews.count()
                    store_reviews(offer, reviews)
                    self._frontier.note_fruit(row.pattern)
                    if offer.reviews.count() > stored_before:
                        queue_next_reviews(row, page, offer, self._frontier)
                else:
                    self._held.yields.note_waste(row.pattern)
                self._close(row, PageKind.REVIEWS)

    def _note_product(self, row: Address, seen: Seen, is_fruitful: bool) -> None:
        if seen.reading.price is None and seen.page.root.find(".//script") is not None:
            self._suspect_javascript()
        if is_fruitful:
            self._visit.offers_found += 1
            self._frontier.note_fruit(row.pattern)
            self._frontier.note_fruit(row.source_pattern)
        else:
            self._held.yields.note_waste(row.pattern)
        if self._follows_links:
            leads = find_leads(seen.page, row.depth, may_paginate=False, was_fruitful=False)
            # This page with one more parameter is a variant of it, which gives no second offer.
            self._frontier.add((lead for lead in leads if not lead.variation), row.pattern)

    def _take_other(self, row: Address, seen: Seen) -> None:
        kind = seen.reading.kind
        row.stage(kind=kind, read_at=timezone.now(), alias_of=None)
        if not seen.records and is_drawn_by_script(seen.page):
            self._suspect_javascript()
        if row.role != Role.START and (kind is PageKind.NOT_FOUND or self._is_repeat(row, seen)):
            self._held.yields.note_waste(row.pattern)
            return
        may_queue = not self._held.shop.followed_pages_only and self._visit.kind != Visit.Kind.CHECK
        harvest = self._listings.store(row, seen) if may_queue else Harvest()
        leads_on = self._follow_links(row, seen, is_fruitful=any(harvest))
        # New product links earn their credit later, once they prove to be no aliases.
        if harvest.is_best_for_some:
            self._frontier.note_fruit(row.pattern)
        elif not harvest.has_new_links:
            self._held.yields.note_waste(row.pattern, leads_on=leads_on and not seen.records)

    def _follow_links(self, row: Address, seen: Seen, is_fruitful: bool) -> bool:
        """Returns whether the page leads anywhere new, other than to more forms of itself."""
        is_idle_filter = row.role == Role.VARIATION and seen.records and not is_fruitful
        if not self._follows_links or is_idle_filter:
            return False
        may_paginate = self._held.shop.depth > 0
        leads = find_leads(
            seen.page, row.depth, may_paginate=may_paginate, was_fruitful=is_fruitful
        )
        self._frontier.add((lead for lead in leads if lead.variation), row.pattern)
        return self._frontier.add((lead for lead in leads if not lead.variation), row.pattern) > 0

    def _suspect_javascript(self) -> None:
        """The suspicion is dropped at the visit's end if the shop gave prices after all."""
        if not (self._held.state.needs_javascript or self._held.shop.render_javascript):
            self._held.save(needs_javascript=True)

    def _is_repeat(self, row: Address, seen: Seen) -> bool:
        """Whether this visit read the same listing at another address, which teaches a rule."""
        if not seen.records or row.offer_id or not self._follows_links:
            return False
        key = identity.listing_key(seen.page.title, seen.records)
        twin = identity.find_twin(row, key)
        if twin is None or not identity.was_read(twin, self._since):
            row.stage(content_key=key)
            return False
        if proof := self._held.aliases.note_same_page(row.url, twin.url, is_product=False):
            self._frontier.add([Lead(proof, Role.LISTING, row.depth)])
        return True

    def _close(self, row: Address, kind: str, reply: Reply | None = None) -> None:
        etag, modified = (_validator(reply, name) for name in ("ETag", "Last-Modified"))
        row.stage(etag=etag, last_modified=modified)
        self._visit.count_page(str(kind))
        self._frontier.close(row, Address.State.DONE)


def _validator(reply: Reply | None, name: str) -> str:
    value = reply.headers.get(name, "") if reply else ""
    return value if len(value) <= 200 and value.isprintable() else ""
