"""Holding a shop: its lease, its polite client, and what the crawler has learned about it."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import timedelta

from django.utils import timezone

from comparator.shops.models import Shop
from comparator.visits.leases import Lease, ShopBusy, lease_shop
from comparator.visits.models import ShopState
from crawling.addresses import Scope, normalise, origin_of
from crawling.aliases import AliasRules
from crawling.appearance import has_mount_point
from crawling.browser import Renderer
from crawling.client import PoliteClient
from crawling.fetcher import Fetcher, Form, Reply
from crawling.folders import FOLDER_ORIGIN, FolderFetcher
from crawling.pacing import Pace
from crawling.robots import Robots
from crawling.yields import Yields
from extraction.page import Page
from extraction.reading import is_block_page

__all__ = ["HeldShop", "ShopBusy", "hold_shop", "is_wall"]

ROBOTS_LIFETIME = timedelta(hours=24)
_RENEW_EVERY_SECONDS = 15.0
_RETRY_SECONDS = 0.2


class HeldShop:
    def __init__(self, lease: Lease, fetcher: Fetcher, cleanup: ExitStack) -> None:
        self.shop = shop = lease.shop
        self.state = state = ShopState.objects.get(pk=shop.pk)
        self.aliases = AliasRules.from_json(state.aliases)
        self.yields = Yields.from_json(state.patterns)
        self.is_folder = isinstance(fetcher, FolderFetcher)
        self.was_abandoned = lease.was_abandoned
        self._lease = lease
        self._renewed_at = time.monotonic()

        scope = Scope.of(FOLDER_ORIGIN if self.is_folder else shop.url or shop.feed_url)
        if state.moved_to and scope.same_site(state.moved_to):
            scope = replace(scope, origin=state.moved_to)
        pace = Pace(0 if self.is_folder else shop.delay, state.next_request_at, state.backoff)
        if lease.was_abandoned:
            pace.next_request_at = max(pace.next_request_at, time.time() + pace.delay)
        self.client = PoliteClient(scope, fetcher, pace, self._sleep)
        if state.robots_read_at and timezone.now() - state.robots_read_at < ROBOTS_LIFETIME:
            robots = Robots(state.robots_origin, state.robots_text)
            self.client.known_robots[robots.origin] = robots
        self._saved_robots = self.client.known_robots.get(scope.origin)
        self._renderer = None
        if shop.render_javascript and not self.is_folder:
            self._renderer = cleanup.enter_context(Renderer(self.client))

    @property
    def start_url(self) -> str:
        return self.client.scope.adopt(normalise(self.shop.url) or self.shop.url)

    def fetch(
        self,
        url: str,
        form: Form | None = None,
        headers: dict[str, str] | None = None,
        whole_site: bool = False,
    ) -> Reply:
        """A page as a shopper would get it: rendered, if the shop is set to be."""
        url = self.client.scope.adopt(url)
        reply = self.client.fetch(url, form=form, headers=headers, whole_site=whole_site)
        # Running a challenge's scripts could pass it, and we do not evade blocks.
        if self._renderer and reply.ok and reply.is_html and not is_wall(reply.page()):
            return self._renderer.render(reply)
        return reply

    def follow_move(self, start_url: str) -> None:
        """The start page ended up here, perhaps on `https` or `www`."""
        if origin_of(start_url) != self.client.scope.origin:
            self.client.scope = replace(self.client.scope, origin=origin_of(start_url))
            self.save(moved_to=origin_of(start_url))

    def save(self, **fields: object) -> None:
        """Store the pace and what was learned, with these other fields, and renew the lease."""
        pace = self.client.pace
        learned = {"aliases": self.aliases.to_json(), "patterns": self.yields.to_json()}
        fields |= {name: now for name, now in learned.items() if now != getattr(self.state, name)}
        robots = self.client.known_robots.get(self.client.scope.origin)
        if robots and robots is not self._saved_robots:
            self._saved_robots = robots
            fields |= {"robots_origin": robots.origin, "robots_text": robots.text}
            fields["robots_read_at"] = timezone.now()
        self._lease.renew(next_request_at=pace.next_request_at, backoff=pace.backoff, **fields)
        self._renewed_at = time.monotonic()
        for name, value in fields.items():
            setattr(self.state, name, value)

    def extend(self, duration: timedelta) -> None:
        """Keep the lease through a long job that makes no requests."""
        self._lease.renew(lease_until=timezone.now() + duration)

    def _sleep(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        while True:
            if time.monotonic() - self._renewed_at >= _RENEW_EVERY_SECONDS:
                self.save()
            if (left := until - time.monotonic()) <= 0:
                return
            time.sleep(min(left, _RENEW_EVERY_SECONDS))


def is_wall(page: Page) -> bool:
    """A block page, as opposed to an application that merely asks for JavaScript."""
    return is_block_page(page) and not has_mount_point(page)


@contextmanager
def hold_shop(shop: Shop, wait: float = 0, fetcher: Fetcher | None = None) -> Iterator[HeldShop]:
    """Raises ShopBusy after `wait` seconds. It waits and fetches, so keep it out of atomic()."""
    give_up_at = time.monotonic() + wait
    with ExitStack() as cleanup:
        while True:
            try:
                lease = cleanup.enter_context(lease_shop(shop))
                break
            except ShopBusy:
                if time.monotonic() >= give_up_at:
                    raise
                time.sleep(_RETRY_SECONDS)
        allowed = (shop.url or shop.feed_url) if shop.allow_private else None
        held = HeldShop(lease, cleanup.enter_context(fetcher or Fetcher(allowed)), cleanup)
        try:
            yield held
        finally:
            held.save()
