"""The counts behind rate limits, shared by all web processes through the broker's Redis."""

import logging
import time
from typing import Any

from django.core.cache.backends.base import DEFAULT_TIMEOUT
from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from redis import RedisError

PATIENCE_S = 0.5
RETRY_AFTER_S = 10

logger = logging.getLogger(__name__)


class SharedCounters(LocMemCache):
    """While Redis is down each process counts on its own, so that pages and limits both go on.

    Only what the limits call is shared. Redis's `clear` would empty the broker too.
    """

    def __init__(self, url: str, params: dict[str, Any]) -> None:
        super().__init__(url, params)
        options = {"socket_timeout": PATIENCE_S, "socket_connect_timeout": PATIENCE_S}
        self._redis = RedisCache(url, {"KEY_PREFIX": "counters", "OPTIONS": options})
        self._retry_at = 0.0
        self._window = DEFAULT_TIMEOUT

    def get(self, key: str, default: Any = None, version: int | None = None) -> Any:
        return self._ask("get", key, default, version)

    def set(
        self, key: str, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None
    ) -> None:
        self._ask("set", key, value, timeout, version)

    def add(
        self, key: str, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None
    ) -> bool:
        self._window = timeout
        return self._ask("add", key, value, timeout, version)

    def incr(self, key: str, delta: int = 1, version: int | None = None) -> int:
        count = self._ask("incr", key, delta, version)
        if count == delta:  # if it expired just then, Redis has made it anew with no end
            self._ask("touch", key, self._window, version)
        return count

    def _ask(self, method: str, *arguments: Any) -> Any:
        if time.monotonic() >= self._retry_at:
            try:
                return getattr(self._redis, method)(*arguments)
            except RedisError as error:
                logger.warning("Rate limits are counted without Redis for now: %s", error)
                self._retry_at = time.monotonic() + RETRY_AFTER_S
        return getattr(super(), method)(*arguments)
