"""Downloading a feed that an admin named. That is no crawl, so robots.txt does not apply."""

import time
from contextlib import AbstractContextManager

from crawling.failures import Cause, FetchError
from crawling.fetcher import Fetcher, Reply
from crawling.pacing import requested_pause
from crawling.passwords import hide_passwords, split_login

DOWNLOAD_SECONDS = 600.0  # for one reply, and for starting any further request
LONGEST_WAIT_SECONDS = 120.0
MAX_WAITS = 4


class Downloader(AbstractContextManager["Downloader"]):
    """Requests a feed's URL and its further pages, `delay` seconds apart.

    A login in the URL is sent to that site alone, and no message repeats a password.
    """

    def __init__(self, url: str, allow_private: bool = False, delay: float = 0.0) -> None:
        try:
            self.url, login = split_login(url)
        except ValueError:
            raise FetchError(
                Cause.BAD_ADDRESS, "The feed's address is not a web address."
            ) from None
        self._fetcher = Fetcher(self.url if allow_private else None, DOWNLOAD_SECONDS)
        self._fetcher.insist_on_whole_gzip()
        if login:
            self._fetcher.log_in(self.url, *login)
        self._delay, self._pause = delay, 0.0
        self._give_up_at = time.monotonic() + DOWNLOAD_SECONDS

    def __exit__(self, *exception: object) -> None:
        self._fetcher.__exit__()

    def fetch(self, url: str, max_bytes: int) -> Reply:
        """The reply, after waiting out a 429, or a 503 that says for how long."""
        for waits in range(MAX_WAITS + 1):
            reply = self._fetch_once(url, max_bytes)
            retry_after = reply.headers.get("Retry-After")
            if reply.status != 429 and not (reply.status == 503 and retry_after):
                break
            pause = requested_pause(retry_after, time.time()) if retry_after else 2.0**waits
            if pause > LONGEST_WAIT_SECONDS:
                break
            self._pause = max(pause, self._delay)
        return reply

    def _fetch_once(self, url: str, max_bytes: int) -> Reply:
        if time.monotonic() + self._pause > self._give_up_at:
            message = f"The feed was not read to its end within {DOWNLOAD_SECONDS:g} seconds."
            raise FetchError(Cause.TIMEOUT, message)
        time.sleep(self._pause)
        self._pause = self._delay
        try:
            return self._fetcher.fetch(url, max_bytes=max_bytes)
        except FetchError as error:
            # Without its cause, whose text a traceback would print.
            raise FetchError(error.cause, hide_passwords(str(error))) from None
