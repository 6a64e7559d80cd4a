"""Reading one product's address, and following just that page."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from comparator.console.forms import PageForm
from comparator.console.pages import page
from comparator.visits.following import PageProblem, follow_page, preview_page, unfollow_page
from comparator.visits.models import Address
from extraction.values import Evidence, Reading

SHOWN = (
    "name", "price", "currency", "old_price", "shipping", "availability", "condition", "brand",
    "sku", "gtin", "mpn", "colour", "category", "rating", "review_count", "image", "description",
    "specs",
)  # fmt: skip


def read_page(request: HttpRequest) -> HttpResponse:
    form, reading = PageForm(request.POST if request.method == "POST" else None), None
    if form.is_valid():
        asked = form.cleaned_data["url"], form.cleaned_data["allow_private"]
        try:
            if "follow" in request.POST:
                offer = follow_page(*asked)
                messages.success(request, f"Following {offer}.")
                return redirect("admin:console_shop", offer.shop_id)
            reading = preview_page(*asked)
        except PageProblem as problem:
            form.add_error("url", str(problem))
    values = _values(reading) if reading else []
    return page(request, "read_page", "Read one page", form=form, reading=reading, values=values)


@require_POST
def unfollow(request: HttpRequest, pk: int) -> HttpResponse:
    address = get_object_or_404(Address, pk=pk)
    unfollow_page(address)
    return redirect("admin:console_shop", address.shop_id)


def _values(reading: Reading) -> list[tuple[str, object, Evidence | None]]:
    values = {name: getattr(reading, name) for name in SHOWN}
    values["category"] = " > ".join(reading.category)
    values["specs"] = "; ".join(f"{name}: {value}" for name, value in reading.specs.items())
    return [
        (name.replace("_", " "), value, reading.sources.get(name))
        for name, value in values.items()
        if value not in (None, "")
    ]
