"""Doing the imports that wait."""

from pathlib import PurePath

from comparator.catalogue.settling import settle
from comparator.imports.bulk import add_products, add_shops
from comparator.imports.importing import FeedOutcome, import_file
from comparator.imports.models import FileImport
from comparator.imports.shop_feeds import import_address
from extraction.tables import TableError


def run_import(job: FileImport) -> None:
    if job.kind == FileImport.Kind.OFFERS:
        _import_offers(job)
        return
    data = job.upload.read() if job.upload else b""
    try:
        is_shops = job.kind == FileImport.Kind.SHOPS
        outcome = add_shops(data, job.allow_private) if is_shops else add_products(data)
    except TableError as error:
        job.finish(str(error), failed=True)
    else:
        failed = not (outcome.added or outcome.known)
        job.finish(outcome.summary, failed, problems=outcome.problems.lines())


def _import_offers(job: FileImport) -> None:
    if job.upload:
        name = PurePath(job.file_name).stem
        outcome = import_file(job.upload.read(), name, job.shop, job.currency, job.renew)
    else:
        outcome = import_address(
            job.url, job.shop, job.currency, job.allow_private, on_batch=job.renew
        )
        if job.repeat and outcome.complete:
            _adopt_feed(job, outcome)
    job.finish(outcome.summary, not outcome.complete, problems=outcome.problems.lines())
    settle()


def _adopt_feed(job: FileImport, outcome: FeedOutcome) -> None:
    if not job.shop and len(outcome.shops) > 1:
        # At a visit, all rows that name no shop count as the visited shop's.
        outcome.failure = "It will not be read regularly, because it is not one shop's feed."
        return
    shop = job.shop or outcome.shops[0]
    shop.refresh_from_db()
    shop.feed_url, shop.currency = job.url, shop.currency or job.currency
    shop.allow_private |= job.allow_private
    shop.save(update_fields=["feed_url", "currency", "allow_private"])
