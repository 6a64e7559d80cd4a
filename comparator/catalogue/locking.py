"""Locks. To avoid deadlocks, take them in this order: matching state, shop, offers, products."""

import fcntl
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import connection, transaction

from comparator.catalogue.models import MatchingState, Offer
from comparator.core.batches import batched


@contextmanager
def restructuring() -> Iterator[MatchingState]:
    """A transaction in which nobody else moves offers between products or categories. It nests."""
    with transaction.atomic():
        state, _ = MatchingState.objects.select_for_update().get_or_create(pk=1)
        yield state
        MatchingState.objects.update(revision=state.revision + 1)


def current_revision() -> int:
    return MatchingState.objects.values_list("revision", flat=True).first() or 0


def lock_offers(offer_ids: Iterable[int]) -> None:
    if connection.features.has_select_for_update:
        for ids in batched(sorted(offer_ids), 5000):
            rows = Offer.objects.select_for_update(no_key=True).filter(pk__in=ids)
            list(rows.order_by("pk").values_list("pk"))


@contextmanager
def exclusive(name: str, wait: bool = True) -> Iterator[bool]:
    """Hold a lock across threads and machines. Without `wait`, gives False if it is taken."""
    if connection.vendor == "postgresql":
        function = "pg_advisory_lock" if wait else "pg_try_advisory_lock"
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {function}(hashtext(%s))", [name])
            is_ours = cursor.fetchone()[0] is not False
            try:
                yield is_ours
            finally:
                if is_ours:
                    cursor.execute("SELECT pg_advisory_unlock(hashtext(%s))", [name])
        return
    with (settings.HOME / f"{name}.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            is_ours = True
        except BlockingIOError:
            is_ours = False
        yield is_ours
