"""Finding the other pages of a list."""

import re
from collections.abc import Iterator
from urllib.parse import urlencode

from lxml.html import FormElement, HtmlElement

from crawling.addresses import normalise
from crawling.patterns import is_arranging, is_paging, page_number, series_of, without
from extraction.flow import parent
from extraction.money import find_amounts
from extraction.page import Link, Page
from extraction.words import hides, labels

Links = list[tuple[Link, str]]  # each with its normalised address

_ARROWS = frozenset({">", "›", "»", "→", ">>"})
_ADDRESS_ATTRIBUTE = re.compile(r"data-.*(?:url|href|next|link)|(?:data-)?hx-get")
_COUNT = re.compile(r"\d+")
_LAST_NUMBER = re.compile(r"/\d{1,3}$")
_LONGEST_CAPTION = 45
_AFTER_PRICES = 200  # characters
_SCRIPTED_ADDRESSES = "//option/@value | //@*[starts-with(name(), 'data-')]"


def other_pages(page: Page, links: Links) -> list[str]:
    """From the list's links, or else from the controls that its scripts would follow."""
    linked = _linked_pages(links, page.url) | {
        url for link, url in links if _is_same_list(url, page.url) and _says_more(link.text)
    }
    found = [url for _, url in links if url in linked] or list(_scripted_pages(page))
    offered = (_target(page, control) for control in ([] if found else _more_controls(page)))
    return list(dict.fromkeys(filter(None, [*found, *offered])))


def loads_more_by_script(page: Page) -> bool:
    """Whether a button offers more products, and only a script knows from where."""
    controls = _more_controls(page)
    return bool(controls) and not any(_target(page, control) for control in controls)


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


def _says_more(caption: str) -> bool:
    """True of "Load more" and "Show 24 more products"."""
    return len(caption) < _LONGEST_CAPTION and "load_more" in labels(_COUNT.sub(" ", caption))


def _is_same_list(url: str, page_url: str) -> bool:
    """Whether the path is the page's own, but for a number at its end."""
    paths = {_LAST_NUMBER.sub("", series_of(each)[0]) for each in (url, page_url)}
    return len(paths) == 1


def _more_controls(page: Page) -> list[HtmlElement]:
    """The "load more" buttons that stand after the prices. Others unfold a filter or a text."""
    flow = page.flow
    return [
        control
        for control in page.root.iter("button", "a")
        if control.get("href", "#").startswith(("#", "javascript:"))
        and flow.length(control) < _LONGEST_CAPTION
        and _says_more(flow.text_of(control))
        and not hides(control)
        and control.get("aria-expanded") is None
        and find_amounts(flow.text[: flow.span(control)[0]][-_AFTER_PRICES:])
    ]


def _target(page: Page, control: HtmlElement) -> str | None:
    """The address that a button's data attributes or its form would load."""
    attributes = (pair for holder in (control, parent(control)) for pair in holder.items())
    written = [value for name, value in attributes if _ADDRESS_ATTRIBUTE.fullmatch(name)]
    form = next(control.iterancestors("form"), None)
    if isinstance(form, FormElement) and form.method == "GET":
        fields = form.form_values()
        if any(is_paging(*field) for field in fields):
            action = (form.get("action") or page.url).partition("?")[0]
            written.append(f"{action}?{urlencode(fields)}")
    urls = (normalise(page.absolute(text) or "") for text in written if "/" in text or "?" in text)
    return next((url for url in urls if url and url != page.url), None)
