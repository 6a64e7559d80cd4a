"""Doing the imports that wait, and queueing the feeds of shops that are never crawled."""

from datetime import timedelta
from pathlib import PurePath

from django.db.models import F, Max, Q
from django.utils import timezone

from comparator.catalogue.recording import retire
from comparator.catalogue.settling import settle
from comparator.imports.bulk import add_products, add_shops
from comparator.imports.importing import FeedOutcome, import_file
from comparator.imports.models import FileImport
from comparator.imports.shop_feeds import import_address
from comparator.shops.models import Shop
from extraction.tables import TableError

RESULTS_KEPT_FOR = timedelta(days=30)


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
        _retire_vanished(job, outcome)
    job.finish(outcome.summary, not outcome.complete, problems=outcome.problems.lines())
    settle()


def _retire_vanished(job: FileImport, outcome: FeedOutcome) -> None:
    """Only a shop's own feed is its whole range, and only when it was read to the end."""
    shop = job.shop
    if shop and not shop.url and shop.feed_url == job.url and outcome.complete:
        vanished = shop.offers.filter(last_seen_at__lt=timezone.now() - shop.fresh_for)
        retire(shop, list(vanished.filter(retired_at=None).values_list("key", flat=True)))


def queue_due_feeds() -> None:
    """A shop with an address reads its feed during its visits instead."""
    now = timezone.now()
    shops = Shop.objects.filter(url="", is_active=True).exclude(feed_url="")
    own_feed = Q(imports__url=F("feed_url"))
    for shop in shops.annotate(last_read=Max("imports__created_at", filter=own_feed)):
        if shop.last_read is None or shop.last_read + shop.visit_interval <= now:
            done = shop.imports.filter(url=shop.feed_url, claimed_until=None)
            done.filter(created_at__lt=now - RESULTS_KEPT_FOR).delete()
            if not shop.imports.filter(url=shop.feed_url).exclude(claimed_until=None).exists():
                shop.imports.create(url=shop.feed_url, allow_private=shop.allow_private)
