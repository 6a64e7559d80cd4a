"""Which shop a feed's item belongs to."""

import re
from collections.abc import Collection
from pathlib import PurePath

from comparator.catalogue.cleaning import clean_text
from comparator.core.locks import exclusive
from comparator.shops.models import Shop
from comparator.shops.registering import default_name
from crawling.addresses import Scope, normalise, origin_of
from extraction.feeds import Item
from extraction.feeds.items import BadRow

MAX_NEW_SHOPS = 2000

_FILE_ENDINGS = re.compile(r"(\.(csv|tsv|txt|xml|yml|jsonl?|xlsx|zip))+$", re.IGNORECASE)
_COPY_OR_DATE = re.compile(
    r"^copy of |([ _-]*\(\d+\)|[ _-]+(copy( \d+)?|final|new|v\d+)"
    r"|[ _-]*(20\d\d[._-]?\d\d([._-]?\d\d)?([ T_-]\d[\d.:_-]*)?|\d\d[._-]\d\d[._-]20\d\d))+$",
    re.IGNORECASE,
)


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
                # What it was called until it took a name from its pages.
                self._by_name.setdefault(_spelling(default_name(shop.url)), shop)
                self._by_site.setdefault(site_name(shop.url), []).append((Scope.of(shop.url), shop))
        self._room = MAX_NEW_SHOPS
        is_known = _spelling(fallback) in self._by_name
        self.fallback = fallback if is_known else _COPY_OR_DATE.sub("", fallback) or fallback
        self.has_used_fallback = False
        self.given = self._named(given) if given and isinstance(given, str) else given or None

    @property
    def likeliest(self) -> Shop | None:
        """The shop whose file this is, as far as that is known before the file is read."""
        return self.given or self._by_name.get(_spelling(self.fallback))

    def of(self, item: Item, advertisers: Collection[str] = ()) -> Shop:
        """`advertisers` are all that are taken from the feed, if it is a network's."""
        is_advertiser = item.shop in advertisers
        if self.given and (not item.shop or (is_advertiser and len(advertisers) == 1)):
            return self.given
        url = normalise(item.reading.url or "")
        linked = self._holding(url) if url else None
        if linked and item.shop.casefold() in ("", linked.name.casefold()):
            return linked
        # A network has a name of its own for a shop that is crawled under another.
        if linked and is_advertiser and _spelling(item.shop) not in self._by_name:
            return linked
        self.has_used_fallback |= not (item.shop or url)
        return self._named(item.shop or (site_name(url) if url else self.fallback))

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


def file_stem(file_name: str) -> str:
    return _FILE_ENDINGS.sub("", PurePath(file_name).stem) or file_name


def site_name(url: str) -> str:
    return default_name(origin_of(url))


def _spelling(name: str) -> str:
    return name.rstrip("/").casefold()
