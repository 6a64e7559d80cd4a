"""One step of a visit: fetching an address, and dealing with whatever goes wrong."""

import logging
from datetime import timedelta

from comparator.imports.shop_feeds import read_shop_feed
from comparator.visits.due import has_seen_offers
from comparator.visits.faults import is_pages_fault
from comparator.visits.frontier import Frontier
from comparator.visits.holding import HeldShop, is_wall
from comparator.visits.models import Address, Visit
from comparator.visits.pages import Pages
from comparator.visits.planning import reason_to_skip, sitemap_leads
from comparator.visits.turns import one_at_a_time
from crawling.appearance import keywords
from crawling.browser import BrowserMissing
from crawling.failures import Cause, FetchError
from crawling.fetcher import Reply, conditional_headers
from crawling.links import Role
from crawling.sitemaps import MAX_SITEMAP_BYTES
from extraction.page import Page, PageRefused
from extraction.values import PageKind

MAX_ATTEMPTS = 3
MAX_BLOCKS_IN_A_ROW = 3
MAX_FAILURES_IN_A_ROW = 5
MAX_BARREN_PAGES = 15

_MAX_META_TAGS = 50
_LONGEST_IMPORT = timedelta(minutes=15)

logger = logging.getLogger(__name__)


class Interrupted(Exception):
    """The visit cannot go on, for now or for good. The message is for the admin."""

    def __init__(self, status: Visit.Status, message: str) -> None:
        super().__init__(message)
        self.status = status


