"""Polite requests that are not bound to one shop. Each site has its own robots.txt and pace."""

import time
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager

from crawling.addresses import Scope, origin_of
from crawling.client import PoliteClient
from crawling.failures import FetchError
from crawling.fetcher import TIMEOUT_SECONDS, Fetcher, Reply
from crawling.pacing import Pace
from extraction.page import MAX_PAGE_BYTES


class Roamer(AbstractContextManager["Roamer"]):
    """Follows redirects across sites. Private addresses are refused, except `allow_private`'s."""

    def __init__(
        self,
        delay: float,
        allow_private: str | None = None,
        timeout: float = TIMEOUT_SECONDS,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self._delay = delay
        self._sleep = sleep
        self._fetcher = Fetcher(allow_private, timeout)
        self._clients: dict[str, PoliteClient] = {}

    def __exit__(self, *exception: object) -> None:
        self._fetcher.__exit__()

    def fetch(
        self, url: str, *, headers: Mapping[str, str] | None = None, max_bytes: int = MAX_PAGE_BYTES
    ) -> Reply:
        reply = self._fetcher.fetch(
            url, headers=headers, max_bytes=max_bytes, before_hop=self._admit
        )
        pace = self._client(reply.url).pace
        if reply.is_overloaded:
            pace.note_trouble(time.time(), reply.headers.get("Retry-After"))
        else:
            pace.note_success()
        return reply

    def _admit(self, url: str) -> None:
        client = self._client(url)
        if cause := client.refusal(url):
            raise FetchError(cause, f"{url} was not requested: {cause}.")
        client.wait_turn()

    def _client(self, url: str) -> PoliteClient:
        origin = origin_of(url)
        if origin not in self._clients:
            pace = Pace(self._delay)
            self._clients[origin] = PoliteClient(Scope(origin), self._fetcher, pace, self._sleep)
        return self._clients[origin]
