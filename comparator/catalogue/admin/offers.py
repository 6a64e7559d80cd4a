"""Offers: what was read, from where, and the price history."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.utils import unquote
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import URLPattern

from comparator.catalogue.admin import price_buttons
from comparator.catalogue.admin.base import CappedPaginator, RecordAdmin
from comparator.catalogue.counts import MOST_COUNTED
from comparator.catalogue.doubts import Price
from comparator.catalogue.models import Offer, PriceObservation
from comparator.core.money import plain
from extraction.values import Availability

HISTORY_PER_PAGE = 50
_AMOUNTS = ("price", "old_price", "shipping", "free_shipping_from")
_READ_FIELDS = (
    "name", *_AMOUNTS, "availability", "condition", "brand", "sku", "gtin", "mpn", "colour",
    "category_path", "rating", "review_count", "image_url", "description",
)  # fmt: skip
_STATES = {
    "current": Q(retired_at=None),
    "held": Q(retired_at=None) & (Q(is_held=True) | Q(rival_price__isnull=False)),
    "unpriced": Q(retired_at=None, price=None),
    "sold-out": Q(retired_at=None, availability=Availability.OUT_OF_STOCK),
    "retired": Q(retired_at__isnull=False),
}


class StateFilter(admin.SimpleListFilter):
    title = parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(state, state.capitalize()) for state in _STATES]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Offer]) -> QuerySet[Offer]:
        return queryset.filter(_STATES.get(self.value() or "", Q()))


@admin.register(Offer)
class OfferAdmin(RecordAdmin):
    list_display = ["name", "shop", "shown_price", "state"]
    list_filter = [StateFilter]
    list_select_related = ["shop"]
    search_fields = ["name"]
    search_help_text = "Words of the name, a GTIN or the page's address."
    ordering = ["-pk"]
    sortable_by = ()

    @admin.display(description="price")
    def shown_price(self, offer: Offer) -> Price | None:
        return Price.of(offer)

    def state(self, offer: Offer) -> str:
        if offer.retired_at or offer.is_price_in_doubt:
            return "retired" if offer.retired_at else "price held"
        return offer.availability.replace("_", " ")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Offer], search_term: str
    ) -> tuple[QuerySet[Offer], bool]:
        """Each field is asked apart, in its own index. Together they would read every offer."""
        if not (typed := search_term.strip()):
            return queryset, False
        identified = queryset.filter(pk__in=Offer.objects.filter(Q(gtin=typed) | Q(url=typed)))
        if identified.exists():
            return identified, False
        named, _ = super().get_search_results(request, queryset, typed)
        newest = named.order_by("-pk").values_list("pk", flat=True)[:MOST_COUNTED]
        return queryset.filter(pk__in=list(newest)), False

    def get_urls(self) -> list[URLPattern]:
        observations, offers = PriceObservation.objects.all(), Offer.objects.all()
        return [
            self.button("strike", observations, price_buttons.strike, "change_offer"),
            self.button("restore", observations, price_buttons.restore, "change_offer"),
            self.button("read_again", offers, price_buttons.read_again, "change_offer"),
            self.button("retire", offers, price_buttons.retire, "change_offer"),
            self.button("reinstate", offers, price_buttons.reinstate, "change_offer"),
            *super().get_urls(),
        ]

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        offer = self.get_object(request, unquote(object_id))
        if offer is None:
            raise Http404
        history = offer.observations.order_by("-observed_at", "-pk")
        page = CappedPaginator(history, HISTORY_PER_PAGE).get_page(request.GET.get("page"))
        rows = [(row, Price.of(row)) for row in page]
        return self.page(
            request,
            "offer",
            offer.name,
            offer=offer,
            present=price_buttons.present_price(offer),
            read=_read(offer),
            specs=offer.specs.items(),
            page=page,
            history=rows,
        )


def _read(offer: Offer) -> list[dict[str, Any]]:
    lines = []
    for name in _READ_FIELDS:
        value = getattr(offer, name)
        if value is None or value == "":
            continue
        if name in _AMOUNTS:
            value = f"{plain(value, offer.currency)} {offer.currency}"
        elif name == "availability":
            value = value.replace("_", " ")
        label = getattr(Offer, name).field.verbose_name
        lines.append({"label": label, "value": value, **offer.sources.get(name, {})})
    return lines
