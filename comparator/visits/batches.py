"""Running a visit, one bounded batch at a time. A batch can be repeated or killed at any point."""

import logging
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from django.db import transaction
from django.utils import timezone

from comparator.shops.models import Shop
from comparator.visits.endings import complete, finish
from comparator.visits.faults import is_pages_fault
from comparator.visits.frontier import Frontier
from comparator.visits.holding import HeldShop, hold_shop
from comparator.visits.models import SamplePage, Visit
from comparator.visits.planning import plan_visit
from comparator.visits.run import Run
from comparator.visits.steps import read_feed, take_step
from comparator.visits.storing import store_waiting
from comparator.visits.templates import Templates
from comparator.visits.trouble import Interrupted
from comparator.visits.turns import one_at_a_time
from crawling.folders import FolderFetcher
from crawling.links import Lead, Role
from crawling.robots import MAX_CRAWL_DELAY

BATCH_SECONDS = 30.0
PAUSE = timedelta(minutes=5)
MAX_PAUSES = 5

_SAVE_EVERY_SECONDS = 1.0
_PROGRESS_FIELDS = (
    "status", "cause", "started_at", "resume_at", "requests", "pages_read", "pages_queued",
    "offers_found", "pages_by_kind", "skipped", "failures_in_a_row", "blocks_in_a_row", "pauses",
)  # fmt: skip

logger = logging.getLogger(__name__)


def run_batch(
    shop: Shop,
    on_progress: Callable[[Visit], None] | None = None,
    folder: FolderFetcher | None = None,
) -> Visit | None:
    """Advance the shop's unfinished visit, if it has one. Raises ShopBusy if the shop is held."""
    with hold_shop(shop, fetcher=folder) as held:
        visit = shop.visits.unfinished().first()
        if visit:
            _Batch(held, visit, on_progress).run(folder)
        return visit


class _Batch:
    def __init__(
        self, held: HeldShop, visit: Visit, on_progress: Callable[[Visit], None] | None
    ) -> None:
        self._held = held
        self._visit = visit
        self._on_progress = on_progress
        self._frontier = Frontier(held, visit)
        self._requests_before = visit.requests
        self._ends_at = time.time() + BATCH_SECONDS
        self._save_at = 0.0

    def run(self, folder: FolderFetcher | None) -> None:
        visit = self._visit
        if visit.status == Visit.Status.PAUSED:
            visit.cause = ""
        visit.status = Visit.Status.RUNNING
        if visit.started_at is None:
            self._begin(folder)
        run = Run(self._held, visit, self._frontier, Templates(self._held.shop, visit.since))
        self._frontier.recount()
        # The last batch died. A page that kills the process must not do so for ever.
        suspect = self._frontier.next() if self._held.was_abandoned else None
        if suspect and suspect.role != Role.START:
            self._frontier.retry_later(suspect)
        try:
            self._work(run)
        except Interrupted as interruption:
            self._interrupt(run, interruption)
        except Exception as error:
            if not is_pages_fault(error):
                raise
            # Left unfinished, the visit would be sent to a worker again every few seconds.
            logger.exception("%s broke off", visit)
            finish(visit, Visit.Status.FAILED, "An internal error ended the visit. See the log.")
        run.templates.save()

    def _begin(self, folder: FolderFetcher | None) -> None:
        self._held.client.known_robots.clear()
        if folder:
            self._held.client.robots()
        with one_at_a_time(), transaction.atomic():
            self._visit.started_at = timezone.now()
            plan_visit(self._held, self._visit, self._frontier)
            if folder:
                self._frontier.add(Lead(url, Role.PRODUCT, 0) for url in folder.addresses())
            self._save_progress()

    def _work(self, run: Run) -> None:
        visit, shop = self._visit, self._held.shop
        while time.time() < self._save_at or self._save_progress():
            entry = self._frontier.next() if visit.pages_read < shop.max_pages else None
            if entry is None:
                with one_at_a_time():
                    self._store_waiting(run)  # which may queue review pages
                if visit.pages_read >= shop.max_pages or self._frontier.next() is None:
                    self._complete(run)
                    return
            elif self._must_yield():
                return
            else:
                take_step(run, entry)
        raise Interrupted(Visit.Status.STOPPED, "Stopped on request.")

    def _store_waiting(self, run: Run) -> None:
        waiting = SamplePage.objects.filter(template__shop=self._held.shop, is_waiting=True)
        for key in sorted(set(waiting.values_list("template__key", flat=True))):
            store_waiting(run, key)

    def _complete(self, run: Run) -> None:
        shop = self._held.shop
        has_no_start_page = not shop.url or shop.followed_pages_only
        if shop.feed_url and has_no_start_page and self._visit.kind != Visit.Kind.CHECK:
            read_feed(run, None)
        with one_at_a_time():
            self._save_progress()
            complete(self._held, self._visit)

    def _must_yield(self) -> bool:
        """A long wait is spent outside the batch, so that it holds no thread and no lease."""
        pace, now = self._held.client.pace, time.time()
        if (wait := pace.next_request_at - now) > max(pace.delay, MAX_CRAWL_DELAY):
            message = f"The shop asked for a pause, which ends in {wait:,.0f} seconds."
            raise Interrupted(Visit.Status.PAUSED, message)
        if max(pace.next_request_at, now) < self._ends_at:
            return False
        self._visit.resume_at = datetime.fromtimestamp(max(pace.next_request_at, now), UTC)
        self._save_progress()
        return True

    def _interrupt(self, run: Run, interruption: Interrupted) -> None:
        visit, status = self._visit, interruption.status
        with one_at_a_time():
            self._store_waiting(run)
            self._save_progress()
            if status != Visit.Status.PAUSED:
                finish(visit, status, str(interruption))
            elif visit.pauses >= MAX_PAUSES:
                finish(
                    visit, Visit.Status.FAILED, f"Gave up after {MAX_PAUSES} pauses. {interruption}"
                )
            else:
                self._pause(str(interruption))

    def _pause(self, cause: str) -> None:
        visit = self._visit
        allowed_at = datetime.fromtimestamp(self._held.client.pace.next_request_at, UTC)
        visit.resume_at = max(allowed_at, timezone.now() + PAUSE * bool(visit.failures_in_a_row))
        visit.status, visit.cause, visit.failures_in_a_row = Visit.Status.PAUSED, cause, 0
        visit.pauses += self._held.client.requests > 0
        self._save_progress()

    def _save_progress(self) -> bool:
        """Returns False once the admin has asked for the visit to stop."""
        visit = self._visit
        visit.requests = self._requests_before + self._held.client.requests
        progress = {name: getattr(visit, name) for name in _PROGRESS_FIELDS}
        with one_at_a_time(), transaction.atomic():
            self._held.save()
            wanted = Visit.objects.filter(pk=visit.pk, stop_requested=False).update(**progress)
        self._save_at = time.time() + _SAVE_EVERY_SECONDS
        if self._on_progress:
            self._on_progress(visit)
        return bool(wanted)
