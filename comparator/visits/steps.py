"""A page's way through a visit: choose, fetch, read, store."""

import logging
from datetime import timedelta

from comparator.imports.shop_feeds import read_shop_feed
from comparator.shops.models import key_of
from comparator.shops.naming import adopt_identity
from comparator.visits import storing, trouble
from comparator.visits.choosing import TRANSLATION, reason_to_skip
from comparator.visits.due import has_seen_offers, offer_pages
from comparator.visits.faults import CRASH_NOTE, is_pages_fault
from comparator.visits.holding import is_wall
from comparator.visits.identity import find_product
from comparator.visits.known import Known, with_offers
from comparator.visits.models import QueueEntry, Visit
from comparator.visits.run import Run
from comparator.visits.templates import expected_of
from comparator.visits.trouble import Interrupted
from comparator.visits.turns import one_at_a_time
from crawling.appearance import keywords
from crawling.browser import BrowserMissing
from crawling.failures import Cause, FetchError
from crawling.fetcher import Reply, conditional_headers
from crawling.links import Role
from crawling.sitemap_leads import first_sitemaps
from crawling.sitemaps import MAX_SITEMAP_BYTES
from extraction.page import Page, PageRefused
from extraction.values import PageKind
from extraction.wrappers.lists.json_reviews import read_json_reviews

_MAX_META_TAGS = 50
_LONGEST_IMPORT = timedelta(minutes=15)
_KIND_BY_ROLE = {
    Role.START: PageKind.HOME,
    Role.LISTING: PageKind.LISTING,
    Role.NEXT_PAGE: PageKind.LISTING,
    Role.REVIEWS: PageKind.REVIEWS,
}

logger = logging.getLogger(__name__)


def take_step(run: Run, entry: QueueEntry) -> None:
    """Close the entry, or leave it queued for another try. May raise Interrupted."""
    try:
        run.held.client.robots()  # whatever follows can then be decided without waiting
    except FetchError as error:
        trouble.fail_without_robots(run, error)
        return
    try:
        _visit_page(run, entry)
    except FetchError as error:
        trouble.fail(run, entry, error)
    except PageRefused as error:
        trouble.fail(run, entry, FetchError(Cause.TOO_LARGE, f"{entry.page.url}: {error}"))
    except BrowserMissing as error:
        raise Interrupted(Visit.Status.FAILED, str(error)) from error
    except Exception as error:
        if isinstance(error, Interrupted) or not is_pages_fault(error):
            raise
        logger.exception("Setting aside %s", entry.page.url)
        run.frontier.set_aside(entry, CRASH_NOTE)


def read_feed(run: Run, home: Page | None) -> None:
    shop = run.held.shop
    if shop.feed_url:
        run.held.extend(_LONGEST_IMPORT)
    if outcome := read_shop_feed(shop, run.held.client, home):
        if outcome.failure and not shop.url:
            raise Interrupted(Visit.Status.FAILED, outcome.failure)
        run.visit.cause = " ".join([outcome.summary, *outcome.warnings])
        # A feed that lags behind the shop has just brought back offers whose pages are gone.
        run.frontier.add_known(offer_pages(shop).filter(kind=PageKind.NOT_FOUND), Role.PRODUCT)


def _visit_page(run: Run, entry: QueueEntry) -> None:
    with one_at_a_time():
        [known] = with_offers([entry.page])
        if reason := reason_to_skip(run, entry, known):
            run.frontier.skip(entry, reason)
            return
    if entry.attempts > trouble.MAX_ATTEMPTS:
        run.frontier.set_aside(entry, "The crawler was interrupted each time it read this page.")
    elif entry.role == Role.SITEMAP:
        url = run.held.client.scope.adopt(entry.page.url)
        reply = run.held.client.fetch(url, max_bytes=MAX_SITEMAP_BYTES, whole_site=True)
        storing.store_sitemap(run, entry, reply)
    else:
        _take_reply(run, entry, known, _fetch(run, entry, known))


def _fetch(run: Run, entry: QueueEntry, known: Known) -> Reply:
    """A 304 has no links, so a crawl asks for one only on a product's page."""
    page = entry.page
    has_offers = page.kind == PageKind.PRODUCT and known.current_offers
    is_listing = entry.role == Role.LISTING and run.visit.kind == Visit.Kind.REFRESH
    is_enough = (has_offers or is_listing) and entry.role != Role.START
    headers = conditional_headers(page.etag, page.last_modified) if is_enough else {}
    reply = run.held.fetch(page.url, headers=headers)
    if reply.status == 304 and key_of(reply.url) != page.key:  # that speaks of another page
        reply = run.held.fetch(page.url)
    return reply


