"""What a listing tells: which products exist, their category, and whether their prices stand.

A listing never changes a price. It confirms the one we have, or has the product's page opened.
"""

from collections import defaultdict
from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

from django.db.models import F

from comparator.catalogue.cleaning import PATH_SEPARATOR, clean_amount, clean_path, clean_text
from comparator.catalogue.models import Offer
from comparator.catalogue.recording import Origin, record_readings, set_category_path
from comparator.core.batches import batched
from comparator.visits.frontier import Frontier
from comparator.visits.holding import HeldShop
from comparator.visits.identity import known_owner
from comparator.visits.models import Address, Visit
from comparator.visits.models.addresses import key_of
from comparator.visits.templates import Seen
from crawling.addresses import normalise
from crawling.categories import Path, listing_category, product_category, with_menu_parents
from crawling.links import Lead, Role
from extraction.values import PageKind, Reading

_LISTED_FIELDS = [
    "listed_on_id", "listed_category", "listed_name", "listed_price", "etag", "last_modified",
]  # fmt: skip
_listed_state = attrgetter(*_LISTED_FIELDS)


class Harvest(NamedTuple):
    has_new_links: bool = False  # to products, which may yet turn out to be aliases
    is_best_for_some: bool = False  # no other listing gives those products a deeper category


class Listings:
    def __init__(self, held: HeldShop, visit: Visit, frontier: Frontier) -> None:
        self._held = held
        self._visit = visit
        self._frontier = frontier

    def store(self, listing: Address, seen: Seen) -> Harvest:
        records = self._by_address(seen.records)
        if not records:
            return Harvest()
        is_crawl = self._visit.kind == Visit.Kind.CRAWL
        stored = self._rows(records)
        unsettled = {
            url for url in records
            if is_crawl or url not in stored or not _confirms(records[url], stored[url].offer)
        }  # fmt: skip
        wanted = (stored[url].url if url in stored else url for url in records if url in unsettled)
        leads = [Lead(url, Role.PRODUCT, listing.depth + 1) for url in wanted]
        new_products = self._frontier.add(leads, listing.pattern)
        trail = with_menu_parents(seen.page, seen.records[0].category)
        category = clean_path(listing_category(seen.page.url, trail))
        stored |= self._rows(records.keys() - stored.keys())
        shown = {row: records[url] for url, row in stored.items()}
        is_best = self._note_shown(listing, shown, category)
        if not is_crawl:
            settled = ((stored[url].offer, records[url]) for url in records.keys() - unsettled)
            readings = {offer.key: _confirmation(record) for offer, record in settled if offer}
            record_readings(self._held.shop, readings, Origin.LISTING)
        return Harvest(new_products > 0, is_best)

    def confirm_unchanged(self, listing: Address) -> None:
        """The listing answered 304, so the prices that it confirmed before still stand."""
        offers = Offer.objects.current().filter(
            page__listed_on=listing, page__listed_price=F("price"), is_held=False, lacks_price=False
        )
        readings = {offer.key: Reading(price=offer.price) for offer in offers}
        record_readings(self._held.shop, readings, Origin.LISTING)

    def _by_address(self, records: list[Reading]) -> dict[str, Reading]:
        scope, found = self._held.client.scope, {}
        for record in records:
            if (url := normalise(record.url or "")) and scope.contains(url):
                found[self._held.aliases.plain(scope.adopt(url))] = record
        return found

    def _rows(self, addresses: Iterable[str]) -> dict[str, Address]:
        """The stored address for each record: its product's own, where it links to an alias."""
        stored: dict[str, Address] = {}
        for urls in batched(addresses, 500):
            by_key = {key_of(url): url for url in urls}
            found = Address.with_keys(self._held.shop, by_key).values()
            _load_offers([row for row in found if row.offer_id])
            stored |= {by_key[row.key]: known_owner(self._held, row) or row for row in found}
        return stored

    def _note_shown(self, listing: Address, shown: dict[Address, Reading], category: Path) -> bool:
        _unlist_others(listing, shown)
        moved: dict[tuple[Path, bool], list[str]] = defaultdict(list)
        changed, is_best = [], False
        for row, record in shown.items():
            before = _listed_state(row)
            if row.offer and not _confirms(record, row.offer):
                row.etag = row.last_modified = ""  # whatever the server's validators say
            if row.listed_on_id in (None, listing.pk) or len(category) > len(row.listed_category):
                is_best |= row.kind == PageKind.PRODUCT
                if row.offer and list(category) != row.listed_category:
                    was_listed = row.offer.category_path == PATH_SEPARATOR.join(row.listed_category)
                    path = product_category((), category, row.offer.brand)
                    moved[path, was_listed].append(row.offer.key)
                row.listed_on, row.listed_category = listing, list(category)
            row.listed_name = clean_text(record.name, 500)
            row.listed_price = clean_amount(record.price)
            if before != _listed_state(row):
                changed.append(row)
        Address.objects.bulk_update(changed, _LISTED_FIELDS)
        for (path, overwrite), keys in moved.items():
            set_category_path(self._held.shop, keys, path, overwrite)
        return is_best


def _unlist_others(listing: Address, shown: Iterable[Address]) -> None:
    listing.listed.exclude(pk__in=[listing.pk, *(row.pk for row in shown)]).update(listed_on=None)


def _load_offers(pages: list[Address]) -> None:
    by_offer = {row.offer_id: row for row in pages}
    for offer in Offer.objects.filter(pk__in=by_offer):
        by_offer[offer.pk].offer = offer


def _confirms(record: Reading, offer: Offer | None) -> bool:
    if offer is None or offer.retired_at or offer.is_held or offer.lacks_price:
        return False
    return (
        record.price == offer.price
        and record.currency in (None, offer.currency)
        and record.old_price in (None, offer.old_price)
        and (not record.availability or offer.availability in ("", record.availability))
    )


def _confirmation(record: Reading) -> Reading:
    return Reading(price=record.price, availability=record.availability, sources=record.sources)
