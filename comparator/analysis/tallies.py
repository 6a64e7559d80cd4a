"""Category and shop statistics, kept as running sums: the work follows what changed."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from decimal import Decimal
from operator import add, sub

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from comparator.analysis.changes import PRODUCTS_PER_CHANGE, RECENT_CHANGES
from comparator.analysis.current import MOST_CAUGHT_UP
from comparator.analysis.models import ALL, BandTally, Change, Contribution, ShopTally
from comparator.catalogue.categories.tree import paths
from comparator.catalogue.loading import offers_to_rank
from comparator.catalogue.locking import with_pauses
from comparator.catalogue.models import ProductSummary
from comparator.catalogue.ranking import Ranking, rank_offers
from comparator.catalogue.rates import current_rates
from comparator.catalogue.summaries import refresh_expired_summaries
from comparator.core.batches import batched
from comparator.core.locks import run_unless_busy

MOST_CHANGES = 10_000  # counted together
MILLIONTHS = 1_000_000
# Band n holds prices from edge n up to edge n + 1. Stored tallies depend on these.
BAND_EDGES = [Decimal(0)] + [
    Decimal(step) * 10**power for power in range(16) for step in ("1", "1.5", "2", "3", "5", "7.5")
]

# By category and then shop or band, in the order of the tally's COUNTS.
Sums = dict[tuple[int, int], Sequence[int]]


def refresh_statistics() -> None:
    """Bring the summaries and the tallies fully up to date."""
    refresh_expired_summaries()
    tally_waiting_changes()


def tally_waiting_changes() -> bool:
    """Count the changes made so far. Returns whether there were any."""
    last = _waiting().last()  # or steady writing would keep the caller here for ever
    while last and _waiting().filter(pk__lte=last.pk).exists():
        _tally_oldest_changes()
    return last is not None


def catch_up_tallies() -> None:
    """Count some of the waiting changes for a page, unless the worker is at it."""
    if _waiting().exists():
        run_unless_busy("tallies", _tally_oldest_changes)


def shop_sums(signed: Iterable[tuple[int, Contribution]]) -> Sums:
    """What these contributions add to each shop's tallies, or take off them with a sign of -1."""
    # First by the products' own categories, which leaves far fewer rows to spread upwards.
    own: dict[tuple[str, int], list[int]] = defaultdict(lambda: [0] * len(ShopTally.COUNTS))
    for sign, counted in signed:
        for shop_id, *counts in counted.shops:
            so_far = own[counted.category_ids, shop_id]
            so_far[:] = map(add if sign > 0 else sub, so_far, counts)
    sums: Sums = {}
    for (category_ids, shop_id), counts in own.items():
        _spread(sums, category_ids, shop_id, counts)
    return sums


def _waiting() -> QuerySet[Change]:
    return Change.objects.filter(is_tallied=False).order_by("pk")


def _tally_oldest_changes() -> None:
    """In short transactions. Counting a product again does no harm, should they be cut off."""
    change_ids: list[int] = []
    product_ids: set[int] = set()
    for pk, changed in _waiting_products():
        change_ids.append(pk)
        product_ids.update(changed)
        if len(product_ids) >= MOST_CAUGHT_UP:
            break
    for ids in with_pauses(batched(sorted(product_ids), PRODUCTS_PER_CHANGE)):
        with transaction.atomic():
            _lock_tallies()
            _recount(ids)
    with transaction.atomic():
        _lock_tallies()
        Change.objects.filter(pk__in=change_ids).update(is_tallied=True, product_ids=[])
        oldest_kept = max(change_ids, default=0) - RECENT_CHANGES
        Change.objects.filter(is_tallied=True, pk__lt=oldest_kept).delete()


def _waiting_products() -> Iterator[tuple[int, list[int]]]:
    """The oldest changes' ids and products, read a few at a time because each may be long."""
    for ids in batched(list(_waiting().values_list("pk", flat=True)[:MOST_CHANGES]), 100):
        yield from _waiting().filter(pk__in=ids).values_list("pk", "product_ids")


def _lock_tallies() -> None:
    """Holding the grand total keeps two processes from counting one product twice."""
    ShopTally.objects.select_for_update().get_or_create(category_id=ALL, shop_id=ALL)


def _recount(product_ids: Collection[int]) -> None:
    before = Contribution.objects.filter(pk__in=product_ids)
    after = list(_contributions(product_ids))
    signed = [(-1, counted) for counted in before] + [(1, counted) for counted in after]
    bands: Sums = {}
    for sign, counted in signed:
        if counted.band is not None:
            _spread(bands, counted.category_ids, counted.band, [sign])
    before.delete()
    Contribution.objects.bulk_create(after)
    _add(ShopTally, "shop_id", shop_sums(signed))
    _add(BandTally, "band", bands)


def _spread(sums: Sums, category_ids: str, key: int, counts: Sequence[int]) -> None:
    for category_id in map(int, category_ids.split()):
        so_far = sums.get((category_id, key))
        sums[category_id, key] = list(map(add, so_far, counts)) if so_far else counts


def _contributions(product_ids: Collection[int]) -> Iterator[Contribution]:
    offers = offers_to_rank(product_ids)
    rates, now, category_paths = current_rates(), timezone.now(), paths()
    summaries = ProductSummary.objects.filter(pk__in=product_ids)
    for pk, category_id, total in summaries.values_list("pk", "category", "total"):
        line = [ALL, *(category.pk for category in category_paths.get(category_id or ALL, []))]
        yield Contribution(
            product_id=pk,
            category_ids=f" {' '.join(map(str, line))} ",
            band=None if total is None else bisect_right(BAND_EDGES, total) - 1,
            shops=_shop_counts(rank_offers(offers[pk], rates, now)),
        )


def _shop_counts(ranking: Ranking) -> list[list[int]]:
    """Shops are compared only on a product that at least two of them sell. A tie wins for each."""
    costs = {priced.offer.shop_id: ranking.cost(priced) for priced in ranking.best_per_shop}
    listing = {priced.offer.shop_id for priced in ranking.ranked + ranking.unranked}
    lowest, second, *_ = [*costs.values(), Decimal(0), Decimal(0)]
    is_compared = len(costs) > 1 and lowest > 0
    rows = [[ALL, 1, int(is_compared), 0, 0, 0]]
    for shop_id in sorted(listing):
        if not is_compared or shop_id not in costs:
            rows.append([shop_id, 1, 0, 0, 0, 0])
        elif costs[shop_id] == lowest:
            rows.append([shop_id, 1, 1, 1, 0, round((1 - lowest / second) * MILLIONTHS)])
        else:
            rows.append([shop_id, 1, 1, 0, round((costs[shop_id] / lowest - 1) * MILLIONTHS), 0])
    return rows


def _add(model: type[ShopTally | BandTally], second_key: str, sums: Sums) -> None:
    """An upsert that adds, which the ORM cannot express."""
    table, counts = model._meta.db_table, model.COUNTS
    columns = ("category_id", second_key, *counts)
    additions = ", ".join(f"{name} = {table}.{name} + excluded.{name}" for name in counts)
    statement = (
        f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join(['%s'] * len(columns))})"
        f" ON CONFLICT (category_id, {second_key}) DO UPDATE SET {additions}"
    )
    rows = [(*key, *amounts) for key, amounts in sums.items() if any(amounts)]
    with connection.cursor() as cursor:
        cursor.executemany(statement, rows)
