"""Where a shop's sitemaps are, and what they lead to."""

from collections.abc import Iterator

from crawling.addresses import normalise
from crawling.links import Lead, Role
from crawling.robots import Robots
from crawling.sitemaps import read_sitemap

SITEMAP = "sitemap"
MAX_SITEMAP_NESTING = 3

_ENTRY_DEPTH = 2


def first_sitemaps(robots: Robots, origin: str) -> list[Lead]:
    named = robots.sitemaps or [f"{origin}/sitemap.xml"]
    return [Lead(url, Role.SITEMAP, 1) for url in filter(None, map(normalise, named))]


def leads_in_sitemap(body: bytes, pattern: str, depth: int) -> Iterator[Lead]:
    """Nested sitemaps use no depth, so their nesting is counted in their leads' `pattern`."""
    nesting = pattern.count(">") + 1
    for entry in read_sitemap(body):
        url = normalise(entry.url)
        if url and not entry.is_sitemap:
            yield Lead(url, Role.LINK, _ENTRY_DEPTH)
        elif url and nesting < MAX_SITEMAP_NESTING:
            yield Lead(url, Role.SITEMAP, depth, SITEMAP + ">" * nesting)
