"""A product's other sizes: what each costs in each shop, and which is the best value."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from django.utils import timezone

from comparator.analysis.current import current_summaries
from comparator.catalogue.loading import in_colour, offers_to_rank
from comparator.catalogue.models import Product, ProductSummary
from comparator.catalogue.ranking import PricedOffer, Ranking, rank_offers
from comparator.catalogue.rates import Rates
from comparator.catalogue.unit_prices import lowest_unit_price
from comparator.core.money import UnitPrice
from comparator.shops.models import Shop
from extraction.titles.quantities import split_quantities
from extraction.titles.totals import read_total
from extraction.titles.words import compact, fold, pieces

MAX_SIZES = 100
_GARMENT_SIZES = ("xxs", "xs", "s", "m", "l", "xl", "xxl", "xxxl")


@dataclass(frozen=True)
class Size:
    product: Product
    label: str
    ranking: Ranking
    offers: list[PricedOffer | None]  # the best of each of the family's shops


@dataclass(frozen=True)
class Family:
    sizes: list[Size]  # smallest first
    shops: list[Shop]
    best_value: UnitPrice | None  # None unless two sizes have a unit price to compare
    left_out: int


@dataclass(frozen=True)
class FamilyRange:
    """For a card that stands for a family. The amounts are before shipping."""

    sizes: int
    lowest: Decimal
    highest: Decimal
    best_value: UnitPrice | None


def analyse_family(product: Product, colour: str, rates: Rates) -> Family | None:
    """None for a product that comes in one size. With a colour, only its offers are shown."""
    if product.family is None:
        return None
    others = Product.objects.filter(summary__family=product.family).exclude(pk=product.pk)
    members = [product, *others.order_by("pk")[: MAX_SIZES - 1]]
    if len(members) == 1:
        return None
    offers, now = offers_to_rank([member.pk for member in members]), timezone.now()
    rankings = {
        m: rank_offers(in_colour(offers.get(m.pk, []), colour), rates, now) for m in members
    }
    stocked = Counter(p.offer.shop for ranking in rankings.values() for p in ranking.best_per_shop)
    shops = sorted(stocked, key=lambda shop: (-stocked[shop], shop.name, shop.pk))
    labels = _labels(rankings)
    sizes = [
        Size(member, labels[member], rankings[member], _by_shop(rankings[member], shops))
        for member in sorted(members, key=_smallest_first)
    ]
    left_out = others.count() + 1 - MAX_SIZES if len(members) == MAX_SIZES else 0
    return Family(sizes, shops, _best_value(sizes), left_out)


def one_per_family(products: Iterable[tuple[int, int | None]]) -> list[int]:
    """The ids among these pairs of id and family that are the first of their family."""
    firsts: dict[int, int] = {}
    for pk, family in products:
        firsts.setdefault(family or pk, pk)
    return list(firsts.values())


def family_ranges(summaries: Iterable[ProductSummary]) -> dict[int, FamilyRange]:
    """By family, for those with several sizes that can be bought."""
    families = {summary.family for summary in summaries} - {None}
    buyable = current_summaries().filter(family__in=families)
    members = defaultdict(list)
    for family, price, amount, unit in buyable.values_list("family", "price", "unit_price", "unit"):
        if family and price is not None:
            members[family].append((price, UnitPrice(amount, unit) if amount else None))
    return {
        family: FamilyRange(
            len(rows),
            min(price for price, _ in rows),
            max(price for price, _ in rows),
            _lowest_of_all([unit_price for _, unit_price in rows]),
        )
        for family, rows in members.items()
        if len(rows) > 1
    }


def _lowest_of_all(unit_prices: list[UnitPrice | None]) -> UnitPrice | None:
    """None unless every size has one in the same unit, since another may be the better value."""
    units = {each and each.unit for each in unit_prices}
    return lowest_unit_price(unit_prices) if len(units) == 1 else None


def _labels(rankings: dict[Product, Ranking]) -> dict[Product, str]:
    """Each product's size. Equal sizes that were not matched also name their cheapest shop."""
    labels = {product: product.size or product.name for product in rankings}
    uses = Counter(compact(fold(label)) for label in labels.values())
    for product, ranking in rankings.items():
        if uses[compact(fold(labels[product]))] > 1 and ranking.winner:
            labels[product] += f" ({ranking.winner.offer.shop.name})"
    return labels


def _by_shop(ranking: Ranking, shops: list[Shop]) -> list[PricedOffer | None]:
    best = {priced.offer.shop: priced for priced in ranking.best_per_shop}
    return [best.get(shop) for shop in shops]


def _smallest_first(product: Product) -> tuple[object, ...]:
    size, total = fold(product.size), read_total(product.size)
    amounts = [one.amount for one in (*total.possible[:1], total.sure) if one]
    amounts += [quantity.amount for quantity in split_quantities(size)[0]]
    parts = pieces(size)
    amounts += [Decimal(_GARMENT_SIZES.index(part)) for part in parts if part in _GARMENT_SIZES]
    amounts += [Decimal(part) for part in parts if part[0].isdecimal()]
    return not amounts, amounts, size, product.pk


def _best_value(sizes: list[Size]) -> UnitPrice | None:
    known = [[p.unit_price for p in size.offers if p and p.unit_price] for size in sizes]
    best = lowest_unit_price(unit_price for row in known for unit_price in row)
    compared = sum(any(one.unit == best.unit for one in row) for row in known) if best else 0
    return best if compared > 1 else None
