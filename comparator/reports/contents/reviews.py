"""What each product's reviews add up to."""

from collections.abc import Iterator

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Round
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext

from comparator.analysis.reviews import analyse_reviews
from comparator.catalogue.models import Product, ProductSummary, Review
from comparator.reports.contents.common import product_link
from comparator.reports.selection import Selection, by_name
from comparator.reports.table import Chart, Column, Overview, Row, Table

MANY_REVIEWS = 20_000
COLUMNS = [
    Column("product"),
    Column("name", _("Product")),
    Column("reviews", _("Reviews")),
    Column("mean", _("Mean")),
    Column("adjusted_mean", _("Adjusted")),
    Column("positive", _("Positive")),
    Column("neutral"),
    Column("negative", _("Negative")),
    Column("unjudged"),
    Column("praised", _("Praised")),
    Column("criticised", _("Criticised")),
]


def summary(selection: Selection) -> Table:
    reviewed = selection.summaries().filter(_has_reviews())
    return Table(
        COLUMNS, _rows(reviewed), reviewed.count, lambda: _overview(reviewed), selection.is_large
    )


def _has_reviews() -> Q | Exists:
    """Few reviews lead to their products sooner than all products can be asked for theirs."""
    if Review.objects.all()[MANY_REVIEWS:].exists():
        return Exists(Review.objects.filter(offer__product=OuterRef("pk")))
    return Q(pk__in=Review.objects.values("offer__product"))


def _rows(reviewed: QuerySet[ProductSummary]) -> Iterator[Row]:
    for batch in by_name(reviewed):
        for product in batch:
            found = analyse_reviews(Product(pk=product["pk"]))
            yield {
                "product": product["pk"],
                "name": product_link(product["pk"], product["name"]),
                "reviews": found.count,
                "mean": found.mean and round(found.mean, 2),
                "adjusted_mean": found.adjusted_mean and round(found.adjusted_mean, 2),
                **found.sentiments,
                "unjudged": found.unjudged,
                "praised": ", ".join(pgettext("aspect", aspect.name) for aspect in found.praised),
                "criticised": ", ".join(
                    pgettext("aspect", aspect.name) for aspect in found.criticised
                ),
            }


def _overview(reviewed: QuerySet[ProductSummary]) -> Overview:
    rated = reviewed.exclude(rating=None).annotate(stars=Round("rating"))
    counts = rated.values_list("stars").annotate(Count("pk")).order_by("-stars")
    return Overview(
        [str(_("The adjusted mean allows for few reviews."))],
        Chart(str(_("Products by stars")), [(f"{stars:.0f} / 5", n) for stars, n in counts]),
    )