def _take_reply(run: Run, entry: QueueEntry, known: Known, reply: Reply) -> None:
    with one_at_a_time():
        page = reply.page() if reply.is_html and reply.body else None
        is_blocked = reply.is_refusal or bool(page and is_wall(page))
    if is_blocked and not (reply.is_overloaded and "Retry-After" in reply.headers):
        trouble.note_block(run, entry, reply)
        return
    if reply.is_overloaded:
        raise FetchError(Cause.SERVER_ERROR, f"{reply.url} answered {reply.status_text}.")
    run.visit.blocks_in_a_row = run.visit.failures_in_a_row = 0
    if entry.role == Role.START:
        _take_start(run, reply, page)
    if reply.status == 304 and (entry.page.etag or entry.page.last_modified):
        storing.store_unchanged(run, entry, known)
    elif reply.status in (404, 410):
        storing.store_gone(run, entry, known, is_certain=True)
    elif reply.ok and entry.role == Role.REVIEWS and (served := read_json_reviews(reply.body)):
        with one_at_a_time():
            storing.store_json_reviews(run, entry, reply, served)
    elif reply.ok and page:
        _read_and_store(run, entry, known, reply, page)
        trouble.stop_if_closed(run, known)
    else:
        run.held.yields.note_waste(entry.pattern)
        run.frontier.fail(entry, "not a page" if reply.ok else reply.status_text, reply.status_text)


def _read_and_store(run: Run, entry: QueueEntry, known: Known, reply: Reply, page: Page) -> None:
    role, reader, editions = Role(entry.role), run.templates.reader, run.held.aliases.editions
    is_guess = role.is_guess and role != Role.REVIEWS and not known.offers
    if is_guess and editions.spot_translation(page):
        run.frontier.skip(entry, TRANSLATION)
        return
    was_redirected = key_of(reply.url) != entry.page.key
    if was_redirected and known.offers and _is_known_listing(run, reply.url):
        storing.store_gone(run, entry, known, is_certain=False)
        return

    with one_at_a_time():
        expected = expected_of(known, kind=_KIND_BY_ROLE.get(role), url_pattern=entry.pattern)
        result = reader.read(page, expected)
    if result.offers or result.records:
        editions.note_goods(page)

    if result.offers:
        product = find_product(run.held, reader, run.visit.since, known, result)
        with one_at_a_time():
            storing.store_product_page(run, entry, reply, result, product)
        return
    with one_at_a_time():
        if role == Role.REVIEWS:
            storing.store_review_page(run, entry, result)
        elif known.offers and _shows_it_gone(run, known, result.kind, was_redirected):
            run.templates.keep_samples(result, entry.page)  # to teach on, should it be misread
            storing.store_gone(run, entry, known, is_certain=False)
        else:
            storing.store_other_page(run, entry, known, reply, result)


def _shows_it_gone(run: Run, known: Known, kind: PageKind, was_redirected: bool) -> bool:
    """For a page that had offers and shows none. Any notice may also be that of a closed shop."""
    is_led_away = was_redirected and kind in (PageKind.LISTING, PageKind.HOME)
    if is_led_away or kind is PageKind.NOT_FOUND:
        return True
    was_product = known.page.kind in (PageKind.PRODUCT, PageKind.NOT_FOUND)
    is_replaced = was_product and (was_redirected or kind is PageKind.LISTING)
    return is_replaced and has_seen_offers(run.visit)


def _is_known_listing(run: Run, url: str) -> bool:
    kinds = (PageKind.LISTING, PageKind.HOME)
    return run.held.shop.pages.filter(key=key_of(url), kind__in=kinds).exists()


def _take_start(run: Run, reply: Reply, page: Page | None) -> None:
    if not reply.ok:
        message = f"{reply.url} answered {reply.status_text}. Check the shop's address."
        raise Interrupted(Visit.Status.FAILED, message)
    if page is None:
        found = f"is {reply.content_type[:100]}, not a web page" if reply.body else "is empty"
        raise Interrupted(Visit.Status.FAILED, f"{reply.url} {found}.")
    held = run.held
    held.follow_move(reply.url)
    adopt_identity(held.shop, page)
    held.save(
        home_link_count=len(page.links),
        home_meta_tags={k[:100]: v[:500] for k, v in list(page.meta.items())[:_MAX_META_TAGS]},
        home_keywords=keywords(page),
        needs_javascript=False,
    )
    if held.shop.depth or held.shop.feed_url:
        read_feed(run, page)
    if held.shop.depth and run.visit.kind == Visit.Kind.CRAWL:
        run.frontier.add(first_sitemaps(held.client.robots(), held.client.scope.origin))
