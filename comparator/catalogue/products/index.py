"""The stored index through which an offer finds the few others worth comparing it with."""

import logging
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from heapq import nlargest
from operator import itemgetter

from django import db
from django.db.models import QuerySet

from comparator.catalogue.locking import let_others_write, restructuring, with_pauses
from comparator.catalogue.models import CandidateKey, MatchingState, Offer
from comparator.core.batches import batched
from comparator.matching import KEYS_VERSION, KeyCounts, Record, keys
from comparator.matching.candidates import SEARCH_BUDGET
from extraction.values import Condition

BATCH_SIZE = 2000
INDEXED_AT_ONCE = 500
# No offer is to blame for these, so its work must wait and be tried again.
FAULTS_OF_THE_MACHINE = (db.Error, MemoryError, OSError)
_MATCHED_BY = (
    "shop", "product", "is_pinned", "match_confidence", "retired_at", "name", "size", "brand",
    "gtin", "mpn", "price", "currency", "price_is_from", "description", "specs", "condition",
    "options", "page_key",
)  # fmt: skip
KeysByOffer = Mapping[int, Collection[str]]

logger = logging.getLogger(__name__)


def for_matching(offers: QuerySet[Offer]) -> QuerySet[Offer]:
    return offers.only(*_MATCHED_BY).order_by("pk")


def record_of(offer: Offer) -> Record:
    return Record(
        id=str(offer.pk),
        shop=str(offer.shop_id),
        name=offer.sized_name,
        brand=offer.brand,
        gtin=offer.gtin,
        mpn=offer.mpn,
        price=offer.price,
        currency=offer.currency,
        description=offer.description,
        specs=offer.specs,
        condition=Condition(offer.condition),
        options=offer.options,
        page=offer.page_key,
        is_size_unknown=offer.price_is_from,
    )


def keys_by_offer(offers: Iterable[Offer]) -> dict[int, set[str]]:
    return {offer.pk: _keys_of(offer) for offer in offers}


def _keys_of(offer: Offer) -> set[str]:
    with surviving_crash(offer):
        return keys(record_of(offer))
    return set()


@contextmanager
def surviving_crash(offer: Offer) -> Iterator[None]:
    """One offer that the matcher cannot read must not hold up all the others."""
    try:
        yield
    except FAULTS_OF_THE_MACHINE:
        raise
    except Exception:
        logger.exception("The matcher cannot read offer %d", offer.pk)


def load_keys(wanted: Iterable[str]) -> dict[str, CandidateKey]:
    return {
        row.key: row
        for batch in batched(set(wanted), BATCH_SIZE)
        for row in CandidateKey.objects.filter(key__in=batch)
    }


def count_keys(wanted: Iterable[str], unindexed: KeysByOffer) -> KeyCounts:
    """The counts as they will be once the `unindexed` offers are added."""
    counts = Counter(key for own in unindexed.values() for key in own)
    for batch in batched(set(wanted), BATCH_SIZE):
        counts.update(dict(CandidateKey.objects.filter(key__in=batch).values_list("key", "count")))
    size = MatchingState.objects.values_list("indexed_offers", flat=True).first() or 0
    return KeyCounts(size + len(unindexed), counts)


def nearest(rows: Iterable[CandidateKey], limit: int) -> dict[int, float]:
    """The offers that have most of these keys, with their votes. Rare keys count for more."""
    votes: dict[int, float] = defaultdict(float)
    for row in rows:
        weight = row.count**-0.25
        for offer_id in row.offer_ids:
            votes[offer_id] += weight
    return dict(nlargest(limit, votes.items(), key=itemgetter(1, 0)))


def add_to_index(state: MatchingState, offers: KeysByOffer, newcomers: int) -> None:
    """A renamed offer keeps its old keys too, which costs no more than a needless comparison."""
    holders = defaultdict(list)
    for offer_id, own in offers.items():
        for key in own:
            holders[key].append(offer_id)
    rows = load_keys(holders)
    for key, offer_ids in holders.items():
        row = rows.setdefault(key, CandidateKey(key=key, count=0, offer_ids=[]))
        added = sorted(set(offer_ids).difference(row.offer_ids))
        row.count += len(added)
        # Nobody searches by a key that is commoner than this.
        row.offer_ids = (row.offer_ids + added)[-SEARCH_BUDGET:]
    CandidateKey.objects.bulk_create(
        rows.values(),
        BATCH_SIZE,
        update_conflicts=True,
        unique_fields=["key"],
        update_fields=["count", "offer_ids"],
    )
    state.indexed_offers += newcomers
    state.indexed_through = max([state.indexed_through, *offers])
    state.save()


def add_in_batches(offers: Iterable[Offer]) -> None:
    for batch in with_pauses(batched(offers, INDEXED_AT_ONCE)):
        own_keys = keys_by_offer(batch)
        with restructuring() as state:
            add_to_index(state, own_keys, sum(offer.product_id is None for offer in batch))


def catch_up_index() -> None:
    """Index the matched offers that it lacks: all of them, when the matcher's keys have changed."""
    while _is_behind():
        with restructuring() as state:
            if state.keys_version != KEYS_VERSION:
                CandidateKey.objects.all().delete()
                state.keys_version = KEYS_VERSION
                state.indexed_offers = state.indexed_through = 0
            offers = keys_by_offer(for_matching(_unindexed(state))[:INDEXED_AT_ONCE])
            add_to_index(state, offers, len(offers))
        let_others_write()


def _is_behind() -> bool:
    state = MatchingState.objects.first() or MatchingState()
    return state.keys_version != KEYS_VERSION or _unindexed(state).exists()


def _unindexed(state: MatchingState) -> QuerySet[Offer]:
    return Offer.objects.filter(pk__gt=state.indexed_through, product__isnull=False)
