"""Which shop is cheapest how often and by how much, on products that several shops sell."""

from collections.abc import Iterable
from dataclasses import dataclass

from comparator.analysis.current import current_summaries
from comparator.analysis.models import ALL, ShopTally
from comparator.analysis.tallies import MILLIONTHS, catch_up_tallies
from comparator.catalogue.loading import shops_by_id
from comparator.catalogue.models import Category, ProductSummary
from comparator.shops.models import Shop

MAX_SHOP_CATEGORIES = 30
SHOWN_PRODUCTS = 8


@dataclass(frozen=True)
class Standing:
    shop: Shop
    category: Category | None  # None is the whole catalogue
    products: int  # that it lists
    compared: int  # that can be bought here and in another shop
    wins: int  # of those, where none is cheaper
    win_share: float | None
    mean_premium: float | None  # above the cheapest shop, over all compared products
    mean_lead: float | None  # below the next shop, where it wins


@dataclass(frozen=True)
class ShopAnalysis:
    overall: Standing
    by_category: list[Standing]  # its largest categories
    best_deals: list[ProductSummary]  # where it is cheapest, by saving


def rank_shops(category: Category | None = None, limit: int | None = None) -> list[Standing]:
    """The shops that list anything in a category, the most often cheapest first."""
    catch_up_tallies()
    return read_standings(category, limit)


def read_standings(category: Category | None, limit: int | None) -> list[Standing]:
    """As `rank_shops`, for a caller that has refreshed the statistics."""
    rows = ShopTally.objects.filter(category_id=category.pk if category else ALL, products__gt=0)
    tallies = list(rows.exclude(shop_id=ALL).order_by("-wins", "-compared", "shop_id")[:limit])
    shops = shops_by_id(tally.shop_id for tally in tallies)
    return [standing_from(shops[t.shop_id], category, t) for t in tallies if t.shop_id in shops]


def overall_standings(shops: Iterable[Shop]) -> list[Standing]:
    """One for each of these shops, in their order, even if it lists nothing."""
    catch_up_tallies()
    by_id = {shop.pk: shop for shop in shops}
    rows = ShopTally.objects.filter(category_id=ALL, shop_id__in=by_id)
    tallies = {tally.shop_id: tally for tally in rows}
    return [standing_from(shop, None, tallies.get(pk, ShopTally())) for pk, shop in by_id.items()]


def analyse_shop(shop: Shop) -> ShopAnalysis:
    [overall] = overall_standings([shop])
    rows = ShopTally.objects.filter(shop_id=shop.pk, products__gt=0).exclude(category_id=ALL)
    tallies = list(rows.order_by("-products", "category_id")[:MAX_SHOP_CATEGORIES])
    categories = Category.objects.in_bulk(tally.category_id for tally in tallies)
    won = current_summaries().filter(best_shop=shop, saving_share__gt=0)
    return ShopAnalysis(
        overall,
        [
            standing_from(shop, categories[tally.category_id], tally)
            for tally in tallies
            if tally.category_id in categories
        ],
        list(won.order_by("-saving_share", "pk")[:SHOWN_PRODUCTS]),
    )


def standing_from(shop: Shop, category: Category | None, tally: ShopTally) -> Standing:
    return Standing(
        shop,
        category,
        tally.products,
        tally.compared,
        tally.wins,
        win_share=tally.wins / tally.compared if tally.compared else None,
        mean_premium=tally.premium / MILLIONTHS / tally.compared if tally.compared else None,
        mean_lead=tally.lead / MILLIONTHS / tally.wins if tally.wins else None,
    )
