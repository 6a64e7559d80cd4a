from collections import Counter

from django.contrib.auth.decorators import login_not_required
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from comparator.analysis.categories import catalogue_size, largest_categories
from comparator.analysis.search.filtering import ProductFilter, Sort, find_products
from comparator.catalogue.models import ProductSummary
from comparator.core.privacy import is_private
from comparator.shops.models import Shop
from comparator.zone.caching import shared_page

PER_SHELF = 8
CATEGORIES = 8
BRANDS, BRAND_SAMPLE = 12, 500


@shared_page
def home(request: HttpRequest) -> HttpResponse:
    categories = largest_categories(CATEGORIES)
    widely_sold = find_products(ProductFilter()).summaries
    context = {
        "categories": categories,
        "brands": [] if categories else _commonest_brands(widely_sold),
        "drops": _shelf(Sort.DROP),
        "savings": _shelf(Sort.SAVING),
        "products": _shelf(Sort.RELEVANCE),
        "product_count": catalogue_size(),
        "shop_count": Shop.objects.count(),
    }
    return render(request, "zone/home.html", context)


@shared_page
def how_we_rank(request: HttpRequest) -> HttpResponse:
    context = {"own_shops": Shop.objects.filter(is_own=True)}
    return render(request, "zone/how_we_rank.html", context)


@login_not_required
@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    context = {"sitemap": request.build_absolute_uri("/sitemap.xml"), "is_private": is_private()}
    return render(request, "zone/robots.txt", context, content_type="text/plain; charset=utf-8")


def _shelf(sort: Sort) -> list[ProductSummary]:
    found = find_products(ProductFilter(sort=sort)).first(3 * PER_SHELF)
    return [summary for summary in found if summary.is_sure][:PER_SHELF]


def _commonest_brands(summaries: QuerySet[ProductSummary]) -> list[str]:
    """Something to browse by, where the shops give no categories."""
    brands = [brand for brand in summaries.values_list("brand", flat=True)[:BRAND_SAMPLE] if brand]
    spellings = {brand.casefold(): brand for brand in reversed(brands)}
    commonest = Counter(map(str.casefold, brands)).most_common(BRANDS)
    return [spellings[brand] for brand, count in commonest if count > 1]
