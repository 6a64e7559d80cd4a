import logging
import threading
from datetime import timedelta

from celery.signals import worker_init
from celery.worker import WorkController
from django.db import connection
from django.utils import timezone

from comparator.catalogue.settling import settle
from comparator.celery import app, every
from comparator.core.locks import exclusive
from comparator.shops.models import Shop
from comparator.visits.batches import run_batch
from comparator.visits.following import answer_request
from comparator.visits.holding import ShopBusy
from comparator.visits.models import PageRequest
from comparator.visits.scheduling import request_due_visits, shops_ready_for_a_batch

_DISPATCH_EVERY = timedelta(seconds=2)
_MOST_DISPATCHED = 500
_THREADS_FOR_OTHER_TASKS = 4

logger = logging.getLogger(__name__)
_batch_threads = threading.Semaphore(1)


@worker_init.connect
def _share_out_threads(sender: WorkController, **signal: object) -> None:
    """Batches mostly sleep, so a few threads are kept from them for the other tasks."""
    for _ in range(sender.concurrency - _THREADS_FOR_OTHER_TASKS - 1):
        _batch_threads.release()


@every(_DISPATCH_EVERY)
def dispatch_visits() -> None:
    request_due_visits(timezone.now())
    for shop_id in shops_ready_for_a_batch(timezone.now())[:_MOST_DISPATCHED]:
        # A message that is lost, late or doubled does no harm: the next tick sends another.
        run_visit_batch.apply_async([shop_id], expires=5 * _DISPATCH_EVERY.total_seconds())


@every(_DISPATCH_EVERY)
def answer_page_request() -> None:
    # It may wait for a shop's lease, which must not tie up one more thread at every tick.
    with exclusive("page-requests", wait=False) as is_ours:
        while is_ours and PageRequest.run_next(answer_request):
            pass


@app.task
def run_visit_batch(shop_id: int) -> None:
    if not _batch_threads.acquire(blocking=False):
        return
    try:
        ready = Shop.objects.filter(visits__finished_at=None, visits__resume_at__lte=timezone.now())
        shop = ready.filter(pk=shop_id).first()
        visit = run_batch(shop) if shop else None
        if visit and visit.is_finished:
            logger.info(
                "%s: %s. Offers: %d. %s", visit, visit.status, visit.offers_found, visit.cause
            )
            settle(wait=False)
    except ShopBusy:
        logger.debug("Shop %d is held by another worker", shop_id)
    finally:
        _batch_threads.release()
        connection.close()  # a pool of threads must not keep a connection each
