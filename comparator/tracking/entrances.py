"""Finding the way into a shop's search, from its start page."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from crawling.addresses import normalise
from crawling.client import PoliteClient
from crawling.failures import Cause, FetchError
from extraction.forms import clues, entries
from extraction.forms.filling import Search
from extraction.page import Page, PageRefused, parse_page

MAX_SCRIPTS = 4
MAX_CANDIDATES = 8


def find_search(client: PoliteClient, home: Page) -> Search | None:
    """Raises FetchError if robots.txt forbids the shop's search: we look for no way around it."""
    for search in islice(_candidates(client, home), MAX_CANDIDATES):
        url = normalise(search.request("a")[0])
        refusal = client.refusal(url, whole_site=True) if url else Cause.BAD_ADDRESS
        if refusal is None:
            return search
        if refusal == Cause.ROBOTS:
            raise FetchError(
                refusal, "The shop's robots.txt forbids its search, so it is not used."
            )
    return None


def _candidates(client: PoliteClient, home: Page) -> Iterator[Search]:
    """Those that cost no request come first."""
    yield from entries.form_searches(home)
    yield from entries.declared_searches(home)
    has_scripted_box = bool(entries.scripted_boxes(home))
    if has_scripted_box:
        yield from entries.script_searches(home, home.scripts)
    if address := entries.opensearch_address(home):
        yield from entries.opensearch_searches(_body(client, address), address)
    for address in _own_scripts(client, home) if has_scripted_box else ():
        yield from entries.script_searches(home, _body(client, address).decode(errors="replace"))
    if address := _search_page(client, home):
        with suppress(PageRefused):
            yield from entries.form_searches(parse_page(_body(client, address), address))


def _own_scripts(client: PoliteClient, home: Page) -> list[str]:
    """Those named for searching first, and minified libraries last."""
    addresses = filter(None, map(home.absolute, home.root.xpath("//script/@src")))
    own = [address for address in addresses if client.scope.same_site(address)]
    own.sort(key=lambda address: (not clues.mentions(clues.SEARCH, address), ".min." in address))
    return own[:MAX_SCRIPTS]


def _search_page(client: PoliteClient, home: Page) -> str | None:
    """Some shops show only a magnifying glass, which leads to the form."""
    own = (link for link in home.links if client.scope.same_site(link.url) and "#" not in link.url)
    return next(
        (link.url for link in own if clues.mentions(clues.SEARCH, link.text or link.url)), None
    )


def _body(client: PoliteClient, url: str) -> bytes:
    try:
        reply = client.fetch(url, whole_site=True)
    except FetchError as error:
        if error.may_pass:
            raise
        return b""
    return reply.body if reply.ok else b""
