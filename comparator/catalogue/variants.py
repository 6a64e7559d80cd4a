"""Storing pages and feed items so that each variant keeps one offer, whichever was read."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from comparator.catalogue import packs
from comparator.catalogue.cleaning import clean_key
from comparator.catalogue.models import Offer
from comparator.catalogue.recording import Origin, Recorded, record_readings, retire
from comparator.catalogue.variant_identity import named_variant, pair_variants, variant_key
from comparator.core.batches import batched
from comparator.shops.models import Shop
from crawling.addresses import address_key
from extraction.money import find_amounts
from extraction.titles.totals import is_size_range
from extraction.values import Availability, Reading
from extraction.variants import limit_notice, page_variants, stated_size

PAGES_AT_ONCE = 200

logger = logging.getLogger(__name__)


def record_pages(
    shop: Shop,
    pages: Mapping[str, Reading],
    origin: Origin,
    now: datetime | None = None,
    feed_since: datetime | None = None,
) -> Recorded:
    """Record each page's variants, or its one offer, and retire the variants that it has lost.

    `pages` are by page key, and the result by offer key. An offer that a feed has priced since
    `feed_since` keeps that price, and its stock unless the page says that it has sold out.
    """
    recorded = Recorded()
    for keys in batched(pages, PAGES_AT_ONCE):
        variants = {key: _keyed(key, page_variants(pages[key])) for key in keys}
        with transaction.atomic(savepoint=False):
            plan = _Plan(shop, origin, now, keys, (k for each in variants.values() for k in each))
            for key in keys:
                if notice := limit_notice(pages[key]):
                    logger.warning("%s: %s", pages[key].url or key, notice)
                if variants[key]:
                    plan.add_variants(key, variants[key], is_whole_page=True)
                else:
                    plan.add_single(key, pages[key])
            plan.carry_out(recorded, feed_since)
    return recorded


def record_items(
    shop: Shop, items: Mapping[str, Reading], origin: Origin, now: datetime | None = None
) -> Recorded:
    """Record a feed's items. A variant that is stored already keeps its key, not the given one."""
    recorded = Recorded()
    for keys in batched(items, PAGES_AT_ONCE):
        variants: dict[str, dict[str, Reading]] = defaultdict(dict)
        for key in keys:
            if page_url := items[key].page_url:
                variants[address_key(page_url)][key] = items[key]
        singles = [key for key in keys if not items[key].page_url]
        own_keys = (variant_key(page, one) for page in variants for one in variants[page].values())
        with transaction.atomic(savepoint=False):
            plan = _Plan(shop, origin, now, [*variants, *singles], [*keys, *own_keys])
            for page_key, on_page in variants.items():
                plan.add_variants(page_key, on_page, is_whole_page=False)
            for key in singles:
                plan.add_single(key, items[key])
            plan.carry_out(recorded)
    return recorded


def retire_unlisted_variants(shop: Shop, since: datetime) -> int:
    """After a whole feed: retire its variants that are missing while their product is there."""
    listed = shop.offers.filter(last_seen_at__gte=since)
    missing = shop.offers.current().filter(
        Q(page_key__in=listed.values("page_key")) | Q(page_key__in=listed.values("key")),
        last_seen_at__lt=since,
        sources__price__origin=Origin.FEED.value,
    )
    return retire(shop, list(missing.exclude(page_key="").values_list("key", flat=True)))


def page_offers(recorded: Recorded, page_key: str) -> list[Offer]:
    """The offers that `record_pages` stored for one page."""
    stored = clean_key(page_key)
    return [offer for offer in recorded.offers.values() if stored in (offer.key, offer.page_key)]


def listed_offer(record: Reading, offers: Iterable[Offer]) -> Offer | None:
    """The one offer of a page that a listing's price can confirm: its lowest variant."""
    current = [offer for offer in offers if offer.retired_at is None]
    if len(current) == 1:
        return current[0]
    lowest = min((offer for offer in current if offer.price), key=_by_price, default=None)
    return lowest if lowest and lowest.price == record.price else None


def _by_price(offer: Offer) -> tuple[object, ...]:
    return offer.price, offer.availability == "out_of_stock", offer.pk


def _keyed(page_key: str, variants: list[Reading]) -> dict[str, Reading]:
    keyed: dict[str, Reading] = {}
    for variant in variants:
        key = variant_key(page_key, variant)
        if key in keyed:  # the sizes of one colour may share its URL
            key = variant_key(page_key, replace(variant, url=None))
        keyed[key] = variant
    return keyed


