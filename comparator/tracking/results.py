"""Reading a shop's answer to a query, and storing each hit as an offer."""

from collections.abc import Iterator
from urllib.parse import urlsplit

from django.db.models import Q

from comparator.catalogue.models import Offer
from comparator.catalogue.recording import Origin, record_readings
from comparator.matching import Record, is_product
from comparator.shops.models import ShopPage
from comparator.visits.holding import HeldShop
from comparator.visits.lookup import Lookup, Seen
from crawling.addresses import address_key, normalise
from crawling.failures import FetchError
from crawling.patterns import page_number, series_of
from extraction.forms.clues import SEARCH, mentions
from extraction.forms.filling import Fields
from extraction.page import Page
from extraction.titles.words import compact, fold, words
from extraction.values import Reading

MAX_RESULT_PAGES = 3
MAX_OPENED_HITS = 50


class Results:
    def __init__(self, held: HeldShop) -> None:
        self._shop = held.shop
        self._held = held
        self._lookup = Lookup(held)

    def collect(self, query: str, url: str, posted: Fields | None) -> list[Offer]:
        """Send the search. Raises FetchError or PageProblem."""
        seen = self._read(url, posted)
        if seen is None:
            return []
        if _is_single_hit(seen, url):
            return list(filter(None, [self._lookup.store(seen)]))
        hits: dict[str, Reading] = {}
        for page in self._result_pages(seen, query):
            hits |= self._hits(page, query)
        return self._store(hits, query)

    def _read(self, url: str, posted: Fields | None = None) -> Seen | None:
        """None for "not found", which is also how some shops say that nothing matches."""
        reply = self._held.fetch(url, form=posted, whole_site=True)
        return None if reply.status in (404, 410) else self._lookup.read(reply)

    def _result_pages(self, seen: Seen, query: str) -> Iterator[Seen]:
        yield seen
        for _ in range(MAX_RESULT_PAGES - 1):
            url = _next_page(seen.page)
            is_relevant = any(_has_words(hit.name, query) for _, hit in self._hits(seen, query))
            if not url or not is_relevant or self._held.client.refusal(url, whole_site=True):
                return
            if (following := self._read(url)) is None:
                return
            yield (seen := following)

    def _hits(self, seen: Seen, query: str) -> Iterator[tuple[str, Reading]]:
        # The list may be missed: one hit repeats nothing. A link that names the query is a hit.
        named = [
            Reading(url=link.url, name=link.text)
            for link in seen.page.links
            if _has_words(link.text, query) and compact(fold(link.text))
        ]
        for hit in [*named, *seen.records]:
            url = normalise(hit.url or "")
            if url and not _same_results(url, seen.page.url) and not self._held.client.refusal(url):
                yield self._held.client.scope.adopt(url), hit

    def _store(self, hits: dict[str, Reading], query: str) -> list[Offer]:
        """A hit's page is opened if it may be the product, or if the list says too little."""
        likely = [url for url, hit in hits.items() if _may_be(query, hit)]
        # A parameter may be the search's own, and the page then tells the plain address.
        unclear = [url for url, hit in hits.items() if urlsplit(url).query or not hit.price]
        opened = list(dict.fromkeys(likely + unclear))[:MAX_OPENED_HITS]
        listed = {url: hit for url, hit in hits.items() if url not in opened + unclear}
        return [*self._store_listed(listed), *filter(None, map(self._open, opened))]

    def _store_listed(self, hits: dict[str, Reading]) -> Iterator[Offer]:
        """Only new offers, each with its address, so that the next visit opens its page."""
        for url, hit in hits.items():
            page, key = ShopPage.objects.at(self._shop, [url])[url], address_key(url)
            own_page = page.alias.target if hasattr(page, "alias") else page
            offer = self._shop.offers.filter(Q(page=own_page) | Q(key=key)).order_by("pk").first()
            if offer is None:
                offer = record_readings(self._shop, {key: hit}, Origin.LISTING).offers.get(key)
                self._shop.offers.filter(key=key).update(page=page)
            if offer:
                yield offer

    def _open(self, url: str) -> Offer | None:
        try:
            seen = self._read(self._held.aliases.plain(url))
        except FetchError as error:
            if error.may_pass:
                raise
            return None
        return self._lookup.store(seen) if seen else None


def _is_single_hit(seen: Seen, asked: str) -> bool:
    """A list of one can look like a product's page, so only a redirect away from search counts."""
    landed = seen.page.url
    left_search = not _same_results(landed, asked) and not mentions(SEARCH, urlsplit(landed).path)
    return seen.is_product and left_search


def _same_results(url: str, results_url: str) -> bool:
    return series_of(url) == series_of(normalise(results_url) or results_url)


def _next_page(page: Page) -> str | None:
    following = (page_number(page.url) or 1) + 1
    for link in page.links:
        url = normalise(link.url)
        if url and (
            "next" in link.rel or (_same_results(url, page.url) and page_number(url) == following)
        ):
            return url
    return None


def _has_words(name: str | None, query: str) -> bool:
    squeezed = compact(fold(name or ""))
    return all(compact(word) in squeezed for word in words(fold(query)))


def _may_be(query: str, hit: Reading) -> bool:
    """A list shows no GTIN, and may cut a name short."""
    name = hit.name or ""
    is_hidden = query.isdecimal() or name.endswith(("…", "..."))
    return is_hidden or is_product(query, Record(id="", shop="", name=name))
