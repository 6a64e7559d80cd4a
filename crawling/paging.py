"""Finding the other pages of a list."""

from collections.abc import Iterator
from urllib.parse import urlencode

from crawling.addresses import normalise
from crawling.patterns import is_arranging, is_paging, page_number, series_of, without
from extraction.page import Link, Page

Links = list[tuple[Link, str]]  # each with its normalised address

_ARROWS = frozenset({">", "›", "»", "→", ">>"})
_SCRIPTED_ADDRESSES = "//option/@value | //@*[starts-with(name(), 'data-')]"


def other_pages(page: Page, links: Links) -> list[str]:
    """From the list's links, or else from the controls that its scripts would follow."""
    linked = _linked_pages(links, page.url)
    found = [url for _, url in links if url in linked] or _scripted_pages(page)
    return list(dict.fromkeys(found))


def is_first_page(link: Link, url: str, page_url: str) -> bool:
    """A link to this list's page 1, which we have read under a plainer address."""
    if page_number(url) not in (0, 1) or series_of(url) != series_of(page_url):
        return False
    return link.text == "1" or (page_number(page_url) or 0) > 1  # some lists count from 0


def _linked_pages(links: Links, page_url: str) -> set[str]:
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


def _scripted_pages(page: Page) -> Iterator[str]:
    written = [str(value) for value in page.root.xpath(_SCRIPTED_ADDRESSES) if "?" in value]
    for control in page.root.iter("input", "button"):
        name, value = control.get("name", ""), control.get("value", "")
        if control.get("type") != "hidden" and is_paging(name, value):
            base = without(page.url, [name])
            written.append(f"{base}{'&' if '?' in base else '?'}{urlencode({name: value})}")
    current = page_number(page.url) or 1
    for text in written:
        url = normalise(page.absolute(text) or "")
        if url and series_of(url) == series_of(page.url) and (page_number(url) or 0) > current:
            yield url
