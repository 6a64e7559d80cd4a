"""A shop's overview: its visit as it runs, its health and its templates."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from comparator.catalogue.shipping import propose_rule
from comparator.console.pages import page
from comparator.shops.models import Shop
from comparator.visits.models import QueueEntry, ShopState, Visit
from comparator.visits.scheduling import request_visit, stop_visit

VISITS_SHOWN = 10
ADDRESSES_SHOWN = 30


def overview(request: HttpRequest, pk: int) -> HttpResponse:
    shop = get_object_or_404(Shop, pk=pk)
    visits = list(shop.visits.all()[:VISITS_SHOWN])
    state = ShopState.objects.filter(shop=shop).first()
    troubled = (QueueEntry.State.FAILED, QueueEntry.State.SET_ASIDE)
    return page(
        request,
        "shop",
        shop.name,
        shop=shop,
        state=state,
        meta_tags=list(state.home_meta_tags.items()) if state else [],
        visits=visits,
        visit=visits[0] if visits else None,
        offers=shop.offers.current().count(),
        proposal=propose_rule(shop),
        templates=shop.templates.defer("wrapper", "fingerprint", "expression"),
        troubled=visits[0].queue.filter(state__in=troubled)[:ADDRESSES_SHOWN] if visits else [],
        followed=shop.pages.filter(is_followed=True),
    )


def progress(request: HttpRequest, pk: int) -> HttpResponse:
    visit = Visit.objects.filter(shop=pk).first()
    return render(request, "admin/console/_progress.html", {"visit": visit})


@require_POST
def start(request: HttpRequest, pk: int) -> HttpResponse:
    kind = Visit.Kind.REFRESH if "refresh" in request.POST else Visit.Kind.CRAWL
    shop = get_object_or_404(Shop.objects.exclude(url="", feed_url=""), pk=pk)
    if "whole_shop" in request.POST:
        Shop.objects.filter(pk=pk).update(followed_pages_only=False)
    request_visit(shop, kind)
    return redirect("admin:console_shop", pk)


@require_POST
def stop(request: HttpRequest, pk: int) -> HttpResponse:
    if visit := get_object_or_404(Shop, pk=pk).visits.unfinished().first():
        stop_visit(visit)
    return redirect("admin:console_shop", pk)
