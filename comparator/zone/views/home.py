from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from comparator.analysis.categories import CategoryNode, catalogue_size, category_tree
from comparator.analysis.search.filtering import ProductFilter, Sort, find_products
from comparator.catalogue.models import ProductSummary
from comparator.shops.models import Shop
from comparator.zone.caching import shared_page

PER_SHELF = 8
CATEGORIES = 8


@shared_page
def home(request: HttpRequest) -> HttpResponse:
    drops, savings = _shelf(Sort.DROP), _shelf(Sort.SAVING)
    context = {
        "categories": _largest_categories(),
        "drops": drops,
        "savings": savings,
        "products": [] if drops or savings else _shelf(Sort.RELEVANCE),
        "product_count": catalogue_size(),
        "shop_count": Shop.objects.count(),
    }
    return render(request, "zone/home.html", context)


@shared_page
def how_we_rank(request: HttpRequest) -> HttpResponse:
    return render(request, "zone/how_we_rank.html")


@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    context = {"sitemap": request.build_absolute_uri("/sitemap.xml")}
    return render(request, "zone/robots.txt", context, content_type="text/plain; charset=utf-8")


def _largest_categories() -> list[CategoryNode]:
    """The top ones, and then those below them while there is room."""
    level = category_tree()
    chosen: list[CategoryNode] = []
    while level and len(chosen) < CATEGORIES:
        chosen += sorted(level, key=lambda node: -node.products)
        level = [child for node in level for child in node.children]
    return chosen[:CATEGORIES]


def _shelf(sort: Sort) -> list[ProductSummary]:
    return list(find_products(ProductFilter(sort=sort)).summaries[:PER_SHELF])
