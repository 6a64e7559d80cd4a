"""Which shop a feed's item belongs to, and which of that shop's offers it is."""

from urllib.parse import urljoin

from comparator.catalogue.cleaning import TEXT_LIMITS, clean_text
from comparator.core.locks import exclusive
from comparator.shops.models import Shop
from comparator.shops.registering import default_name
from crawling.addresses import Scope, address_key, normalise, origin_of
from extraction.feeds import Item
from extraction.feeds.items import BadRow

MAX_NEW_SHOPS = 2000


class Sellers:
    """An item's own shop comes first, then the `given` one, then its link's, then `fallback`.

    A shop that is not known yet is given unsaved and without an address, so it is never crawled.
    """

    def __init__(self, given: Shop | str | None, fallback: str) -> None:
        shops = list(Shop.objects.order_by("-pk"))
        self._by_name = {_spelling(shop.name): shop for shop in shops}
        self._by_site: dict[str, list[tuple[Scope, Shop]]] = {}
        for shop in shops:
            if shop.url:
                self._by_name[_spelling(shop.url)] = shop
                self._by_site.setdefault(site_name(shop.url), []).append((Scope.of(shop.url), shop))
        self._room = MAX_NEW_SHOPS
        self._fallback = fallback
        self.given = self._named(given) if given and isinstance(given, str) else given or None

    def of(self, item: Item) -> Shop:
        if self.given and not item.shop:
            return self.given
        url = normalise(item.reading.url or "")
        linked = self._holding(url) if url else None
        if linked and item.shop.casefold() in ("", linked.name.casefold()):
            return linked
        return self._named(item.shop or (site_name(url) if url else self._fallback))

    def save(self, new: Shop) -> Shop:
        """The new shop, or its namesake if another import has made that meanwhile."""
        with exclusive("new-shop"):
            shop = Shop.objects.filter(name__iexact=new.name).order_by("pk").first() or new
            if shop is new:
                shop.save()
        self._by_name[_spelling(new.name)] = shop
        if self.given is new:
            self.given = shop
        return shop

    def _holding(self, url: str) -> Shop | None:
        shops = [
            shop for scope, shop in self._by_site.get(site_name(url), ()) if scope.contains(url)
        ]
        return max(shops, key=lambda shop: len(shop.url), default=None)

    def _named(self, typed: str) -> Shop:
        name = clean_text(typed, 200)
        spelling = _spelling(name)
        if spelling not in self._by_name:
            if not self._room:
                raise BadRow(f"One file may bring at most {MAX_NEW_SHOPS:,} new shops.")
            self._room -= 1
            self._by_name[spelling] = Shop(name=name)
        return self._by_name[spelling]


def site_name(url: str) -> str:
    return default_name(origin_of(url))


def _spelling(name: str) -> str:
    return name.rstrip("/").casefold()


def _article(name: str | None, gtin: str | None, sku: str | None) -> int:
    return hash((clean_text(name, TEXT_LIMITS["name"]), gtin or "", sku or ""))


class OfferKeys:
    """One shop's keys. An item takes its page's key, so that the two are one offer.

    Variants that share a link do not, since the page's price may be any one's of them.
    """

    def __init__(self, shop: Shop) -> None:
        self.taken: set[str] = set()
        self._shop = shop
        self._scope = Scope.of(shop.url) if shop.url else None
        stored = shop.offers.values_list("key", "name", "gtin", "sku").iterator()
        self._stored = {key: _article(name, gtin, sku) for key, name, gtin, sku in stored}
        self._places: dict[str, str] = {}

    def take(self, item: Item, shares_link: bool) -> str:
        """Also makes the item's address absolute."""
        reading = item.reading
        reading.url = self._absolute(reading.url)
        variant = (
            reading.url,
            reading.sku,
            reading.name,
            reading.colour,
            reading.specs.get("Size"),
        )
        own = item.id or "|".join(filter(None, variant))
        if own in self._places:
            raise BadRow(f"It repeats {self._places[own]}.")
        self._places[own] = item.place
        page = self._page_key(item)
        article = _article(reading.name, reading.gtin, reading.sku)
        if page and shares_link and self._stored.get(page) != article:
            page = None
        key = page if page and page not in self.taken and own not in self._stored else own
        self.taken.add(key)
        return key

    def _page_key(self, item: Item) -> str | None:
        url = normalise(item.reading.url or "")
        if url and self._scope and self._scope.same_site(url):
            return address_key(url)
        return None if item.id else url

    def _absolute(self, url: str | None) -> str | None:
        if url and url.startswith(("/", "?")):
            return urljoin(self._shop.url, url) if self._scope and url[:2] != "//" else None
        return url
