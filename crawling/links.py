"""What each link on a page is likely to lead to, which decides its place in the frontier."""

from dataclasses import dataclass
from enum import IntEnum

from crawling.addresses import normalise
from crawling.patterns import page_number, pattern_of, series_of, variation_of
from extraction.page import Link, Page

_ARROWS = frozenset({">", "›", "»", "→", ">>"})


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
    VARIATION = 80  # the same list, sorted or filtered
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
    is_numbered = may_paginate and any(link.text in ("1", "2") for link in page.links)
    paging_role = Role.LISTING if was_fruitful else Role.NEXT_PAGE
    leads: dict[str, Lead] = {}
    for link in page.links:
        url = normalise(link.url)
        if url is None or url == page.url or _is_first_page(url, page.url):
            continue
        if may_paginate and _turns_page(link, url, page, is_numbered):
            leads[url] = Lead(url, paging_role, depth)
        elif url in leads:
            continue
        elif variation := variation_of(url, page.url):
            leads[url] = Lead(url, Role.VARIATION, depth + 1, variation)
        else:
            leads[url] = Lead(
                url, Role.FOOTER if link.element in in_footer else Role.LINK, depth + 1
            )
    return list(leads.values())


def _is_first_page(url: str, page_url: str) -> bool:
    """A link back to page 1 from a later page: we came from there, under a plainer address."""
    return (
        (page_number(page_url) or 0) > 1
        and series_of(url) == series_of(page_url)
        and page_number(url) in (0, 1)
    )


def _turns_page(link: Link, url: str, page: Page, is_numbered: bool) -> bool:
    if "next" in link.rel:
        return True
    if series_of(url) == series_of(page.url):
        return page_number(url) is not None
    # Pagination in a spelling that we do not know still looks like pagination.
    looks_like_paging = link.text in _ARROWS or (is_numbered and link.text.isdecimal())
    return looks_like_paging and series_of(url)[0].startswith(
        series_of(page.url)[0].rstrip("0123456789")
    )
