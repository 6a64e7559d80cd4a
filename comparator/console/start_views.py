"""The first start: the site's name, country and currency, and then its first shop."""

from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from comparator.console.pages import page
from comparator.core.forms import SiteBasicsForm
from comparator.core.models import SiteSettings


@permission_required("core.change_sitesettings", raise_exception=True)
def first_start(request: HttpRequest) -> HttpResponse:
    posted = request.POST if request.method == "POST" else None
    form = SiteBasicsForm(posted, instance=SiteSettings.load())
    if not form.is_valid():
        return page(request, "first_start", "Set up your site", form=form)
    form.save()
    return redirect("admin:console_first_shop")


@require_safe
def first_shop(request: HttpRequest) -> HttpResponse:
    return page(request, "first_shop", "Add your first shop")
