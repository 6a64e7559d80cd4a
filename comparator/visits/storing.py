"""Storing what a page gave. A page is written whole or not at all, and its entry is closed."""

import logging
from dataclasses import replace
from urllib.parse import urlsplit

from django.db import transaction
from django.utils import timezone

from comparator.catalogue.models import Offer
from comparator.catalogue.recording import Origin, mark_missing, mark_seen, retire
from comparator.core.batches import batched
from comparator.shops.models import ShopPage
from comparator.visits.faults import CRASH_NOTE, is_pages_fault
from comparator.visits.identity import Product, find_twin
from comparator.visits.known import Known, known_page, load_known, update_page
from comparator.visits.listings import Harvest, confirm_unchanged, listing_key, store_listing
from comparator.visits.models import Alias, QueueEntry, Visit
from comparator.visits.omissions import MORE_BY_SCRIPT
from comparator.visits.products import Stored, repeats_product, store_offers, store_product
from comparator.visits.reviews import store_reviews
from comparator.visits.run import Run
from comparator.visits.turns import one_at_a_time
from crawling.addresses import normalise
from crawling.appearance import is_drawn_by_script
from crawling.fetcher import Reply, validators_of
from crawling.links import Lead, Role, find_leads
from crawling.paging import loads_more_by_script
from crawling.patterns import next_number
from crawling.sitemap_leads import SITEMAP, leads_in_sitemap
from extraction.page import parse_page
from extraction.shop_reader import SAMPLES_TO_LEARN, PageResult
from extraction.values import PageKind, Review
from extraction.wrappers.lists import read_reviews
from extraction.wrappers.lists.json_reviews import ServedReviews

UNCHANGED = "unchanged"

logger = logging.getLogger(__name__)


def store_product_page(
    run: Run, entry: QueueEntry, reply: Reply, shown: PageResult, product: Product
) -> None:
    """`shown` is what the entry's URL showed, and `product` is where that led."""
    since, result = run.visit.since, product.result
    if result and result.should_wait and repeats_product(product.known, result.reading, since):
        product = replace(product, result=(result := replace(result, should_wait=False)))
    if result:
        run.templates.keep_samples(result, product.known.page)
    with transaction.atomic():
        validators = validators_of(None if product.aliases else reply)
        stored = store_product(run.held, since, product, **validators)
        _queue_follow_ups(run, stored, entry.depth)
        if stored.is_new:
            run.visit.offers_found += len(stored.offers) or 1
            run.frontier.note_fruit(entry.pattern)
            run.frontier.note_fruit(entry.source_pattern)
        else:
            run.held.yields.note_waste(entry.pattern)
        if shown.reading.price is None and shown.page.root.find(".//script") is not None:
            _suspect_javascript(run)
        if run.follows_links:
            leads = find_leads(shown.page, entry.depth, may_paginate=False, was_fruitful=False)
            # This page with one more parameter shows one of its variants, and has no other offers.
            run.frontier.add((lead for lead in leads if not lead.variation), entry.pattern)
        _close(run, entry, PageKind.PRODUCT)
    if result and result.should_wait and result.template:
        store_waiting(run, result.template, at_least=SAMPLES_TO_LEARN)


def store_waiting(run: Run, key: str, at_least: int = 1) -> None:
    """Learn a template from the pages that wait for it, and record their offers."""
    waiting = run.templates.samples(key).filter(is_waiting=True)
    if waiting.count() < at_least:
        return
    saved = run.templates.saved_pages(key)
    results = run.templates.reader.learn(key, list(saved.values()))
    run.templates.save()
    for sample, result in zip(saved, results, strict=True):
        page = ShopPage.objects.filter(pk=sample.address_id or 0, alias=None)
        for known in load_known(page) if sample.is_waiting else ():
            entry = QueueEntry.objects.filter(page=known.page).first() or QueueEntry()
            try:
                run.templates.keep_samples(result, known.page)
                with transaction.atomic():
                    stored = store_offers(run.held, run.visit.since, known, result, sample.saved_at)
                    _queue_follow_ups(run, stored, entry.depth)
            except Exception as error:
                if not is_pages_fault(error):
                    raise
                logger.exception("Setting aside %s", known.page.url)
                run.frontier.set_aside(entry, CRASH_NOTE)
    waiting.update(is_waiting=False)


