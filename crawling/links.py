"""What each link on a page is likely to lead to, which decides its place in the frontier."""

from enum import IntEnum
from typing import NamedTuple

from crawling.actions import asked_currency
from crawling.addresses import normalise
from crawling.paging import is_first_page, other_pages
from crawling.patterns import pattern_of, route_of, series_of, variation_of
from crawling.reviews import is_about_reviews
from extraction.money import read_currency
from extraction.page import Link, Page

_REVIEWS_VARIATION = "?reviews"


class Role(IntEnum):
    """Lower numbers are fetched first, and breadth-first within one role. They are stored."""

    START = 0
    PRODUCT = 10  # a listing shows it, or it is due
    REVIEWS = 20
    LISTING = 30  # follows a page that gave something new, or is known to show offers
    NEXT_PAGE = 40
    LINK = 50
    FOOTER = 60
    SITEMAP = 70
    VARIATION = 80  # the same goods: sorted, filtered or reviewed
    KNOWN = 90  # it had an offer before, and no link has led to it yet

    @property
    def is_guess(self) -> bool:
        """Whether the page may be left out once its pattern has proved fruitless."""
        return self in (Role.REVIEWS, Role.NEXT_PAGE, Role.LINK, Role.FOOTER, Role.VARIATION)

    @property
    def may_be_alias(self) -> bool:
        return self in (Role.PRODUCT, Role.LINK, Role.FOOTER, Role.VARIATION)


class Lead(NamedTuple):
    """An address worth queueing."""

    url: str
    role: Role
    depth: int
    variation: str | None = None

    @property
    def pattern(self) -> str:
        return self.variation or pattern_of(self.url)


def find_leads(page: Page, depth: int, *, may_paginate: bool, was_fruitful: bool) -> list[Lead]:
    """A page's links. Pagination uses no depth, and is trusted after a fruitful page."""
    in_footer = {link for footer in page.root.iter("footer") for link in footer.iter("a")}
    links = [(link, url) for link in page.links if (url := normalise(link.url)) and url != page.url]
    links = [(link, url) for link, url in links if not _switches_currency(link, url, page.url)]
    first_pages = {url for link, url in links if is_first_page(link, url, page.url)}
    following = other_pages(page, links) if may_paginate else []
    paging_role = Role.LISTING if was_fruitful else Role.NEXT_PAGE
    leads = {url: Lead(url, paging_role, depth) for url in following if url not in first_pages}
    for link, url in links:
        if url in leads or url in first_pages:
            continue
        if variation := _variation(url, page.url):
            leads[url] = Lead(url, Role.VARIATION, depth + 1, variation)
        else:
            leads[url] = Lead(
                url, Role.FOOTER if link.element in in_footer else Role.LINK, depth + 1
            )
    return list(leads.values())


def _switches_currency(link: Link, url: str, page_url: str) -> bool:
    """Whether a link leads to no other page, but to the same goods in another currency."""
    if asked_currency(url) in (None, asked_currency(page_url)):
        return False
    return (
        route_of(url) == "/"
        or _without_currency(url) == _without_currency(page_url)
        or bool(read_currency(link.text))
    )


def _without_currency(url: str) -> tuple[str, set[tuple[str, str]]]:
    path, parameters = series_of(url)
    return path, {pair for pair in parameters if pair[1] != asked_currency(url)}


def _variation(url: str, page_url: str) -> str | None:
    # A review's own page often repeats the product's name, price and button.
    if is_about_reviews(url) and not is_about_reviews(page_url):
        return _REVIEWS_VARIATION
    return variation_of(url, page_url)
