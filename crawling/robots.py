"""robots.txt, as RFC 9309 defines it."""

from collections.abc import Callable
from urllib.parse import urljoin

from protego import Protego

from crawling.failures import Cause, FetchError
from crawling.fetcher import ROBOTS_TOKEN, Fetcher

MAX_ROBOTS_BYTES = 512_000
MAX_CRAWL_DELAY = 60.0


class Robots:
    """The rules of one origin. No text allows everything."""

    def __init__(self, origin: str, text: str = "") -> None:
        self.origin = origin
        self.text = text
        self._rules = Protego.parse(text)

    def allows(self, url: str) -> bool:
        return bool(self._rules.can_fetch(url, ROBOTS_TOKEN))

    @property
    def crawl_delay(self) -> float:
        return min(self._rules.crawl_delay(ROBOTS_TOKEN) or 0.0, MAX_CRAWL_DELAY)

    @property
    def sitemaps(self) -> list[str]:
        return [
            urljoin(self.origin, address) if address.startswith("/") else address
            for address in self._rules.sitemaps
        ]


def fetch_robots(fetcher: Fetcher, origin: str, before_hop: Callable[[str], None]) -> Robots:
    """Raises FetchError if the file is unreachable, since nothing may be fetched then."""
    url = f"{origin}/robots.txt"
    try:
        reply = fetcher.fetch(url, max_bytes=MAX_ROBOTS_BYTES, truncate=True, before_hop=before_hop)
    except FetchError as error:
        if error.cause in (Cause.REDIRECTS, Cause.ACTION):
            return Robots(origin)
        raise
    if reply.is_overloaded:
        message = f"{url} answered {reply.status_text}, so nothing may be fetched for now."
        raise FetchError(Cause.SERVER_ERROR, message, reply.headers.get("Retry-After"))
    text = reply.body.decode("utf-8-sig", errors="replace") if reply.ok else ""
    return Robots(origin, text.replace("\0", ""))
