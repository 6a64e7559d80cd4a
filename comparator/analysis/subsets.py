"""Shops' standings on some of the products, which the running tallies cannot give."""

from collections import Counter, defaultdict

from django.db.models import QuerySet

from comparator.analysis.models import ALL, Contribution, ShopTally
from comparator.analysis.standings import Standing, standing_from
from comparator.analysis.tallies import refresh_statistics
from comparator.catalogue.models import Category, ProductSummary
from comparator.shops.models import Shop


def standings_among(summaries: QuerySet[ProductSummary]) -> dict[int, list[Standing]]:
    """By category id, or ALL; the most often cheapest shop first."""
    refresh_statistics()
    sums: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
    for counted in Contribution.objects.filter(pk__in=summaries.values("pk")).iterator():
        for category_id in map(int, counted.category_ids.split()):
            for shop_id, *counts in counted.shops:
                sums[category_id, shop_id].update(dict(zip(ShopTally.COUNTS, counts, strict=True)))
    shops, categories = Shop.objects.in_bulk(), Category.objects.in_bulk()
    standings = defaultdict(list)
    for (category_id, shop_id), counts in sums.items():
        if shop_id != ALL and shop_id in shops:
            standing = standing_from(
                shops[shop_id], categories.get(category_id), ShopTally(**counts)
            )
            standings[category_id].append(standing)
    return {category_id: in_suggested_order(own) for category_id, own in standings.items()}


def in_suggested_order(standings: list[Standing]) -> list[Standing]:
    return sorted(standings, key=lambda s: (-s.wins, s.mean_premium or 0, s.shop.pk))
