"""One thread at a time reads and stores a page, while any number wait for their shops."""

import threading
from contextlib import AbstractContextManager, nullcontext

from django.db import connection

_turn = threading.RLock()


def one_at_a_time() -> AbstractContextManager[object]:
    """SQLite has one writer, which hands the interpreter to a busy thread at every statement.

    Taking turns keeps its transactions short. It costs nothing, since Python runs one thread at a
    time anyway. With a database server, threads do better to overlap their waits.
    """
    return _turn if connection.vendor == "sqlite" else nullcontext()
