from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from comparator.analysis.alternatives import find_alternatives
from comparator.analysis.categories import category_path
from comparator.analysis.prices import WINDOW_DAYS, analyse_prices_of
from comparator.analysis.products import MAX_COMPARED, analyse_product, compare_products
from comparator.analysis.reviews import analyse_reviews
from comparator.analysis.search.filtering import ProductFilter, find_products
from comparator.catalogue.models import Product, ProductSummary
from comparator.core.languages import current_locale
from comparator.zone.addresses import redirect_if_moved
from comparator.zone.caching import shared_page
from comparator.zone.charts import history_chart
from comparator.zone.forms import whole_numbers
from comparator.zone.history import remember_view
from comparator.zone.markup import product_markup

DEFAULT_CHART_DAYS = 90
MAX_ASKED_TO_COMPARE = 50
OFFERED_TO_COMPARE = 8


def product(request: HttpRequest, pk: int, slug: str = "") -> HttpResponse:
    response = _product_page(request, pk=pk, slug=slug)
    remember_view(request, response, pk)
    return response


@shared_page
def compare(request: HttpRequest) -> HttpResponse:
    asked = list(dict.fromkeys(whole_numbers(request.GET.getlist("p"))))[:MAX_ASKED_TO_COMPARE]
    comparison = compare_products(asked)
    shown = [summary.pk for summary in comparison.summaries]
    adding = request.GET.get("add", "")
    candidates = _candidates(comparison.summaries, adding)
    context = {
        "comparison": comparison,
        "columns": [(s, [pk for pk in shown if pk != s.pk]) for s in comparison.summaries],
        "is_full": len(shown) == MAX_COMPARED,
        "has_left_out": len(shown) < len(asked),
        "adding": adding,
        "candidates": [(s, [*shown, s.pk]) for s in candidates if s.pk not in shown],
    }
    return render(request, "zone/compare.html", context)


@shared_page
def _product_page(request: HttpRequest, pk: int, slug: str) -> HttpResponse:
    product = get_object_or_404(
        Product.objects.visible().select_related("category__parent__parent"), pk=pk
    )
    if moved := redirect_if_moved(request, product.final, pk, slug):
        return moved
    analysis = analyse_product(product, request.GET.get("colour", ""), current_locale())
    prices = analyse_prices_of(analysis.offers, analysis.rates)
    asked_days = whole_numbers(request.GET.getlist("days"))
    days = next((days for days in asked_days if days in WINDOW_DAYS), DEFAULT_CHART_DAYS)
    context = {
        "product": product,
        "path": category_path(product.category),
        "analysis": analysis,
        "ranking": analysis.ranking,
        "prices": prices,
        "chart": history_chart(prices.histories, days),
        "days": days,
        "periods": WINDOW_DAYS,
        "reviews": analyse_reviews(product),
        "markup": product_markup(request, analysis),
        "canonical": request.build_absolute_uri(product.get_absolute_url()),
    }
    return render(request, "zone/product.html", context)


def _candidates(compared: list[ProductSummary], query: str) -> list[ProductSummary]:
    if len(compared) == MAX_COMPARED or not (query or compared):
        return []
    if query:
        return find_products(ProductFilter(query=query)).first(OFFERED_TO_COMPARE)
    alternatives = find_alternatives(compared[0])
    return alternatives.similar + alternatives.cheaper
