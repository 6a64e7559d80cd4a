"""A named lock across threads, processes and machines."""

import fcntl
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from django.conf import settings
from django.db import OperationalError, connection

SHORT_WAIT_MS = 200
_POSTGRESQL_LOCK_TIMEOUT = "55P03"


def exclusive(name: str, wait: bool = True) -> AbstractContextManager[bool]:
    """Hold a lock across threads and machines. Without `wait`, gives False if it is taken."""
    return _lock(name, wait, is_shared=False)


def shared(name: str, wait: bool = True) -> AbstractContextManager[bool]:
    """Hold a lock that others may share, but that nobody can have exclusively meanwhile."""
    return _lock(name, wait, is_shared=True)


@contextmanager
def _lock(name: str, wait: bool, is_shared: bool) -> Iterator[bool]:
    if connection.vendor == "postgresql":
        function = "pg_advisory_lock" if wait else "pg_try_advisory_lock"
        kind = "_shared" if is_shared else ""
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {function}{kind}(hashtext(%s))", [name])
            is_ours = cursor.fetchone()[0] is not False
            try:
                yield is_ours
            finally:
                if is_ours:
                    cursor.execute(f"SELECT pg_advisory_unlock{kind}(hashtext(%s))", [name])
        return
    mode = fcntl.LOCK_SH if is_shared else fcntl.LOCK_EX
    with (settings.HOME / f"{name}.lock").open("w") as lock:
        try:
            fcntl.flock(lock, mode | (0 if wait else fcntl.LOCK_NB))
            is_ours = True
        except BlockingIOError:
            is_ours = False
        yield is_ours


def run_unless_busy(name: str, work: Callable[[], object]) -> None:
    """Do work that can as well be left: not if the named lock is taken, or another writer is slow.

    Transactions that the work had finished by then stay.
    """
    with exclusive(name, wait=False) as is_ours:
        if not is_ours:
            return
        try:
            with _short_waits():
                work()
        except OperationalError as error:
            if not _is_lock_timeout(error):
                raise


@contextmanager
def _short_waits() -> Iterator[None]:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            shorten, restore = f"SET lock_timeout = {SHORT_WAIT_MS}", "RESET lock_timeout"
        else:
            [usual] = cursor.execute("PRAGMA busy_timeout").fetchone()
            shorten, restore = (f"PRAGMA busy_timeout = {ms}" for ms in (SHORT_WAIT_MS, usual))
        cursor.execute(shorten)
        try:
            yield
        finally:
            cursor.execute(restore)


def _is_lock_timeout(error: OperationalError) -> bool:
    code = getattr(error.__cause__, "sqlstate", None)
    return code == _POSTGRESQL_LOCK_TIMEOUT or "database is locked" in str(error)
