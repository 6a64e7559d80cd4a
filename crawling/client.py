"""One shop's polite client: every request stays inside the shop, obeys robots.txt and is paced."""

import re
import time
from collections.abc import Callable, Mapping
from functools import partial

from crawling.actions import is_action
from crawling.addresses import Scope, origin_of
from crawling.failures import Cause, FetchError
from crawling.fetcher import Fetcher, Form, Reply
from crawling.pacing import Pace
from crawling.robots import MAX_CRAWL_DELAY, Robots, fetch_robots
from extraction.page import MAX_PAGE_BYTES

_PASSWORD_PAGE = re.compile(r"\w+://[^/]+(?:/[a-z]{2}(?:-[a-zA-Z]{2})?)?/password")
_REFUSALS = {
    Cause.OUTSIDE: "{url} is outside the shop.",
    Cause.ACTION: "{url} looks like a cart or account action, which is never requested.",
    Cause.PASSWORD: "The shop is closed by a password: its pages lead to {url}.",
    Cause.ROBOTS: "The shop's robots.txt forbids {url}.",
}


class PoliteClient:
    """For one thread at a time. `sleep` is called before every request, with the time to wait."""

    def __init__(
        self,
        scope: Scope,
        fetcher: Fetcher,
        pace: Pace,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self.scope = scope
        self.pace = pace
        self.known_robots: dict[str, Robots] = {}
        self.requests = 0
        self._fetcher = fetcher
        self._sleep = sleep

    def robots(self, url: str | None = None) -> Robots:
        """The rules of this address's origin, or of the shop's; fetched on first use."""
        origin = origin_of(url) if url else self.scope.origin
        if origin not in self.known_robots:
            try:
                self.known_robots[origin] = fetch_robots(self._fetcher, origin, self._admit_robots)
            except FetchError as error:
                self._note_failure(error)
                raise
            if crawl_delay := self.known_robots[origin].crawl_delay:
                self.pace.note_request(time.time(), crawl_delay)
        return self.known_robots[origin]

    def refusal(self, url: str, whole_site: bool = False) -> Cause | None:
        """Why this normalised address may not be requested, if it may not."""
        if not (self.scope.same_site(url) if whole_site else self.scope.contains(url)):
            return Cause.OUTSIDE
        if is_action(url, self.scope.folder):
            return Cause.PASSWORD if _PASSWORD_PAGE.fullmatch(url) else Cause.ACTION
        return None if self.robots(url).allows(url) else Cause.ROBOTS

    def fetch(
        self,
        url: str,
        *,
        form: Form | None = None,
        headers: Mapping[str, str] | None = None,
        max_bytes: int = MAX_PAGE_BYTES,
        whole_site: bool = False,
    ) -> Reply:
        """As `Fetcher.fetch`. `whole_site` admits addresses above the shop's folder."""
        admit = partial(self._admit, whole_site=whole_site)
        try:
            reply = self._fetcher.fetch(
                url, form=form, headers=headers, max_bytes=max_bytes, before_hop=admit
            )
        except FetchError as error:
            self._note_failure(error)
            raise
        self._note_request(self._fetcher.sent_at)
        if reply.is_overloaded:
            self.pace.note_trouble(time.time(), reply.headers.get("Retry-After"))
        else:
            self.pace.note_success()
        return reply

    def wait_turn(self) -> None:
        """Wait until the shop may be asked again, and count one request."""
        # Connecting, or a busy worker, may have held the last one up. It counts from when it left.
        self._note_request(self._fetcher.sent_at)
        wait = max(self.pace.next_request_at - time.time(), 0.0)
        if wait > max(self.pace.delay, MAX_CRAWL_DELAY):
            message = f"The shop is busy or asked for a pause, which ends in {wait:.0f} seconds."
            raise FetchError(Cause.PAUSED, message)
        self._sleep(wait)
        self._note_request(time.time())
        self.requests += 1

    def _note_request(self, at: float) -> None:
        rules = self.known_robots.get(self.scope.origin)
        self.pace.note_request(at, rules.crawl_delay if rules else 0.0)

    def _admit(self, url: str, whole_site: bool) -> None:
        if cause := self.refusal(url, whole_site):
            raise FetchError(cause, _REFUSALS[cause].format(url=url))
        self.wait_turn()

    def _admit_robots(self, url: str) -> None:
        # The RFC has redirects followed across hosts, but some shops send strangers to a login.
        if is_action(url):
            raise FetchError(Cause.ACTION, _REFUSALS[Cause.ACTION].format(url=url))
        self.wait_turn()

    def _note_failure(self, error: FetchError) -> None:
        if error.may_pass and error.cause != Cause.PAUSED:
            self.pace.note_trouble(time.time(), error.retry_after)
