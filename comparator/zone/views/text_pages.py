from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from comparator.core.models import TextPage
from comparator.zone.caching import shared_page


@shared_page
def text_page(request: HttpRequest, slug: str) -> HttpResponse:
    found = get_object_or_404(TextPage, slug=slug.replace("\0", ""))
    return render(request, "zone/text_page.html", {"text_page": found})
