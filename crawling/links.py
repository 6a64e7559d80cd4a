"""What each link on a page is likely to lead to, which decides its place in the frontier."""

from dataclasses import dataclass
from enum import IntEnum

from crawling.addresses import normalise
from crawling.patterns import is_arranging, page_number, pattern_of, series_of, variation_of
from crawling.reviews import is_about_reviews
from extraction.page import Link, Page

_ARROWS = frozenset({">", "›", "»", "→", ">>"})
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


@dataclass(frozen=True, slots=True)
class Lead:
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
    first_pages = {url for link, url in links if _is_first_page(link, url, page.url)}
    following = _following_pages(links, page.url) if may_paginate else set()
    paging_role = Role.LISTING if was_fruitful else Role.NEXT_PAGE
    leads: dict[str, Lead] = {}
    for link, url in links:
        if url in leads or url in first_pages:
            continue
        if url in following:
            leads[url] = Lead(url, paging_role, depth)
        elif variation := _variation(url, page.url):
            leads[url] = Lead(url, Role.VARIATION, depth + 1, variation)
        else:
            leads[url] = Lead(
                url, Role.FOOTER if link.element in in_footer else Role.LINK, depth + 1
            )
    return list(leads.values())


def _variation(url: str, page_url: str) -> str | None:
    # A review's own page often repeats the product's name, price and button.
    if is_about_reviews(url) and not is_about_reviews(page_url):
        return _REVIEWS_VARIATION
    return variation_of(url, page_url)


def _is_first_page(link: Link, url: str, page_url: str) -> bool:
    """A link to this list's page 1, which we have read under a plainer address."""
    if page_number(url) not in (0, 1) or series_of(url) != series_of(page_url):
        return False
    return link.text == "1" or (page_number(page_url) or 0) > 1  # some lists count from 0


def _following_pages(links: list[tuple[Link, str]], page_url: str) -> set[str]:
    """The addresses of this list's other pages."""
    series = series_of(page_url)
    sure = {
        url
        for link, url in links
        if "next" in link.rel or (page_number(url) is not None and series_of(url) == series)
    }
    # Pagination in a spelling that we do not know still looks like pagination.
    is_numbered = any(link.text in ("1", "2") for link, _ in links)
    alike = {
        url
        for link, url in links
        if (link.text in _ARROWS or (is_numbered and link.text.isdecimal()))
        and series_of(url)[0].startswith(series[0].rstrip("0123456789"))
    }
    # Sizes, stars and "Show 12, 24, 48" are numbers too, so a known spelling rules them out.
    spelled = {url for url in alike if page_number(url) is not None}
    return sure | spelled or {url for url in alike if _adds_only_numbers(url, page_url)}


def _adds_only_numbers(url: str, page_url: str) -> bool:
    added = series_of(url)[1] - series_of(page_url)[1]
    return all(value.isdecimal() and not is_arranging(name) for name, value in added)
