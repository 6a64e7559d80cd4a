"""The site's own look, which every page needs. Each address names what it gives, so it keeps."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, HttpResponseServerError
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.utils.functional import SimpleLazyObject
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from comparator.core.colours import palette
from comparator.core.models import Blob, SiteSettings, TextPage

KEPT_SECONDS = 7 * 24 * 3600


def site_context(request: HttpRequest) -> dict[str, Any]:
    """Read for each page that is drawn, so that no process shows an old name."""
    return {
        "site_settings": SimpleLazyObject(SiteSettings.load),
        "footer_pages": TextPage.objects.filter(is_in_footer=True).defer("text"),
    }


@login_not_required
@require_safe
@cache_control(public=True, max_age=KEPT_SECONDS)
def theme(request: HttpRequest, colour: str) -> HttpResponse:
    css = render_to_string("core/theme.css", {"colours": palette(f"#{colour}")})
    return HttpResponse(css, content_type="text/css")


@login_not_required
@require_safe
@cache_control(public=True, max_age=KEPT_SECONDS)
def logo(request: HttpRequest, version: int) -> HttpResponse:
    """The present logo, whatever the version: mails that were sent name a former one."""
    blob = get_object_or_404(Blob, pk__in=SiteSettings.objects.values("logo"))
    return HttpResponse(blob.read(), content_type="image/png")


def server_error(request: HttpRequest) -> HttpResponse:
    try:
        site = SiteSettings.load()
    except DatabaseError:
        site = SiteSettings()
    return HttpResponseServerError(render_to_string("500.html", {"site_settings": site}))
