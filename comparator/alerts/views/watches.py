"""The watch list."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from comparator.alerts import addresses
from comparator.alerts.forms import WatchForm
from comparator.alerts.models import Alert, Watch
from comparator.alerts.views.accounts import broken_link, notice, posted, signed_in
from comparator.alerts.watching import target_today, watch_product
from comparator.analysis.current import up_to_date
from comparator.catalogue.loading import colour_key
from comparator.catalogue.models import Product, ProductSummary
from comparator.catalogue.rates import site_currency
from comparator.catalogue.summaries import summary_in_colour
from comparator.core.money import plain
from comparator.core.privacy import open_to_posts

ALERTS_SHOWN = 30


@login_required
@never_cache
def account(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    watches = user.watches.filter(product__is_hidden=False)
    alerts = Alert.objects.filter(watch__in=watches).select_related("watch__product")
    context = {
        "is_confirmed": bool(addresses.confirmed_address(user)),
        "watches": [
            (watch, _summary_of(watch))
            for watch in watches.select_related("product__summary").order_by("-pk")
        ],
        "alerts": alerts.prefetch_related("deliveries__channel")[:ALERTS_SHOWN],
    }
    return render(request, "alerts/account.html", context)


def _summary_of(watch: Watch) -> ProductSummary | None:
    if watch.colour:
        return summary_in_colour(watch.product, watch.colour)
    summary = getattr(watch.product, "summary", None)
    return up_to_date(summary) if summary else None


@login_required
@never_cache
def watch(request: HttpRequest, product_id: int) -> HttpResponse:
    user, product = (
        signed_in(request),
        get_object_or_404(Product.objects.visible(), pk=product_id).final,
    )
    colour = colour_key(request.GET.get("colour", ""))
    known = user.watches.filter(product=product, colour=colour).first()
    watched, summary = Watch(product=product, colour=colour), summary_in_colour(product, colour)
    shown: dict[str, object] = {"back_in_stock": not summary.total}
    if known:
        shown = {"target_price": plain(target_today(known), site_currency())}
    form = WatchForm(user, posted(request), instance=known, initial=shown)
    if form.is_valid():
        try:
            watch_product(user, product, colour=colour, **form.cleaned_data)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            messages.success(request, _("You are watching %s.") % watched)
            return redirect("alerts:account")
    context = {"form": form, "watch": watched, "summary": summary, "currency": site_currency()}
    return render(request, "alerts/watch.html", context)


@login_required
@require_POST
def unwatch(request: HttpRequest, product_id: int) -> HttpResponse:
    colour = colour_key(request.GET.get("colour", ""))
    watches = signed_in(request).watches.filter(colour=colour)
    # If its product was merged since the page was shown, the watch has moved with it.
    (watches.filter(product=product_id) or watches.filter(product__merged=product_id)).delete()
    return redirect("alerts:account")


@open_to_posts
@csrf_exempt  # mail programs post here themselves (RFC 8058); the signed link is the proof
@never_cache
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    if (named := addresses.unsubscribing(token)) is None:
        return broken_link(request)
    user_id, watch_id = named
    watches = Watch.objects.filter(user=user_id)
    if request.method != "POST":  # link scanners must not unsubscribe anyone
        context = {"watch": watches.filter(pk=watch_id).first()}
        return render(request, "alerts/unsubscribe.html", context)
    (watches if "all" in request.POST else watches.filter(pk=watch_id)).delete()
    return notice(request, _("You are unsubscribed"), _("Those alerts will not come any more."))
