"""Recording a feed's items as offers, a batch at a time."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from tempfile import SpooledTemporaryFile

from django.db.models import Q
from django.template.defaultfilters import pluralize
from django.utils import timezone

from comparator.catalogue.cleaning import clean_key, clean_text
from comparator.catalogue.recording import BATCH_SIZE, Origin, record_readings
from comparator.core.batches import batched
from comparator.imports.problems import MAX_MESSAGE_LENGTH, Problems
from comparator.imports.sellers import OfferKeys, Sellers
from comparator.imports.spooling import Spool
from comparator.shops.models import Shop
from crawling.failures import FetchError
from extraction.feeds import Context, FeedError, Item, Problem, read_feed
from extraction.feeds.cells import NO_CURRENCY
from extraction.feeds.items import BadRow

SHOPS_NAMED = 3
SPOOLED_IN_MEMORY_BYTES = 10_000_000


@dataclass
class FeedOutcome:
    offers: int = 0
    created: int = 0
    held: int = 0
    unpriced: int = 0
    outdated: int = 0
    shops: list[Shop] = field(default_factory=list)
    problems: Problems = field(default_factory=Problems)
    failure: str = ""  # why the feed was not read to its end
    rounded_codes: int = 0

    @property
    def complete(self) -> bool:
        return bool(self.offers or self.outdated) and not self.failure

    @property
    def summary(self) -> str:
        sentences = [self._imported() if self.offers else "No offer was imported."]
        counts = {
            "Without a price": self.unpriced,
            "No newer than what is known": self.outdated,
            "Prices held for review": self.held,
            "Codes lost to a spreadsheet's rounding (save them as text)": self.rounded_codes,
            "Bad rows left out": self.problems.count,
        }
        sentences += [f"{label}: {count:,}." for label, count in counts.items() if count]
        return clean_text(" ".join([*sentences, self.failure]), MAX_MESSAGE_LENGTH)

    def _imported(self) -> str:
        is_few = len(self.shops) <= SHOPS_NAMED
        shops = ", ".join(map(str, self.shops)) if is_few else f"{len(self.shops):,} shops"
        offers = f"{self.offers:,} offer{pluralize(self.offers)}"
        return f"Imported {offers} ({self.created:,} new) for {shops}."


def import_file(
    data: bytes,
    name: str,
    shop: Shop | str | None = None,
    currency: str = "",
    on_batch: Callable[[], object] = lambda: None,
) -> FeedOutcome:
    """`name` names the shop if nothing else does. Call `settle` afterwards."""
    sellers = Sellers(shop, name)
    usual = currency or (sellers.given.currency if sellers.given else "")
    return import_entries(
        read_feed(data, Context(timezone.now(), usual or None)), sellers, on_batch
    )


def import_entries(
    entries: Iterable[Item | Problem],
    sellers: Sellers,
    on_batch: Callable[[], object] = lambda: None,
) -> FeedOutcome:
    recorder = _Recorder(sellers)
    outcome = recorder.outcome
    try:
        with SpooledTemporaryFile(SPOOLED_IN_MEMORY_BYTES) as file:
            spool = Spool(file)
            outcome.failure = _fill(spool, entries, on_batch)
            for batch in batched(spool.entries(), BATCH_SIZE):
                recorder.record(batch)
                on_batch()
    except OSError as error:
        outcome.failure = f"Cannot use the folder for temporary files: {error.strerror}."
    if not (outcome.offers or outcome.outdated or outcome.problems.count or outcome.failure):
        outcome.failure = "The file lists nothing for sale."
    return outcome


def _fill(spool: Spool, entries: Iterable[Item | Problem], on_batch: Callable[[], object]) -> str:
    """Returns why the feed was not read to its end, if it was not."""
    try:
        for entry in entries:
            spool.add(entry)
            if spool.count % BATCH_SIZE == 0:
                on_batch()
    except (FeedError, FetchError) as error:
        return str(error)
    return ""


class _Recorder:
    def __init__(self, sellers: Sellers) -> None:
        self.outcome = FeedOutcome()
        self._sellers = sellers
        self._keys: dict[Shop, OfferKeys] = {}
        self._waiting: dict[tuple[Shop, datetime | None], dict[str, Item]] = {}

    def record(self, batch: list[tuple[Item | Problem, bool]]) -> None:
        for entry, shares_link in batch:
            if isinstance(entry, Problem):
                self.outcome.problems.add(entry.place, entry.message)
                continue
            try:
                self._add(entry, shares_link)
            except BadRow as error:
                self.outcome.problems.add(entry.place, str(error))
        for (shop, read_at), items in self._waiting.items():
            self._store(shop, items, read_at)
        self._waiting.clear()

    def _add(self, item: Item, shares_link: bool) -> None:
        shop, reading = self._sellers.of(item), item.reading
        if not clean_text(reading.name, 100):
            raise BadRow("It has no name or title.")
        reading.currency = reading.currency or shop.currency
        if reading.price and not reading.currency:
            raise BadRow(f"The price has no currency. {NO_CURRENCY}")
        if shop.pk is None:
            shop = self._sellers.save(shop)
        if shop not in self._keys:
            self._keys[shop] = OfferKeys(shop)
            self.outcome.shops.append(shop)
        key = self._keys[shop].take(item, shares_link)
        # By the minute, so that an export's rows are still stored many at a time.
        read_at = item.checked_at and item.checked_at.replace(second=0, microsecond=0)
        self._waiting.setdefault((shop, read_at), {})[key] = item

    def _store(self, shop: Shop, items: dict[str, Item], read_at: datetime | None) -> None:
        """A row that says when it was read is that old, and yields to anything known since."""
        outdated: set[str] = set()
        if read_at:
            since = Q(last_seen_at__gte=read_at) | Q(retired_at__gte=read_at)
            known = shop.offers.filter(since, key__in=[clean_key(key) for key in items])
            outdated = set(known.values_list("key", flat=True))
            read_at = min(read_at, timezone.now())
        readings = {k: item.reading for k, item in items.items() if clean_key(k) not in outdated}
        recorded = record_readings(shop, readings, Origin.FEED, read_at)
        self.outcome.offers += len(recorded.offers)
        self.outcome.created += len(recorded.created)
        self.outcome.held += len(recorded.held)
        self.outcome.outdated += len(outdated)
        self.outcome.rounded_codes += sum(item.has_rounded_code for item in items.values())
        self.outcome.unpriced += sum(reading.price is None for reading in readings.values())