class _Plan:
    """What one batch of readings does to a shop's stored offers."""

    def __init__(
        self,
        shop: Shop,
        origin: Origin,
        now: datetime | None,
        page_keys: Iterable[str],
        offer_keys: Iterable[str],
    ) -> None:
        self._shop, self._origin, self._now = shop, origin, now or timezone.now()
        self._readings: dict[str, Reading] = {}
        self._page_keys: dict[str, str] = {}  # of the variants, by offer key
        self._departed: list[str] = []
        self._by_key: dict[str, Offer] = {}
        self._by_page: dict[str, list[Offer]] = defaultdict(list)
        pages = {clean_key(key) for key in page_keys}
        keys = pages | {clean_key(key) for key in offer_keys}
        stored = Offer.objects.filter(Q(shop=shop, key__in=keys) | Q(shop=shop, page_key__in=pages))
        for offer in stored.order_by("pk"):
            self._by_key[offer.key] = offer
            self._by_page[offer.page_key].append(offer)

    def add_variants(
        self, page_key: str, variants: Mapping[str, Reading], is_whole_page: bool
    ) -> None:
        page_key = clean_key(page_key)
        keys = [page_key, *variants, *(variant_key(page_key, one) for one in variants.values())]
        at_keys = filter(None, (self._by_key.get(clean_key(key)) for key in keys))
        offers = dict.fromkeys([*self._by_page[page_key], *at_keys])
        # A feed's own id outranks every likeness. A page's keys are only made up from its data.
        by_id = (
            [] if is_whole_page else [k for k in variants if k != page_key and k in self._by_key]
        )
        pairs = {key: self._by_key[key] for key in by_id}
        unknown = {key: one for key, one in variants.items() if key not in pairs}
        pairs |= pair_variants(page_key, unknown, (o for o in offers if o.key not in pairs))
        taken = {offer.key for offer in pairs.values()}
        for given, variant in variants.items():
            key = pairs[given].key if given in pairs else given
            if key == page_key:
                key = self._own_key(page_key, variant, pairs.get(given))
            elif given not in pairs and key in taken:
                key = f"{key}#{' / '.join(variant.options.values())}"
            self._readings[key], self._page_keys[key] = variant, page_key
        self._departed += [
            offer.key
            for offer in offers
            if offer.key not in self._readings
            and (offer.key == page_key or (is_whole_page and not self._is_vouched_for(offer)))
        ]

    def add_single(self, key: str, reading: Reading) -> None:
        """A reading without variants, of a page that may have had some."""
        variants = [one for one in self._by_page[clean_key(key)] if one.retired_at is None]
        is_page = self._origin != Origin.FEED
        # A page may print the first variant's codes beside the price of another.
        named = named_variant(reading, variants, by_codes=not (is_page or reading.price_is_from))
        own = [offer for offer in variants if not self._is_vouched_for(offer)]
        if named:
            self._readings[named.key] = replace(reading, name=None, url=None)
        elif len(own) < len(variants):
            return  # the other source knows which variant costs what
        elif variants and not reading.price:
            # "In stock" may be true of any one variant.
            is_of_all = len(variants) == 1 or reading.availability == Availability.OUT_OF_STOCK
            stock = reading.availability if is_of_all else None
            unpriced = Reading(availability=stock, sources=reading.sources)
            self._readings |= {offer.key: unpriced for offer in variants}
        else:
            self._readings[key] = reading
        if is_page:
            self._departed += [offer.key for offer in own if offer.key not in self._readings]

    def carry_out(self, recorded: Recorded, feed_since: datetime | None = None) -> None:
        readings, gap_fillers, changes = {}, {}, {}
        for key, read in self._readings.items():
            reading = replace(read, size=stated_size(read))
            if not (reading.options or reading.size) and _names_range(reading):
                reading.price_is_from = True
            offer = self._by_key.get(clean_key(key))
            if offer and feed_since and _is_priced(offer, Origin.FEED, feed_since):
                has_stock = offer.sources.get("availability", {}).get("origin") == Origin.FEED
                is_sold_out = reading.availability == Availability.OUT_OF_STOCK
                stock = reading.availability if is_sold_out or not has_stock else None
                gap_fillers[key] = replace(reading, price=None, availability=stock)
                continue
            readings[key] = reading
            if offer and (change := packs.pack_change(offer, reading, self._origin)):
                changes[key] = change
        retire(self._shop, self._departed, self._now)
        packs.set_aside(self._shop, changes, self._now)
        for batch in (readings, gap_fillers):
            part = record_readings(self._shop, batch, self._origin, self._now, batch is gap_fillers)
            self._note_identity(part.offers, changes)
            recorded.offers |= part.offers
            for name in ("created", "changed", "held", "skipped"):
                getattr(recorded, name).extend(getattr(part, name))

    def _own_key(self, page_key: str, variant: Reading, offer: Offer | None) -> str:
        """A variant never has its page's key, so the offer that stood for the page is rekeyed."""
        key = clean_key(variant_key(page_key, variant))
        if offer and key not in self._by_key:
            Offer.objects.filter(pk=offer.pk).update(key=key)
            offer.key, self._by_key[key] = key, self._by_key.pop(page_key)
        return key

    def _is_vouched_for(self, offer: Offer) -> bool:
        """Whether the other source, the feed or the page, has lately priced this offer."""
        other = Origin.PAGE if self._origin == Origin.FEED else Origin.FEED
        return _is_priced(offer, other, self._now - self._shop.fresh_for)

    def _note_identity(
        self, offers: Mapping[str, Offer], changes: Mapping[str, packs.PackChange]
    ) -> None:
        changed = []
        for key, offer in offers.items():
            page_key = self._page_keys.get(key, offer.page_key)
            if key in changes:
                offer.former_pack = changes[key].former_pack(self._now)
            if key in changes or page_key != offer.page_key:
                offer.page_key = page_key
                changed.append(offer)
        Offer.objects.bulk_update(changed, ["page_key", "former_pack"], batch_size=100)


def _is_priced(offer: Offer, origin: Origin, since: datetime) -> bool:
    is_recent = offer.price_checked_at is not None and offer.price_checked_at >= since
    return is_recent and offer.sources.get("price", {}).get("origin") == origin


def _names_range(reading: Reading) -> bool:
    """Whether the title spans several sizes, or prices that begin with the reading's own."""
    name = reading.name or ""
    ends = [amount.value for amount in find_amounts(name)] if "-" in name or "–" in name else []
    return is_size_range(name) or (len(ends) == 2 and reading.price == ends[0] < ends[1])