def store_other_page(
    run: Run, entry: QueueEntry, known: Known, reply: Reply, result: PageResult
) -> None:
    """A listing, or a page that is good only for its links."""
    run.templates.keep_samples(result, entry.page)
    if not result.records and is_drawn_by_script(result.page):
        _suspect_javascript(run)
    with transaction.atomic():
        _note_read(entry.page, result.kind, reply)
        is_dead_end = result.kind is PageKind.NOT_FOUND or _repeats_listing(
            run, known, result, entry
        )
        if is_dead_end and entry.role != Role.START:
            run.held.yields.note_waste(entry.pattern)
        else:
            _harvest(run, entry, result)
        _close(run, entry, result.kind)


def store_review_page(run: Run, entry: QueueEntry, result: PageResult) -> None:
    run.templates.keep_samples(result, entry.page)
    leads = find_leads(result.page, entry.depth, may_paginate=True, was_fruitful=True)
    following = [lead.url for lead in leads if lead.depth == entry.depth]
    _store_reviews(run, entry, result.reviews, following)


def store_json_reviews(run: Run, entry: QueueEntry, reply: Reply, served: ServedReviews) -> None:
    drawn = parse_page(served.html, reply.url)
    following = normalise(drawn.absolute(served.next_url or "") or "") or next_number(reply.url)
    reviews = served.reviews or read_reviews(drawn)
    _store_reviews(run, entry, reviews, [following] if following else [])


@transaction.atomic
def _store_reviews(
    run: Run, entry: QueueEntry, reviews: list[Review], following: list[str]
) -> None:
    """The `following` pages are read only if this one had new reviews."""
    offers = known_page(entry.reviews_of_id).current_offers if entry.reviews_of_id else []
    if reviews and offers:
        stored_before = offers[0].reviews.count()
        store_reviews(run.held.shop, offers, reviews)
        run.frontier.note_fruit(entry.pattern)
        if offers[0].reviews.count() > stored_before:
            leads = (Lead(url, Role.REVIEWS, entry.depth) for url in following)
            run.frontier.add(leads, reviews_of=entry.reviews_of_id)
    else:
        run.held.yields.note_waste(entry.pattern)
    _close(run, entry, PageKind.REVIEWS)


@transaction.atomic
def store_unchanged(run: Run, entry: QueueEntry, known: Known) -> None:
    if keys := known.current_keys:
        mark_seen(run.held.shop, keys)
        run.frontier.note_fruit(entry.source_pattern)
        run.visit.offers_found += len(keys)
    else:
        confirm_unchanged(run.held.shop, entry.page)
    update_page(entry.page, read_at=timezone.now(), misses=0)
    _close(run, entry, UNCHANGED)


@transaction.atomic
def store_gone(run: Run, entry: QueueEntry, known: Known, is_certain: bool) -> None:
    """A 404 or 410 is certain, and retires the offers. Otherwise they only stop ranking."""
    moved = [offer for offer in known.current_offers if _is_moved_by_feed(offer, entry.page)]
    Offer.objects.filter(pk__in=[offer.pk for offer in moved]).update(page=None)
    keys = [offer.key for offer in known.current_offers if offer not in moved]
    (retire if is_certain else mark_missing)(run.held.shop, keys)
    run.held.yields.note_waste(entry.pattern)
    _note_read(entry.page, PageKind.NOT_FOUND, None)
    _close(run, entry, PageKind.NOT_FOUND)


