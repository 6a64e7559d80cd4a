"""The lease that gives a shop one polite client, however many workers there are."""

import fcntl
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import TextIO

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from comparator.shops.models import Shop
from comparator.visits.models import ShopState

LEASE_TIME = timedelta(seconds=90)


class ShopBusy(Exception):
    """Another worker or command holds the shop, or has taken it over."""

    def __init__(self, shop: Shop) -> None:
        super().__init__(f"{shop} is being visited right now. Try again in a minute.")


@dataclass(frozen=True, slots=True)
class Lease:
    shop: Shop
    token: str
    was_abandoned: bool  # its last holder died, perhaps just after a request

    def renew(self, **fields: object) -> None:
        """Also writes these fields of the shop's state. Raises ShopBusy if the lease was lost."""
        held = ShopState.objects.filter(shop=self.shop, lease_holder=self.token)
        if not held.update(**{"lease_until": timezone.now() + LEASE_TIME} | fields):
            raise ShopBusy(self.shop)


@contextmanager
def lease_shop(shop: Shop) -> Iterator[Lease]:
    """Raises ShopBusy at once if the shop is held.

    The row decides. The file only spares the wait for a lease to run out: it names the last holder
    on this machine, and the system unlocks it when that process dies.
    """
    with _open_file(shop.pk) as file:
        last_token = _last_holder(file)
        if last_token is None:
            raise ShopBusy(shop)
        lease = _claim(shop, dead_token=last_token)
        try:
            file.truncate(0)
            print(lease.token, end="", file=file, flush=True)
            yield lease
        finally:
            held = ShopState.objects.filter(shop=shop, lease_holder=lease.token)
            held.update(lease_holder="", lease_until=timezone.now())


def has_died(state: ShopState) -> bool:
    """Whether the lease is held by a process of this machine that no longer runs."""
    with _open_file(state.shop_id) as file:
        return _last_holder(file) == state.lease_holder


def _open_file(shop_id: int) -> TextIO:
    folder = settings.HOME / "leases"
    folder.mkdir(exist_ok=True)
    return (folder / str(shop_id)).open("a+")


def _last_holder(file: TextIO) -> str | None:
    """Lock the file until it is closed, and read its token. None if a live holder has it."""
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return None
    file.seek(0)
    return file.read()


def _claim(shop: Shop, dead_token: str) -> Lease:
    state, _ = ShopState.objects.get_or_create(shop_id=shop.pk)
    now, token = timezone.now(), secrets.token_hex(16)
    is_free = Q(lease_holder__in=("", dead_token)) | Q(lease_until__lte=now)
    free = ShopState.objects.filter(is_free, shop=shop)
    if not free.update(lease_holder=token, lease_until=now + LEASE_TIME):
        raise ShopBusy(shop)
    return Lease(shop, token, was_abandoned=bool(state.lease_holder))
