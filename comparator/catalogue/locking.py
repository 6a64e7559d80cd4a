"""Locks. To avoid deadlocks, take them in this order: matching state, shop, offers, products."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from django.db import connection, transaction

from comparator.catalogue.models import MatchingState, Offer
from comparator.core.batches import batched

# A writer that waits for SQLite's one lock tries again at least this often.
_RETRY_SECONDS = 0.1
SECONDS_BETWEEN_PAUSES = 0.3

T = TypeVar("T")


@contextmanager
def restructuring() -> Iterator[MatchingState]:
    """A transaction in which nobody else moves offers between products or categories. It nests."""
    with transaction.atomic():
        state, _ = MatchingState.objects.select_for_update().get_or_create(pk=1)
        yield state
        MatchingState.objects.update(revision=state.revision + 1)


def let_others_write() -> None:
    """SQLite keeps no queue, so a long run of transactions would shut every other writer out."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(_RETRY_SECONDS)


def with_pauses(steps: Iterable[T]) -> Iterator[T]:
    """The steps of a long run of transactions, between which others get a turn now and then."""
    resumed_at = time.monotonic()
    for step in steps:
        yield step
        if time.monotonic() - resumed_at >= SECONDS_BETWEEN_PAUSES:
            let_others_write()
            resumed_at = time.monotonic()


def current_revision() -> int:
    return MatchingState.objects.values_list("revision", flat=True).first() or 0


def lock_offers(offer_ids: Iterable[int]) -> None:
    if connection.features.has_select_for_update:
        for ids in batched(sorted(offer_ids), 5000):
            rows = Offer.objects.select_for_update(no_key=True).filter(pk__in=ids)
            list(rows.order_by("pk").values_list("pk"))
