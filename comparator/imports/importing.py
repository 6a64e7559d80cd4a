"""Recording a feed's items as offers, a batch at a time."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from django.template.defaultfilters import pluralize
from django.utils import timezone

from comparator.catalogue.cleaning import clean_text
from comparator.catalogue.recording import BATCH_SIZE, Origin, record_readings
from comparator.imports.problems import MAX_MESSAGE_LENGTH, Problems
from comparator.imports.sellers import OfferKeys, Sellers
from comparator.shops.models import Shop
from crawling.failures import FetchError
from extraction.feeds import Context, FeedError, Item, Problem, read_feed
from extraction.feeds.cells import NO_CURRENCY
from extraction.feeds.items import BadRow
from extraction.values import Reading

SHOPS_NAMED = 3


@dataclass
class FeedOutcome:
    offers: int = 0
    created: int = 0
    held: int = 0
    unpriced: int = 0
    shops: list[Shop] = field(default_factory=list)
    problems: Problems = field(default_factory=Problems)
    failure: str = ""  # why the feed was not read to its end

    @property
    def complete(self) -> bool:
        return bool(self.offers) and not self.failure

    @property
    def summary(self) -> str:
        sentences = [self._imported() if self.offers else "No offer was imported."]
        counts = {
            "Without a price": self.unpriced,
            "Prices held for review": self.held,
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
    try:
        for number, entry in enumerate(entries, start=1):
            recorder.add(entry)
            if number % BATCH_SIZE == 0:
                recorder.flush()
                on_batch()
    except (FeedError, FetchError) as error:
        recorder.outcome.failure = str(error)
    recorder.flush()
    outcome = recorder.outcome
    if not (outcome.offers or outcome.problems.count or outcome.failure):
        outcome.failure = "The file lists nothing for sale."
    return outcome


class _Recorder:
    def __init__(self, sellers: Sellers) -> None:
        self.outcome = FeedOutcome()
        self._sellers = sellers
        self._keys: dict[Shop, OfferKeys] = {}
        self._waiting: dict[Shop, dict[str, Reading]] = {}

    def add(self, entry: Item | Problem) -> None:
        if isinstance(entry, Problem):
            self.outcome.problems.add(entry.place, entry.message)
            return
        try:
            self._add_item(entry)
        except BadRow as error:
            self.outcome.problems.add(entry.place, str(error))

    def _add_item(self, item: Item) -> None:
        shop, reading = self._sellers.of(item), item.reading
        if not clean_text(reading.name, 100):
            raise BadRow("It has no name or title.")
        reading.currency = reading.currency or shop.currency
        if reading.price and not reading.currency:
            raise BadRow(f"The price has no currency. {NO_CURRENCY}")
        if shop.pk is None:
            shop.save()
        if shop not in self._keys:
            self._keys[shop] = OfferKeys(shop)
            self.outcome.shops.append(shop)
        key = self._keys[shop].take(item)
        self._waiting.setdefault(shop, {})[key] = reading
        self.outcome.unpriced += reading.price is None

    def flush(self) -> None:
        for shop, readings in self._waiting.items():
            recorded = record_readings(shop, readings, Origin.FEED)
            self.outcome.offers += len(recorded.offers)
            self.outcome.created += len(recorded.created)
            self.outcome.held += len(recorded.held)
        self._waiting.clear()
