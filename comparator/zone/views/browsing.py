"""Categories and shops."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from comparator.analysis.categories import analyse_category, category_path
from comparator.analysis.standings import analyse_shop, overall_standings
from comparator.catalogue.models import Category, FormerCategory
from comparator.shops.models import Shop
from comparator.zone.addresses import redirect_if_moved
from comparator.zone.caching import shared_page

SHOPS_PER_PAGE = 48


@shared_page
def categories(request: HttpRequest) -> HttpResponse:
    return render(request, "zone/categories.html", {"analysis": analyse_category()})


@shared_page
def category(request: HttpRequest, pk: int, slug: str = "") -> HttpResponse:
    category = Category.objects.select_related("parent__parent").filter(pk=pk).first()
    if category is None:
        successors = FormerCategory.objects.filter(former_id=pk).values("category")
        category = get_object_or_404(Category, pk__in=successors)
    if moved := redirect_if_moved(request, category, pk, slug):
        return moved
    context = {
        "canonical": request.build_absolute_uri(category.get_absolute_url()),
        "category": category,
        "path": category_path(category.parent),
        "analysis": analyse_category(category),
    }
    return render(request, "zone/category.html", context)


@shared_page
def shops(request: HttpRequest) -> HttpResponse:
    page = Paginator(Shop.objects.all(), SHOPS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "zone/shops.html", {"page": page, "standings": overall_standings(page)})


@shared_page
def shop(request: HttpRequest, pk: int) -> HttpResponse:
    shop = get_object_or_404(Shop, pk=pk)
    return render(request, "zone/shop.html", {"shop": shop, "analysis": analyse_shop(shop)})
