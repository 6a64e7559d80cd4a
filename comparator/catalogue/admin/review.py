"""The queue of unsure pairs, and the list of decisions that can be undone."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern

from comparator.catalogue.admin.base import CappedPaginator, RecordAdmin, user_of
from comparator.catalogue.curating import keep_apart, merge_products, undo
from comparator.catalogue.doubts import Price
from comparator.catalogue.models import Edit, Offer, Product, UnsurePair
from comparator.catalogue.products.merging import survivor
from extraction.titles.words import compact, fold

SHOWN_MATES = 5


@admin.register(UnsurePair)
class ReviewAdmin(RecordAdmin):
    def get_urls(self) -> list[URLPattern]:
        pairs = UnsurePair.objects.all()
        return [
            self.button("same", pairs, _same, "change_product"),
            self.button("different", pairs, _different, "change_product"),
            *super().get_urls(),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        queue = UnsurePair.objects.open().order_by("-probability", "pk")
        page = CappedPaginator(queue, 1).get_page(request.GET.get("page"))
        pair = next(iter(page), None)
        answers = Edit.objects.filter(user=user_of(request), undone_at=None)
        return self.page(
            request,
            "review",
            "Are these the same product?" if pair else "Review queue",
            pair=pair,
            page=page,
            sides=[_side(pair.first, pair.second), _side(pair.second, pair.first)] if pair else [],
            last_edit=answers.filter(kind__in=(Edit.Kind.MERGE, Edit.Kind.KEEP_APART)).last(),
        )


@admin.register(Edit)
class EditAdmin(RecordAdmin):
    def get_urls(self) -> list[URLPattern]:
        return [
            self.button("undo", Edit.objects.all(), _undo, "change_product"),
            *super().get_urls(),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        edits = Edit.objects.select_related("user").defer("before").order_by("-pk")
        page = CappedPaginator(edits, self.list_per_page).get_page(request.GET.get("page"))
        return self.page(request, "edits", "Product edits", page=page)


def _side(offer: Offer, other: Offer) -> dict[str, Any]:
    theirs = {compact(fold(word)) for word in other.name.split()} | {""}
    mates = Offer.objects.current().filter(product=offer.product).exclude(pk=offer.pk)
    return {
        "offer": offer,
        "price": Price.of(offer),
        "words": [(word, compact(fold(word)) not in theirs) for word in offer.name.split()],
        "mates": mates.select_related("shop")[:SHOWN_MATES],
    }


def _products(pair: UnsurePair) -> list[Product]:
    return [offer.product for offer in (pair.first, pair.second) if offer.product]


def _same(request: HttpRequest, pair: UnsurePair) -> str:
    products = _products(pair)
    return f"{merge_products(survivor(products), products, user_of(request))}."


def _different(request: HttpRequest, pair: UnsurePair) -> str:
    one, other = _products(pair)
    return f"{keep_apart(one, other, user_of(request))}."


def _undo(request: HttpRequest, edit: Edit) -> str:
    undo(edit)
    return f"Undone: {edit}."
