"""Shops' standings on some of the products, which the running tallies cannot give."""

from collections import defaultdict

from django.db.models import QuerySet

from comparator.analysis.models import ALL, Contribution, ShopTally
from comparator.analysis.standings import Standing, standing_from
from comparator.analysis.tallies import refresh_statistics, shop_sums
from comparator.catalogue.models import Category, ProductSummary
from comparator.shops.models import Shop


def standings_among(summaries: QuerySet[ProductSummary]) -> dict[int, list[Standing]]:
    """By category id, or ALL; the most often cheapest shop first."""
    refresh_statistics()
    chosen = Contribution.objects.filter(pk__in=summaries.values("pk"))
    sums = shop_sums((1, counted) for counted in chosen.iterator())
    shops, categories = Shop.objects.in_bulk(), Category.objects.in_bulk()
    standings = defaultdict(list)
    for (category_id, shop_id), counts in sums.items():
        if shop_id != ALL and shop_id in shops:
            tally = ShopTally(**dict(zip(ShopTally.COUNTS, counts, strict=True)))
            standing = standing_from(shops[shop_id], categories.get(category_id), tally)
            standings[category_id].append(standing)
    return {category_id: in_suggested_order(own) for category_id, own in standings.items()}


def in_suggested_order(standings: list[Standing]) -> list[Standing]:
    return sorted(standings, key=lambda s: (-s.wins, s.mean_premium or 0, s.shop.pk))