class Steps:
    def __init__(self, held: HeldShop, visit: Visit, frontier: Frontier) -> None:
        self._held = held
        self._visit = visit
        self._frontier = frontier
        self.pages = Pages(held, visit, frontier)

    def take(self, row: Address) -> None:
        """Close the address, or leave it queued for another try. May raise Interrupted."""
        try:
            self._held.client.robots()  # whatever follows can then be decided without waiting
        except FetchError as error:
            self._fail_without_robots(error)
            return
        with one_at_a_time():
            if reason := reason_to_skip(self._held, self._visit, self._frontier, row):
                self._frontier.skip(row, reason)
                return
        if row.attempts > MAX_ATTEMPTS:
            self._frontier.set_aside(
                row, "The crawler was interrupted each time it read this page."
            )
        else:
            self._try(row)

    def blame_next(self) -> None:
        """The last batch died. A page that kills the process must not do so for ever."""
        if (row := self._frontier.next()) and row.role != Role.START:
            row.change(attempts=row.attempts + 1)

    def read_feed(self, home: Page | None) -> None:
        if self._held.shop.feed_url:
            self._held.extend(_LONGEST_IMPORT)
        if outcome := read_shop_feed(self._held.shop, self._held.client, home):
            if outcome.failure and not self._held.shop.url:
                raise Interrupted(Visit.Status.FAILED, outcome.failure)
            self._visit.cause = outcome.summary

    def _try(self, row: Address) -> None:
        try:
            self._fetch_and_store(row)
        except FetchError as error:
            self._fail(row, error)
        except PageRefused as error:
            self._fail(row, FetchError(Cause.TOO_LARGE, f"{row.url}: {error}"))
        except BrowserMissing as error:
            raise Interrupted(Visit.Status.FAILED, str(error)) from error
        except Exception as error:
            if isinstance(error, Interrupted) or not is_pages_fault(error):
                raise
            logger.exception("Setting aside %s", row.url)
            self._frontier.set_aside(row, repr(error))

    def _fetch_and_store(self, row: Address) -> None:
        if row.role == Role.SITEMAP:
            reply = self._held.client.fetch(row.url, max_bytes=MAX_SITEMAP_BYTES, whole_site=True)
            self.pages.take_sitemap(row, reply)
            return
        headers = self._validators(row)
        reply = self._held.fetch(row.url, headers=headers)
        with one_at_a_time():
            page = reply.page() if reply.is_html and reply.body else None
            is_blocked = reply.status in (401, 403, 451) or bool(page and is_wall(page))
        if is_blocked and not (reply.is_overloaded and "Retry-After" in reply.headers):
            self._note_block(row, reply)
            return
        if reply.is_overloaded:
            raise FetchError(Cause.SERVER_ERROR, f"{reply.url} answered {reply.status_text}.")
        self._visit.blocks_in_a_row = self._visit.failures_in_a_row = 0
        if row.role == Role.START:
            self._take_start(reply, page)
        if reply.status == 304 and headers:
            self.pages.take_unchanged(row)
        elif reply.status in (404, 410):
            self.pages.take_gone(row)
        elif reply.ok and page:
            self.pages.take_page(row, reply, page)
            self._stop_if_closed(row)
        else:
            self._held.yields.note_waste(row.pattern)
            self._give_up(row, "not a page" if reply.ok else reply.status_text, reply.status_text)

    def _validators(self, row: Address) -> dict[str, str]:
        """A 304 has no links, so a crawl asks for one only on a product's page."""
        has_offer = row.kind == PageKind.PRODUCT and row.offer_id is not None
        is_listing = row.role == Role.LISTING and self._visit.kind == Visit.Kind.REFRESH
        is_enough = (has_offer or is_listing) and row.role != Role.START
        return conditional_headers(row.etag, row.last_modified) if is_enough else {}

    def _take_start(self, reply: Reply, page: Page | None) -> None:
        if not reply.ok:
            message = f"{reply.url} answered {reply.status_text}. Check the shop's address."
            raise Interrupted(Visit.Status.FAILED, message)
        if page is None:
            found = f"is {reply.content_type[:100]}, not a web page" if reply.body else "is empty"
            raise Interrupted(Visit.Status.FAILED, f"{reply.url} {found}.")
        held = self._held
        held.follow_move(reply.url)
        held.save(
            home_link_count=len(page.links),
            home_meta_tags={k[:100]: v[:500] for k, v in list(page.meta.items())[:_MAX_META_TAGS]},
            home_keywords=keywords(page),
            needs_javascript=False,
        )
        if held.shop.depth or held.shop.feed_url:
            self.read_feed(page)
        if held.shop.depth and self._visit.kind == Visit.Kind.CRAWL:
            self._frontier.add(sitemap_leads(held))

    def _note_block(self, row: Address, reply: Reply) -> None:
        """One refusal may be a private page; several in a row are the shop's answer to us."""
        self._visit.blocks_in_a_row += 1
        self._give_up(row, "blocked", f"A block page or refusal ({reply.status_text}).")
        is_all = self._frontier.next() is None and not self._visit.pages_read
        is_by_the_way = Role(row.role).is_guess and self._visit.offers_found > 0
        limit = MAX_BLOCKS_IN_A_ROW * (3 if is_by_the_way else 1)
        if row.role == Role.START or is_all or self._visit.blocks_in_a_row >= limit:
            raise Interrupted(
                Visit.Status.BLOCKED,
                f"The shop blocked the crawler: {reply.url} answered with a block page"
                f" ({reply.status_text}). No offer was changed by it. Ask the shop for a feed,"
                " or to admit the crawler.",
            )

    def _stop_if_closed(self, row: Address) -> None:
        """A notice on every page, in words that we do not know, is an outage all the same."""
        visit = self._visit
        is_barren = visit.pages_read >= MAX_BARREN_PAGES and not visit.offers_found
        if is_barren and row.offer_id and not has_seen_offers(visit):
            message = "The shop's product pages show no offers now. It may be closed for a while."
            raise Interrupted(Visit.Status.FAILED, f"{message} No offer was changed.")

    def _fail(self, row: Address, error: FetchError) -> None:
        if error.cause == Cause.PAUSED:
            raise Interrupted(Visit.Status.PAUSED, str(error))
        if error.may_pass and row.role == Role.START:
            self._count_failure(error, MAX_ATTEMPTS, Visit.Status.FAILED)
        elif error.may_pass and row.attempts + 1 < MAX_ATTEMPTS:
            row.change(attempts=row.attempts + 1)
            if row.attempts == 1:  # a few broken pages, retried at the end, are no outage
                self._count_failure(error, MAX_FAILURES_IN_A_ROW, Visit.Status.PAUSED)
        elif row.role == Role.START:
            advice = " Register that address instead." if error.cause == Cause.OUTSIDE else ""
            moved = "The start page redirects: " if advice else ""
            raise Interrupted(Visit.Status.FAILED, f"{moved}{error}{advice}")
        elif error.cause in (Cause.OUTSIDE, Cause.ACTION, Cause.ROBOTS):
            self._held.yields.note_waste(row.pattern)
            self._frontier.skip(row, error.cause.value)
        else:
            self._held.yields.note_waste(row.pattern)
            self._give_up(row, error.cause.value, str(error))

    def _fail_without_robots(self, error: FetchError) -> None:
        if error.cause == Cause.PAUSED:
            raise Interrupted(Visit.Status.PAUSED, str(error))
        self._count_failure(error, MAX_ATTEMPTS if error.may_pass else 1, Visit.Status.FAILED)

    def _count_failure(self, error: FetchError, limit: int, status: Visit.Status) -> None:
        self._visit.failures_in_a_row += 1
        if self._visit.failures_in_a_row >= limit:
            raise Interrupted(status, str(error))

    def _give_up(self, row: Address, reason: str, note: str) -> None:
        self._frontier.close(row, Address.State.FAILED, note)
        self._visit.count_skip(reason)
