"""Importing a feed: read it whole, plan what it changes, and only then store it."""

import logging
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from itertools import chain
from tempfile import SpooledTemporaryFile

from django.utils import timezone

from comparator.catalogue.locking import with_pauses
from comparator.catalogue.settling import Progress, settle, storing_many_offers
from comparator.core.models import SiteSettings
from comparator.imports.models import FileImport
from comparator.imports.outcomes import FeedOutcome
from comparator.imports.planning import PROGRESS_EVERY, Planner, ShopPlan
from comparator.imports.sellers import Sellers
from comparator.imports.sources import Corrections, Source
from comparator.imports.spooling import Spool
from comparator.imports.storing import Storer
from comparator.imports.undoing import Journal
from comparator.shops.models import Shop
from extraction.feeds import Context, FeedError, Item, Problem, open_feed

SPOOLED_IN_MEMORY_BYTES = 10_000_000
LARGE_IMPORT = 5000  # new offers; some become products at once, and the rest are matched together

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Order:
    """How to import a feed. With a `job`, the import shows its progress and can be undone."""

    shop: Shop | str | None = None
    currency: str = ""
    url: str = ""  # where the feed came from, if not from a file
    corrections: Corrections = field(default_factory=Corrections)
    is_complete: bool | None = False  # None: as the admin last said of this source
    is_dry_run: bool = False
    job: FileImport | None = None
    on_progress: Progress = logger.debug

    def report_progress(self, progress: str) -> None:
        self.on_progress(progress)
        if self.job:
            self.job.report_progress(progress)


def import_file(data: bytes, name: str, order: Order | None = None) -> FeedOutcome:
    """`name` names the shop if nothing else does. Call `settle` afterwards."""
    order = order or Order()
    sellers = Sellers(order.shop, name)
    source, shop = Source(order.url, sellers), sellers.likeliest
    corrections = source.corrections.then(order.corrections)
    context = Context(
        timezone.now(),
        order.currency or (shop.currency if shop else "") or None,
        country=SiteSettings.load().country,
        adds_tax=bool(shop and shop.tax_rate),
        mapping=order.corrections.mapping,
        remembered=source.corrections.mapping,
        words=corrections.words,
        reports_drafts=True,
    )
    try:
        feed = open_feed(data, context)
    except FeedError as error:
        return FeedOutcome(order.is_dry_run, failure=str(error))
    is_complete = source.is_complete if order.is_complete is None else order.is_complete
    if order.corrections.mapping and not feed.field_map:
        return FeedOutcome(order.is_dry_run, failure=f"{feed.format} has fixed fields to read.")
    if is_complete and feed.field_map and (why := feed.field_map.why_partial):
        failure = f"One sheet is not the shop's whole range. {why}"
        return FeedOutcome(order.is_dry_run, failure=failure, feed=feed)
    planned = replace(order, corrections=corrections, is_complete=is_complete)
    outcome = import_entries(feed.entries, sellers, planned)
    outcome.feed = feed
    if outcome.complete and not order.is_dry_run:
        columns = feed.field_map.samples if feed.field_map else ()
        source.remember(order.corrections, columns, is_complete and bool(order.url))
    return outcome


def import_entries(
    entries: Iterable[Item | Problem], sellers: Sellers, order: Order | None = None
) -> FeedOutcome:
    order = order or Order()
    outcome = FeedOutcome(order.is_dry_run, chosen_advertisers=order.corrections.advertisers or [])
    try:
        with SpooledTemporaryFile(SPOOLED_IN_MEMORY_BYTES) as file:
            _import(entries, Spool(file), sellers, order, outcome)
    except FeedError as error:
        return FeedOutcome(order.is_dry_run, failure=str(error))
    except OSError as error:
        outcome.failure = f"Cannot use the folder for temporary files: {error.strerror}."
    tried = outcome.offers or outcome.outdated or outcome.problems.count or outcome.not_chosen
    if not (tried or outcome.failure):
        outcome.failure = "The file lists nothing for sale."
    return outcome


def _import(
    entries: Iterable[Item | Problem],
    spool: Spool,
    sellers: Sellers,
    order: Order,
    outcome: FeedOutcome,
) -> None:
    now = (order.job and order.job.imported_at) or timezone.now()
    planner = Planner(sellers, outcome, outcome.chosen_advertisers)
    for count, entry in enumerate(entries, start=1):
        if planner.note(entry):
            spool.append(entry)
        if count % PROGRESS_EVERY == 0:
            order.report_progress(f"Read {count:,} rows.")
    plans = planner.plan(spool, bool(order.is_complete), order.report_progress)
    outcome.shop_from_file_name = sellers.fallback if sellers.has_used_fallback else ""
    if order.is_dry_run:
        return
    journal, is_large = Journal(order.job), outcome.created >= LARGE_IMPORT
    storer = Storer(spool, outcome, journal, now, order.report_progress)
    saved = (_with_shop(plan, sellers, journal) for plan in plans)
    batches = with_pauses(chain.from_iterable(map(storer.batches, saved)))
    if is_large and any(batches):  # as far as the first new rows, to show some products early
        settle(wait=False)
    with storing_many_offers() if is_large else nullcontext():
        for _ in batches:
            pass
    outcome.shops = [plan.shop for plan in plans]


def _with_shop(plan: ShopPlan, sellers: Sellers, journal: Journal) -> ShopPlan:
    """The plan, once its shop is saved."""
    if plan.shop.pk is None:
        new, plan.shop = plan.shop, sellers.save(plan.shop)
        if plan.shop is new:
            journal.note_new_shop(new)
    return plan