def store_sitemap(run: Run, entry: QueueEntry, reply: Reply) -> None:
    # A large sitemap takes many short transactions; queueing it twice does no harm.
    for leads in batched(leads_in_sitemap(reply.body, entry.pattern, entry.depth), 500):
        with one_at_a_time(), transaction.atomic():
            run.frontier.add(leads, SITEMAP)
            run.held.save()
    _close(run, entry, SITEMAP)


def _queue_follow_ups(run: Run, stored: Stored, depth: int) -> None:
    if not run.held.shop.depth:
        return
    if stored.proof_url:
        run.frontier.add([Lead(stored.proof_url, Role.PRODUCT, depth)])
    reviews = (Lead(url, Role.REVIEWS, depth) for url in stored.review_urls)
    run.frontier.add(reviews, reviews_of=stored.page.pk)


def _harvest(run: Run, entry: QueueEntry, result: PageResult) -> None:
    may_queue = not run.held.shop.followed_pages_only and run.visit.kind != Visit.Kind.CHECK
    harvest = store_listing(run, entry, result) if may_queue else Harvest()
    leads_on = _follow_links(run, entry, result, is_fruitful=any(harvest))
    # New product links earn their credit later, once they prove to be no aliases.
    if harvest.is_best_for_some:
        run.frontier.note_fruit(entry.pattern)
    elif not harvest.has_new_links:
        run.held.yields.note_waste(entry.pattern, leads_on=leads_on and not result.records)


def _follow_links(run: Run, entry: QueueEntry, result: PageResult, is_fruitful: bool) -> bool:
    """Returns whether the page leads anywhere new, other than to more forms of itself."""
    is_idle_filter = entry.role == Role.VARIATION and result.records and not is_fruitful
    if not run.follows_links or is_idle_filter:
        return False
    may_paginate = run.held.shop.depth > 0
    leads = find_leads(
        result.page, entry.depth, may_paginate=may_paginate, was_fruitful=is_fruitful
    )
    is_paged = any(lead.depth == entry.depth for lead in leads)
    if result.records and may_paginate and not is_paged and loads_more_by_script(result.page):
        run.visit.count_skip(MORE_BY_SCRIPT)
    run.frontier.add((lead for lead in leads if lead.variation), entry.pattern)
    return run.frontier.add((lead for lead in leads if not lead.variation), entry.pattern) > 0


def _repeats_listing(run: Run, known: Known, result: PageResult, entry: QueueEntry) -> bool:
    """Whether this visit read the same listing at another URL, which teaches a rule."""
    if not result.records or known.offers or not run.follows_links:
        return False
    twin = find_twin(entry.page, key := listing_key(result))
    if twin is None or not twin.was_read(run.visit.since):
        update_page(entry.page, content_key=key)
        return False
    if proof := run.held.aliases.note_same_page(entry.page.url, twin.url, is_product=False):
        run.frontier.add([Lead(proof, Role.LISTING, entry.depth)])
    return True


def _is_moved_by_feed(offer: Offer, page: ShopPage) -> bool:
    is_by_feed = offer.sources.get("price", {}).get("origin") == Origin.FEED
    return is_by_feed and urlsplit(offer.url).path not in ("", urlsplit(page.url).path)


def _suspect_javascript(run: Run) -> None:
    """The suspicion is dropped at the visit's end if the shop gave prices after all."""
    if not (run.held.state.needs_javascript or run.held.shop.render_javascript):
        run.held.save(needs_javascript=True)


def _note_read(page: ShopPage, kind: PageKind, reply: Reply | None) -> None:
    """Note that the page is no product's, nor an alias of one."""
    if page.read_at:
        Alias.objects.filter(page=page).delete()
    update_page(page, kind=kind, read_at=timezone.now(), slug_key="", **validators_of(reply))


def _close(run: Run, entry: QueueEntry, kind: str) -> None:
    run.visit.count_page(str(kind))
    run.frontier.close(entry)
