from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from comparator.analysis.personal import suggest_for
from comparator.analysis.products import summaries_of
from comparator.core.repeatable import repeatable
from comparator.zone.history import History

CONFIRMATIONS = {
    "clear": _("Your history is cleared."),
    "off": _("Suggestions are off, and your history is cleared."),
    "on": _("Suggestions are on."),
}


@repeatable
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def for_you(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _render(request, "zone/for_you.html")
    action = request.POST.get("action", "")
    if action not in CONFIRMATIONS:
        return HttpResponseBadRequest(_("The action must be clear, off or on."))
    messages.success(request, CONFIRMATIONS[action])
    is_off = History.of(request).is_off if action == "clear" else action == "off"
    response = redirect("zone:for_you")
    History(is_off=is_off).save(response)
    return response


@never_cache
@require_safe
def shelf(request: HttpRequest) -> HttpResponse:
    """The part that the home page loads, since its own copy is shared."""
    return _render(request, "zone/parts/for_you_shelf.html")


def _render(request: HttpRequest, template: str) -> HttpResponse:
    history = History.of(request)
    viewed = summaries_of(history.viewed)
    suggestions = suggest_for(viewed, history.searches)
    context = {"history": history, "viewed": viewed, "suggestions": suggestions}
    return render(request, template, context)
