from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.cache import patch_cache_control
from django.views.decorators.http import require_safe

from comparator.catalogue.models import Product
from comparator.zone.thumbnails import request_thumbnail

KEPT_SECONDS = 24 * 3600


@require_safe
def picture(request: HttpRequest, pk: int) -> HttpResponse:
    """The thumbnail if we have it, and otherwise a placeholder, at once."""
    product = get_object_or_404(Product.objects.only("image_url"), pk=pk)
    thumbnail = request_thumbnail(product) if product.image_url else None
    if thumbnail and thumbnail.blob:
        response = HttpResponse(thumbnail.blob.read(), content_type="image/webp")
        patch_cache_control(response, public=True, max_age=KEPT_SECONDS)
        return response
    context = {"is_coming": thumbnail is not None and thumbnail.due_at is not None}
    response = render(request, "zone/placeholder.svg", context, content_type="image/svg+xml")
    patch_cache_control(response, no_store=True)
    return response
