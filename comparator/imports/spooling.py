"""A feed's entries, set aside so that the whole feed is known before any of it is stored."""

import pickle
from dataclasses import fields
from operator import attrgetter
from typing import IO, Any

from extraction.feeds import Item, Problem
from extraction.values import Reading


def _by_position(kind: type) -> Any:
    values = attrgetter(*(each.name for each in fields(kind)))
    return lambda entry: (kind, values(entry))


class _Pickler(pickle.Pickler):
    """Leaves out the fields' names, which are most of an entry's bytes and time."""

    dispatch_table = {kind: _by_position(kind) for kind in (Item, Reading)}


class Spool:
    """Keeps the entries in a temporary file, since a large feed's would not fit in memory."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._ends = [0]

    def __len__(self) -> int:
        return len(self._ends) - 1

    def append(self, entry: Item | Problem) -> None:
        self._file.seek(self._ends[-1])
        _Pickler(self._file).dump(entry)
        self._ends.append(self._file.tell())

    def __getitem__(self, index: int) -> Item | Problem:
        self._file.seek(self._ends[index])
        entry: Item | Problem = pickle.loads(
            self._file.read(self._ends[index + 1] - self._ends[index])
        )
        return entry
