from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.cache import patch_cache_control
from django.views.decorators.http import require_safe

from comparator.catalogue.models import Product
from comparator.core.models import Blob, SiteSettings
from comparator.shops.models import Shop
from comparator.zone.caching import shared_page
from comparator.zone.models import FetchedPicture
from comparator.zone.sharing import share_picture
from comparator.zone.thumbnails import request_logo, request_thumbnail

KEPT_SECONDS = 24 * 3600


@require_safe
def picture(request: HttpRequest, pk: int) -> HttpResponse:
    """The thumbnail if we have it, and otherwise a placeholder, at once."""
    blob, thumbnail = _product_picture(pk)
    return _kept(blob) if blob else _placeholder(request, "zone/placeholder.svg", thumbnail)


@require_safe
def shop_logo(request: HttpRequest, pk: int) -> HttpResponse:
    shop = get_object_or_404(Shop, pk=pk)
    logo = request_logo(shop) if shop.logo_url else None
    if logo and logo.blob:
        return _kept(logo.blob)
    return _placeholder(request, "zone/initial.svg", logo, shop=shop)


@shared_page
def share_site(request: HttpRequest) -> HttpResponse:
    return HttpResponse(share_picture(SiteSettings.load()), content_type="image/jpeg")


@shared_page
def share_product(request: HttpRequest, pk: int) -> HttpResponse:
    blob, _ = _product_picture(pk)
    return HttpResponse(share_picture(SiteSettings.load(), blob), content_type="image/jpeg")


def _product_picture(pk: int) -> tuple[Blob | None, FetchedPicture | None]:
    product = get_object_or_404(Product.objects.visible().only("image_url", "picture"), pk=pk)
    if product.picture or not product.image_url:
        return product.picture, None
    thumbnail = request_thumbnail(product)
    return thumbnail.blob, thumbnail


def _kept(blob: Blob) -> HttpResponse:
    response = HttpResponse(blob.read(), content_type="image/webp")
    patch_cache_control(response, public=True, max_age=KEPT_SECONDS)
    return response


def _placeholder(
    request: HttpRequest, template: str, awaited: FetchedPicture | None, **context: object
) -> HttpResponse:
    context["is_coming"] = awaited is not None and awaited.due_at is not None
    response = render(request, template, context, content_type="image/svg+xml")
    patch_cache_control(response, no_store=True)
    return response
