"""Doing the imports that wait."""

import logging
from datetime import timedelta

from django.utils import timezone

from comparator.catalogue.settling import Progress, settle
from comparator.core.models import Blob
from comparator.imports import previews
from comparator.imports.bulk import add_products, add_shops
from comparator.imports.downloading import download_feed
from comparator.imports.importing import Order, import_file
from comparator.imports.models import FileImport, ImportStep
from comparator.imports.outcomes import FeedOutcome
from comparator.imports.sellers import file_stem, site_name
from comparator.imports.sources import Corrections
from comparator.imports.undoing import undo_import
from crawling.downloads import DOWNLOAD_SECONDS
from crawling.failures import FetchError
from crawling.passwords import split_login
from extraction.feeds import FeedError
from extraction.tables import TableError

DOWNLOAD_HOLDS_FOR = timedelta(hours=1)  # between a preview and its import
KEPT_FOR = timedelta(days=30)  # an unanswered preview's file, and what undoes an import

logger = logging.getLogger(__name__)


def run_import(job: FileImport) -> None:
    if job.stage == FileImport.Stage.UNDO:
        job.finish(undo_import(job))
    elif job.kind == FileImport.Kind.OFFERS:
        import_offers(job)
    else:
        _add_rows(job)
    settle()


def _add_rows(job: FileImport) -> None:
    data = job.upload.read() if job.upload else b""
    try:
        is_shops = job.kind == FileImport.Kind.SHOPS
        outcome = add_shops(data, job.allow_private) if is_shops else add_products(data)
    except TableError as error:
        job.finish(str(error), failed=True)
    else:
        failed = not (outcome.added or outcome.known)
        job.finish(
            outcome.summary, failed, problems=outcome.problems.lines(), warnings=outcome.warnings
        )


def import_offers(
    job: FileImport, data: bytes | None = None, on_progress: Progress = logger.debug
) -> FeedOutcome:
    """Preview or import the job's feed, or `data` in its place. Call `settle` afterwards."""
    is_preview = job.stage == FileImport.Stage.PREVIEW
    try:
        data = _content(job) if data is None else data
    except (FeedError, FetchError) as error:
        outcome = FeedOutcome(is_preview, failure=str(error))
    else:
        if not is_preview and not job.imported_at:  # an attempt that died keeps its time
            job.update(imported_at=timezone.now())
        name = site_name(split_login(job.url)[0]) if job.url else file_stem(job.file_name)
        outcome = import_file(data, name, _order(job, on_progress))
    if job.repeat and outcome.complete and not is_preview:
        _adopt_feed(job, outcome)
    job.finish(
        outcome.summary,
        not outcome.complete,
        problems=outcome.problems.lines(),
        warnings=outcome.warnings,
        preview=previews.describe(outcome) if is_preview else None,
    )
    return outcome


def _order(job: FileImport, on_progress: Progress) -> Order:
    return Order(
        job.shop or job.shop_name,
        job.currency,
        job.url,
        Corrections(**job.corrections),
        job.is_complete,
        is_dry_run=job.stage == FileImport.Stage.PREVIEW,
        job=job,
        on_progress=on_progress,
    )


def _content(job: FileImport) -> bytes:
    """An address is downloaded once for a preview and its import, unless they are far apart."""
    earlier = job.upload
    if earlier and (not job.url or timezone.now() - earlier.created_at < DOWNLOAD_HOLDS_FOR):
        return earlier.read()
    if not job.url:
        raise FeedError("The file is no longer kept. Upload it again.")
    job.report_progress("Downloading.")
    job.renew(timedelta(seconds=3 * DOWNLOAD_SECONDS))
    data = download_feed(job.url, job.allow_private)
    if job.stage == FileImport.Stage.PREVIEW and job.pk:
        job.update(upload=Blob.store(data))
        Blob.objects.filter(pk=earlier.pk if earlier else 0).delete()
    return data


def _adopt_feed(job: FileImport, outcome: FeedOutcome) -> None:
    if not job.shop and len(outcome.shops) > 1 and outcome.unnamed_shop_rows:
        # At a visit, all rows that name no shop count as the visited shop's.
        outcome.failure = "It will not be read regularly, because it is not one shop's feed."
        return
    free = (shop for shop in outcome.shops if shop.feed_url in ("", job.url))
    known = (shop for shop in outcome.shops if shop.feed_url == job.url)
    shop = job.shop or next(known, None) or next(free, outcome.shops[0])
    shop.refresh_from_db()
    shop.feed_url, shop.currency = job.url, shop.currency or job.currency
    shop.allow_private |= job.allow_private
    shop.save(update_fields=["feed_url", "currency", "allow_private"])


def forget_old_imports() -> None:
    """Their results stay; only what would import or undo them goes."""
    old = FileImport.objects.filter(claimed_until=None, created_at__lt=timezone.now() - KEPT_FOR)
    for job in list(old.filter(pk__in=ImportStep.objects.values("job"))):
        job.steps.all().delete()
    for job in list(old.exclude(upload=None)):
        job.finish("The preview was not answered, and nothing was imported.", True, preview=None)
