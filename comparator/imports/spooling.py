"""A feed's entries, set aside so that the whole feed is known before any of it is stored."""

import pickle
from collections import Counter
from collections.abc import Iterator
from typing import IO

from comparator.imports.sellers import site_name
from crawling.addresses import address_key, normalise
from extraction.feeds import Item, Problem


class Spool:
    """Keeps the entries in a temporary file, since a large feed's would not fit in memory."""

    def __init__(self, file: IO[bytes]) -> None:
        self.count = 0
        self._file = file
        self._items_on_page: Counter[int] = Counter()

    def add(self, entry: Item | Problem) -> None:
        page = _page_of(entry)
        pickle.dump((entry, page), self._file)
        self.count += 1
        if page is not None:
            self._items_on_page[page] += 1

    def entries(self) -> Iterator[tuple[Item | Problem, bool]]:
        """Each entry, and whether another item links to the same page."""
        self._file.seek(0)
        for _ in range(self.count):
            entry, page = pickle.load(self._file)
            yield entry, self._items_on_page[page] > 1


def _page_of(entry: Item | Problem) -> int | None:
    """Links that differ only in a campaign tag or a fragment lead to one page."""
    if isinstance(entry, Problem) or not (link := entry.reading.url):
        return None
    url = normalise(link)
    return hash((entry.shop, site_name(url), address_key(url)) if url else (entry.shop, link))
