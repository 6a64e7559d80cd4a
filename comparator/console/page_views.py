"""Reading one product's address, and following just that page. The worker does the fetching."""

from typing import Any

from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from comparator.console.forms import PageForm
from comparator.console.pages import page
from comparator.shops.models import ShopPage
from comparator.visits.following import unfollow_page
from comparator.visits.models import PageRequest

SHOWN = (
    "name", "price", "currency", "old_price", "shipping", "availability", "condition", "brand",
    "sku", "gtin", "mpn", "colour", "category", "rating", "review_count", "image", "description",
    "specs",
)  # fmt: skip
TITLE = "Read one page"


def read_page(request: HttpRequest) -> HttpResponse:
    form = PageForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return page(request, "read_page", TITLE, form=form)
    asked = PageRequest.objects.create(**form.cleaned_data, follow="follow" in request.POST)
    return redirect("admin:console_page_request", asked.pk)


def page_request(request: HttpRequest, pk: int) -> HttpResponse:
    asked = PageRequest.objects.filter(pk=pk).first()
    if asked is None:
        return redirect("admin:console_read_page")
    if asked.shop_id:
        messages.success(request, asked.summary)
        return redirect("admin:console_shop", asked.shop_id)
    form, reading = PageForm(initial=model_to_dict(asked)), asked.reading
    values = _values(reading) if reading else []
    response = page(
        request, "read_page", TITLE, form=form, asked=asked, reading=reading, values=values
    )
    if not asked.is_finished:
        response["Refresh"] = "2"
    return response


@require_POST
def unfollow(request: HttpRequest, pk: int) -> HttpResponse:
    followed = get_object_or_404(ShopPage, pk=pk)
    unfollow_page(followed)
    return redirect("admin:console_shop", followed.shop_id)


def _values(reading: dict[str, Any]) -> list[tuple[str, object, object]]:
    """Each field that was read, with its value and its evidence."""
    values = {name: reading[name] for name in SHOWN}
    values["availability"] = (reading["availability"] or "").replace("_", " ")
    values["category"] = " > ".join(reading["category"])
    values["specs"] = "; ".join(f"{name}: {value}" for name, value in reading["specs"].items())
    return [
        (name.replace("_", " "), value, reading["sources"].get(name))
        for name, value in values.items()
        if value not in (None, "")
    ]
