"""What `crawl` and `refresh` share: visiting several shops to the end, with a progress bar."""

import logging
import sys
import time
from collections.abc import Mapping
from multiprocessing.pool import ThreadPool

from django.core.management.base import CommandError
from django.db import Error as DatabaseError
from django.db import OperationalError, connection
from django.db.models import QuerySet
from django.template.defaultfilters import pluralize
from django.utils import timezone
from tqdm import tqdm

from comparator.catalogue.settling import settle
from comparator.core.commands import DatabaseCommand
from comparator.core.database import explain_failure
from comparator.shops.models import Shop
from comparator.visits.batches import run_batch
from comparator.visits.holding import ShopBusy
from comparator.visits.models import Visit
from comparator.visits.scheduling import request_visit
from crawling.folders import FolderFetcher

MAX_SHOPS_AT_ONCE = 64

_BUSY_WAIT_SECONDS = 0.5
_LOGGED_PROGRESS_SECONDS = 30

logger = logging.getLogger(__name__)


class VisitCommand(DatabaseCommand):
    kind: Visit.Kind

    def every_shop(self) -> QuerySet[Shop]:
        shops = Shop.objects.exclude(url="", feed_url="")
        if not shops:
            self.warn("No shop is registered yet. Add one with: crawl https://shop.example/")
        return shops

    def visit_all(self, shops: Mapping[Shop, FolderFetcher | None], problems: list[str]) -> None:
        """`problems` are about addresses that gave no shop. They count once the others are done."""
        for problem in problems:
            self.warn(problem)
        self._visits: dict[int, Visit] = {}
        seconds = 0.1 if sys.stderr.isatty() else _LOGGED_PROGRESS_SECONDS
        self._bar = tqdm(desc=self.kind.label, unit=" pages", mininterval=seconds, miniters=0)
        # Its threads are daemons, so Ctrl-C ends the command at once. The visits can be resumed.
        with self._bar, ThreadPool(min(len(shops), MAX_SHOPS_AT_ONCE) or 1) as pool:
            succeeded = pool.starmap(self._visit_and_report, shops.items(), chunksize=1)
        settle()
        if failed := len(problems) + succeeded.count(False):
            total = len(shops) + len(problems)
            raise CommandError(f"{failed} of {total} shop{pluralize(total)} could not be read.")

    def _visit_and_report(self, shop: Shop, folder: FolderFetcher | None) -> bool:
        try:
            visit = self._visit(shop, folder)
            if visit.is_finished and visit.kind not in (self.kind, Visit.Kind.CRAWL):
                visit = self._visit(shop, folder)  # that was a lesser visit, already under way
            report, succeeded = _report(visit), visit.status == Visit.Status.DONE
        except (DatabaseError, OSError) as error:
            cause = explain_failure(error) if isinstance(error, OperationalError) else f"{error}."
            report, succeeded = f"interrupted: {cause} Run the command again to resume.", False
        except Exception as error:
            logger.exception("The visit to %s broke off", shop)
            report, succeeded = f"failed: {error}", False
        finally:
            connection.close()
        with tqdm.external_write_mode(file=sys.stderr):
            self.warn(f"{shop}: {report}")
        return succeeded

    def _visit(self, shop: Shop, folder: FolderFetcher | None) -> Visit:
        visit = request_visit(shop, self.kind)
        while True:
            try:
                run_batch(shop, self._show_progress, folder)
            except ShopBusy:  # a worker is running this same visit
                time.sleep(_BUSY_WAIT_SECONDS)
            visit.refresh_from_db()
            self._show_progress(visit)
            if visit.is_finished or visit.status == Visit.Status.PAUSED:
                return visit
            time.sleep(max((visit.resume_at - timezone.now()).total_seconds(), 0))

    def _show_progress(self, visit: Visit) -> None:
        with self._bar.get_lock():
            self._visits[visit.pk] = visit
            visits = self._visits.values()
            self._bar.total = sum(one.pages_read + one.pages_queued for one in visits)
            self._bar.set_postfix(offers=sum(one.offers_found for one in visits), refresh=False)
            self._bar.update(sum(one.pages_read for one in visits) - self._bar.n)


def _report(visit: Visit) -> str:
    counts = (
        f"offers: {visit.offers_found:,}, pages: {visit.pages_read:,}, requests: {visit.requests:,}"
    )
    resume = "Run the command again later to resume." if not visit.is_finished else ""
    return " ".join(filter(None, [f"{visit.status} ({counts}).", visit.cause, resume]))
