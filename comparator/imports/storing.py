"""Carrying out an import's plan, in transactions that are each short."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import datetime
from typing import cast

from django.db.models import F, Q

from comparator.catalogue.cleaning import clean_key
from comparator.catalogue.models import Offer
from comparator.catalogue.recording import Origin, changing_offers, retire
from comparator.catalogue.renewing import renew_offers
from comparator.catalogue.shop_jumps import regroup_holds
from comparator.catalogue.variants import record_items
from comparator.core.batches import batched
from comparator.imports.keys import Row, complete_reading
from comparator.imports.models import FeedRow
from comparator.imports.outcomes import FeedOutcome
from comparator.imports.planning import ShopPlan
from comparator.imports.spooling import Spool
from comparator.imports.undoing import SEEN_FIELDS, Journal
from crawling.addresses import address_key
from extraction.feeds import Item
from extraction.values import Reading

RECORDED_AT_ONCE = 200
RENEWED_AT_ONCE = 500


class Storer:
    """Stores rows as read at `now`. A row that has not changed only renews its offer's times."""

    def __init__(
        self,
        spool: Spool,
        outcome: FeedOutcome,
        journal: Journal,
        now: datetime,
        on_progress: Callable[[str], object],
    ) -> None:
        self._spool, self._outcome, self._journal, self._now = spool, outcome, journal, now
        self._on_progress = on_progress
        self._done, self._total = 0, outcome.offers
        outcome.created = outcome.removed = 0

    def batches(self, plan: ShopPlan) -> Iterator[bool]:
        """Stores one batch at each step, and says whether it was of new or changed rows."""
        rows = [row for row in plan.rows if row.is_readable]
        for batch in batched(filter(plan.is_unchanged, rows), RENEWED_AT_ONCE):
            self._renew(plan, batch)
            self._advance(len(batch))
            yield False
        recorded: set[str] = set()
        for batch in batched((row for row in rows if not plan.is_unchanged(row)), RECORDED_AT_ONCE):
            recorded |= self._record(plan, batch)
            self._advance(len(batch))
            yield True
        for keys in batched((key for key in plan.gone if key not in recorded), RECORDED_AT_ONCE):
            self._remove(plan, keys)
            self._advance(0)
            yield False
        if recorded and self._outcome.held:
            with changing_offers(plan.shop, []):
                regroup_holds(plan.shop)

    def _advance(self, rows: int) -> None:
        self._done += rows
        self._on_progress(f"Stored {self._done:,} of {self._total:,} offers.")

    def _renew(self, plan: ShopPlan, rows: list[Row]) -> None:
        ids = [offer.pk for offer in map(plan.offer_of, rows) if offer]
        with self._journal.watching(plan.shop, Q(pk__in=ids), SEEN_FIELDS):
            # Not those that were read or removed since the plan was made.
            as_read = Offer.objects.current().filter(feed_row__seen_at=F("last_seen_at"))
            still = list(as_read.filter(pk__in=ids).values_list("pk", flat=True))
            renew_offers(plan.shop, still, self._now)
            FeedRow.objects.filter(pk__in=still).update(seen_at=self._now)

    def _record(self, plan: ShopPlan, rows: list[Row]) -> set[str]:
        """Returns the keys that the offers really have."""
        by_time: dict[datetime | None, dict[str, Reading]] = defaultdict(dict)
        for row in rows:
            item = self._item(plan, row)
            # By the minute, so that an export's rows are still stored many at a time.
            read_at = item.checked_at and item.checked_at.replace(second=0, microsecond=0)
            by_time[read_at][row.key] = item.reading
        page_urls = (r.page_url for readings in by_time.values() for r in readings.values())
        keys = {clean_key(row.key) for row in rows}
        keys |= {clean_key(address_key(url)) for url in page_urls if url}
        shop, fingerprints = plan.shop, {row.key: row.fingerprint for row in rows}
        stored: set[str] = set()
        touched = Q(shop=shop, key__in=keys) | Q(shop=shop, page_key__in=keys)
        with self._journal.watching(shop, touched):
            for read_at, readings in by_time.items():
                if read_at:
                    readings = self._newer_than_known(plan, readings, read_at)
                seen_at = min(read_at or self._now, self._now)
                recorded = record_items(shop, readings, Origin.FEED, seen_at)
                stored.update(offer.key for offer in recorded.offers.values())
                self._outcome.created += len(recorded.created)
                self._outcome.held += len(recorded.held)
                as_read = [
                    FeedRow(offer=offer, fingerprint=fingerprints[key], seen_at=seen_at)
                    for key, offer in recorded.offers.items()
                    if key in fingerprints and not read_at
                ]
                FeedRow.objects.bulk_create(
                    as_read,
                    update_conflicts=True,
                    unique_fields=["offer"],
                    update_fields=["fingerprint", "seen_at"],
                )
        return stored

    def _item(self, plan: ShopPlan, row: Row) -> Item:
        item = cast(Item, self._spool[row.index])
        complete_reading(item, plan.shop)
        reading, offer = item.reading, plan.offer_of(row)
        if row.shares_link and reading.options and plan.scope and row.page:
            reading.page_url = reading.page_url or reading.url
        if not reading.url and not (offer and offer.has_page_url):
            reading.url = reading.paid_url  # the only way to the page that is known
        return item

    def _newer_than_known(
        self, plan: ShopPlan, readings: dict[str, Reading], read_at: datetime
    ) -> dict[str, Reading]:
        """A row that says when it was read is that old, and yields to anything known since."""
        since = Q(last_seen_at__gte=read_at) | Q(retired_at__gte=read_at)
        known = plan.shop.offers.filter(since, key__in=[clean_key(key) for key in readings])
        outdated = set(known.values_list("key", flat=True))
        self._outcome.outdated += len(outdated)
        self._outcome.offers -= len(outdated)
        return {key: each for key, each in readings.items() if clean_key(key) not in outdated}

    def _remove(self, plan: ShopPlan, keys: list[str]) -> None:
        unseen = Q(shop=plan.shop, key__in=keys, last_seen_at__lt=self._now)
        with self._journal.watching(plan.shop, unseen, SEEN_FIELDS):
            still = plan.shop.offers.filter(unseen).values_list("key", flat=True)
            self._outcome.removed += retire(plan.shop, list(still), self._now)
