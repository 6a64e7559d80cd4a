"""A focused crawl from a directory page: the likeliest links first, and one look at each site."""

import heapq
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count

from crawling.addresses import Scope, is_file, normalise, origin_of
from crawling.failures import FetchError
from crawling.fetcher import Reply
from extraction.forms.clues import TOPICS, mentions
from extraction.forms.controls import find_forms
from extraction.forms.judging import judge, sells_goods
from extraction.page import Link, Page, PageRefused
from extraction.words import labels

MAX_DIRECTORY_DEPTH = 2
MAX_LINKS_PER_PAGE = 1000

_CONTEXT_LENGTH = 200


@dataclass(frozen=True, slots=True)
class Look:
    """One page that was asked for. `evidence` says why it is a shop's, if it is."""

    url: str
    title: str = ""
    evidence: str = ""
    failure: str = ""


def discover(start_url: str, fetch: Callable[[str], Reply], max_pages: int) -> Iterator[Look]:
    """The directory page comes first. Only the directory's own site is crawled further."""
    frontier = _Frontier(start_url)
    for _ in range(max_pages):
        if (lead := frontier.pop()) is None:
            return
        url, depth = lead
        try:
            page = _read(fetch(url))
        except (FetchError, PageRefused) as error:
            yield Look(url, failure=str(error))
            continue
        if depth == 0:
            frontier.directory = Scope(origin_of(page.url))  # it may have moved
        if frontier.directory.same_site(page.url):
            frontier.add_links(page, depth)
            yield Look(page.url, page.title)
        else:
            yield Look(page.url, page.title, shop_evidence(page))


def shop_evidence(page: Page) -> str:
    """Why the page looks like a shop's; empty if it does not. Prices alone may be a blog's."""
    shows_prices = sells_goods(page)
    verdicts = (judge(form, on_selling_page=shows_prices) for form in find_forms(page))
    captions = (page.flow.text_of(element, 60) for element in page.root.iter("a", "button"))
    signs = {
        "a search for goods": any(v.searchable and v.shopping for v in verdicts),
        "prices": shows_prices,
        "buy buttons": any("buy" in labels(caption) for caption in captions),
    }
    found = [sign for sign, is_there in signs.items() if is_there]
    return ", ".join(found) if len(found) > 1 or signs["a search for goods"] else ""


def _read(reply: Reply) -> Page:
    if not reply.ok:
        raise PageRefused(f"{reply.url} answered {reply.status_text}.")
    if not reply.is_html:
        raise PageRefused(f"{reply.url} is not a web page.")
    return reply.page()


class _Frontier:
    def __init__(self, start_url: str) -> None:
        self.directory = Scope.of(start_url)
        self._order = count()
        self._heap = [(0, next(self._order), start_url, 0)]
        self._seen = {normalise(start_url)}

    def pop(self) -> tuple[str, int] | None:
        return heapq.heappop(self._heap)[2:] if self._heap else None

    def add_links(self, page: Page, depth: int) -> None:
        for link in page.links[:MAX_LINKS_PER_PAGE]:
            url = normalise(link.url)
            if url is None or is_file(url):
                continue
            is_outside = not self.directory.same_site(url)
            identity = origin_of(url).partition("//")[2].removeprefix("www.") if is_outside else url
            next_depth = max(depth, 1) if "next" in link.rel else depth + 1
            if identity not in self._seen and (is_outside or next_depth <= MAX_DIRECTORY_DEPTH):
                self._seen.add(identity)
                promise = _promise(link, page) + is_outside
                heapq.heappush(self._heap, (-promise, next(self._order), url, next_depth))


def _promise(link: Link, page: Page) -> int:
    """How much the link's address, its text and the text around it speak of shopping."""
    parent = link.element.getparent()
    is_own_entry = parent is not None and page.flow.length(parent) <= _CONTEXT_LENGTH
    around = page.flow.text_of(parent) if parent is not None and is_own_entry else ""
    text = f"{link.url} {link.text} {around}"
    topics = {topic for topic, clue in TOPICS.items() if mentions(clue, text)}
    is_furniture = next(link.element.iterancestors("footer", "header"), None) is not None
    return len(topics - {"editorial"}) - ("editorial" in topics) - 2 * is_furniture
