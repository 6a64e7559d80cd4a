"""A feed's entries, set aside so that the whole feed is known before any of it is stored."""

import pickle
from typing import IO

from extraction.feeds import Item, Problem


class Spool:
    """Keeps the entries in a temporary file, since a large feed's would not fit in memory."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._ends = [0]

    def __len__(self) -> int:
        return len(self._ends) - 1

    def append(self, entry: Item | Problem) -> None:
        self._file.seek(self._ends[-1])
        self._ends.append(self._ends[-1] + self._file.write(pickle.dumps(entry)))

    def __getitem__(self, index: int) -> Item | Problem:
        self._file.seek(self._ends[index])
        entry: Item | Problem = pickle.loads(
            self._file.read(self._ends[index + 1] - self._ends[index])
        )
        return entry
