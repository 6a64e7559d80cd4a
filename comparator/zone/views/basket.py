from collections import Counter
from datetime import timedelta
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST

from comparator.analysis.basket import (
    MAX_LINES,
    MAX_QUANTITY,
    BasketError,
    Item,
    plan_basket,
    read_lines,
    spell_items,
)
from comparator.analysis.products import final_ids
from comparator.catalogue.loading import colour_key
from comparator.catalogue.models import Product
from comparator.core.repeatable import repeatable
from comparator.zone.cookies import read_cookie, write_cookie
from comparator.zone.forms import whole_numbers

COOKIE = "basket"
KEPT_FOR = timedelta(days=90)
MAX_SPELLED = 2500  # a browser drops a cookie of more than 4 kB
SHOP_CAPS = (1, 2, 3, 4, 5)

Quantities = dict[Item, int]


@repeatable
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def basket(request: HttpRequest) -> HttpResponse:
    """The shopper's own basket, or the one that `?items=12:2,15:1&shops=2` spells out."""
    if request.method == "POST":
        return _edit(request)
    is_shared = "items" in request.GET
    source = request.GET if is_shared else read_cookie(request, COOKIE)
    quantities: Quantities = {}
    shop_cap, plan, refusal = _shop_cap(source), None, None
    try:
        quantities = _current(read_lines(source.get("items", "")))
        plan = plan_basket(quantities, shop_cap) if quantities else None
    except BasketError as error:
        refusal = error  # lines that could be read are still shown, so they can be put right
    products = Product.objects.in_bulk([item.product for item in quantities])
    context = {
        "lines": [(item, products[item.product], n) for item, n in quantities.items()],
        "error": refusal,
        "plan": plan,
        "saving": plan and plan.single and plan.split and plan.single.total - plan.split.total,
        "is_shared": is_shared,
        "shared_query": urlencode(_spell(quantities, shop_cap), safe=":,"),
        "shop_cap": shop_cap,
        "caps": sorted({*SHOP_CAPS, shop_cap or 1}),
        "max_quantity": MAX_QUANTITY,
    }
    return render(request, "zone/basket.html", context, status=400 if refusal else 200)


@csrf_exempt
@require_POST
def add_to_basket(request: HttpRequest, pk: int) -> HttpResponse:
    """Its button is on shared pages, which cannot hold a token, so we check the sender's origin."""
    own_origin = f"{request.scheme}://{request.get_host()}"
    if request.headers.get("Origin", own_origin) != own_origin:
        raise PermissionDenied
    saved = read_cookie(request, COOKIE)
    quantities = read_lines(saved.get("items", ""))
    item = Item(pk, colour_key(request.POST.get("colour", "")))
    quantities[item] = quantities.get(item, 0) + 1
    return _save(request, quantities, _shop_cap(saved))


def _edit(request: HttpRequest) -> HttpResponse:
    """Apply only what the form changed, so that another tab's changes stay."""
    posted, saved = request.POST, read_cookie(request, COOKIE)
    own, typed = _current(read_lines(saved.get("items", ""))), _typed(posted)
    if typed is None or len(typed) > MAX_LINES:
        messages.error(request, _too_many_lines() if typed else _bad_quantity())
        return redirect(_link(posted["shared"]) if "shared" in posted else "zone:basket")
    if "shared" not in posted:
        shown = dict(zip(typed, whole_numbers(posted.getlist("shown")), strict=False))
        own |= _following_merges({item: n for item, n in typed.items() if n != shown.get(item)})
        return _save(request, own, _shop_cap(posted))
    if "adopt" in posted:
        # The larger quantity rather than the sum, in case the form is sent twice.
        return _save(request, dict(Counter(own) | Counter(_current(typed))), _shop_cap(saved))
    return redirect(_link(urlencode(_spell(typed, _shop_cap(posted)), safe=":,")))


def _save(request: HttpRequest, quantities: Quantities, cap: int | None) -> HttpResponse:
    response = redirect("zone:basket")
    if any(quantity > MAX_QUANTITY for quantity in quantities.values()):
        messages.error(request, _bad_quantity())
    elif sum(map(bool, quantities.values())) > MAX_LINES:
        messages.error(request, _too_many_lines())
    elif len(_spell(quantities, cap)["items"]) > MAX_SPELLED:
        messages.error(request, _("The basket is full. Remove something first."))
    else:
        write_cookie(response, COOKIE, _spell(quantities, cap), KEPT_FOR)
    return response


def _typed(posted: QueryDict) -> Quantities | None:
    """The form's lines in order, with 0 for those it removes. None if one is unreadable."""
    lines = [
        f"{item}:{0 if 'clear' in posted or item == posted.get('remove') else quantity}"
        for item, quantity in zip(
            posted.getlist("product"), posted.getlist("quantity"), strict=False
        )
    ]
    try:
        return read_lines(",".join(lines))
    except BasketError:
        return None


def _link(query: str) -> str:
    return reverse("zone:basket", query=QueryDict(query))


def _spell(quantities: Quantities, cap: int | None) -> dict[str, str]:
    """The basket as its cookie and its link hold it."""
    items = spell_items({item: quantity for item, quantity in quantities.items() if quantity})
    return {"items": items, "shops": str(cap)} if cap else {"items": items}


def _shop_cap(source: QueryDict | dict[str, Any]) -> int | None:
    return next(filter(None, whole_numbers([str(source.get("shops", ""))])), None)


def _current(quantities: Quantities) -> Quantities:
    """Follows merges, and drops products that do not exist."""
    if len(quantities) > MAX_LINES:
        raise BasketError(_too_many_lines())
    return {item: n for item, n in _following_merges(quantities).items() if n}


def _following_merges(quantities: Quantities) -> Quantities:
    became = final_ids([item.product for item in quantities])
    current: Counter[Item] = Counter()
    for item, quantity in quantities.items():
        if item.product in became:
            current[item._replace(product=became[item.product])] += quantity
    return dict(current)


def _too_many_lines() -> str:
    return _("A basket holds at most %(most)s different products.") % {"most": MAX_LINES}


def _bad_quantity() -> str:
    refusal = _("A quantity must be a whole number from 0 to %(most)s. Nothing was changed.")
    return refusal % {"most": MAX_QUANTITY}
