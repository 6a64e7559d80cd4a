"""Product analysis: one product's offers and alternatives, and several products side by side."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from babel import Locale
from django.db.models.functions import Coalesce
from django.utils import timezone

from comparator.analysis.alternatives import Alternatives, find_alternatives
from comparator.analysis.current import read_or_rank
from comparator.analysis.families import Family, analyse_family
from comparator.analysis.maybe_same import may_be_the_same
from comparator.analysis.recommending import Recommendation, recommend
from comparator.catalogue.loading import in_colour, offers_of
from comparator.catalogue.models import Offer, Product, ProductAttribute, ProductSummary
from comparator.catalogue.ranking import Exclusion, PricedOffer, Ranking, rank_offers
from comparator.catalogue.rates import Rates, current_rates

MAX_COMPARED = 4


@dataclass(frozen=True)
class ProductAnalysis:
    product: Product
    summary: ProductSummary | None  # of all colours; None when no shop lists it
    colours: list[str]
    colour: str  # the one that the offers are narrowed to, or empty
    offers: list[Offer]  # in that colour, the retired ones too
    rates: Rates
    ranking: Ranking
    recommendation: Recommendation | None
    unavailable: list[PricedOffer]  # new, but not ranked
    second_hand: list[PricedOffer]  # used and refurbished
    attributes: list[ProductAttribute]
    alternatives: Alternatives
    family: Family | None
    maybe_same: list[ProductSummary]


@dataclass(frozen=True)
class ComparedAttribute:
    name: str
    values: list[str]  # one for each product; empty where it is unknown
    differs: bool


@dataclass(frozen=True)
class Comparison:
    summaries: list[ProductSummary]
    attributes: list[ComparedAttribute]


def analyse_product(
    product: Product, colour: str = "", locale: Locale | str = "en"
) -> ProductAnalysis:
    """A colour that no offer has is ignored. `locale` is for the amount in the reason."""
    summary = next(iter(read_or_rank([product.pk])), None)
    offers, rates = offers_of(product), current_rates()
    colours = {o.colour.lower(): o.colour for o in offers if o.colour and not o.retired_at}
    chosen = colours.get(colour.strip().lower(), "")
    offers = in_colour(offers, chosen)
    ranking = rank_offers((o for o in offers if not o.retired_at), rates, timezone.now())
    maybe_same = may_be_the_same(product)
    return ProductAnalysis(
        product=product,
        summary=summary,
        colours=[colours[key] for key in sorted(colours)],
        colour=chosen,
        offers=offers,
        rates=rates,
        ranking=ranking,
        recommendation=recommend(ranking, locale, maybe_same),
        unavailable=[p for p in ranking.unranked if p.exclusion != Exclusion.NOT_NEW],
        second_hand=[p for p in ranking.unranked if p.exclusion == Exclusion.NOT_NEW],
        attributes=list(product.attributes.order_by("pk")),
        alternatives=find_alternatives(summary) if summary else Alternatives([], []),
        maybe_same=maybe_same,
        family=analyse_family(product, chosen, rates),
    )


def compare_products(product_ids: Iterable[int]) -> Comparison:
    """The first MAX_COMPARED of these products that some shop lists."""
    summaries = summaries_of(list(product_ids))[:MAX_COMPARED]
    columns = [summary.pk for summary in summaries]
    names: dict[str, str] = {}
    values: dict[str, list[str]] = defaultdict(lambda: [""] * len(columns))
    for attribute in ProductAttribute.objects.filter(product__in=columns).order_by("pk"):
        name = names.setdefault(attribute.name.casefold(), attribute.name)
        row, column = values[name], columns.index(attribute.product_id)
        row[column] = f"{row[column]}, {attribute.value}" if row[column] else attribute.value
    rows = [
        ComparedAttribute(name, row, len({value.casefold() for value in row if value}) > 1)
        for name, row in values.items()
    ]
    return Comparison(summaries, sorted(rows, key=lambda row: row.values.count("")))


def summaries_of(product_ids: Collection[int]) -> list[ProductSummary]:
    """In the order given. A merged product gives the one that it became, once."""
    became = final_ids(product_ids)
    return read_or_rank(list(dict.fromkeys(became[pk] for pk in product_ids if pk in became)))


def final_ids(product_ids: Iterable[int]) -> dict[int, int]:
    """For each visible product, its own id, or that of the product it was merged into."""
    products = Product.objects.visible().filter(pk__in=product_ids)
    return dict(products.values_list("pk", Coalesce("merged_into", "pk")))
