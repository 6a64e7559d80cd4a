"""Held prices and shoppers' reports, each settled in one click."""

from decimal import Decimal
from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils import timezone

from comparator.catalogue import counts
from comparator.catalogue.admin.base import RecordAdmin
from comparator.catalogue.corrections import confirm_price, correct_price
from comparator.catalogue.doubts import DOUBTS_IN_WORDS, Price
from comparator.catalogue.models import PriceObservation, ProblemReport

SHOWN_AT_ONCE = 30


@admin.register(ProblemReport)
class AttentionAdmin(RecordAdmin):
    def get_urls(self) -> list[URLPattern]:
        observations, reports = PriceObservation.objects.all(), ProblemReport.objects.all()
        return [
            path("", self.admin_site.admin_view(self.changelist_view), name="catalogue_attention"),
            self.button("confirm", observations, _confirm, "change_offer"),
            self.button("correct", observations, _correct, "change_offer"),
            self.button("resolve", reports, _resolve, "change_problemreport"),
            *super().get_urls(),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        held = PriceObservation.objects.held().filter(offer__retired_at=None)
        oldest = held.select_related("offer__shop").order_by("observed_at")[:SHOWN_AT_ONCE]
        reports = ProblemReport.objects.filter(resolved_at=None).select_related("offer__shop")
        return self.page(
            request,
            "attention",
            "Needs attention",
            held=[_explain(observation) for observation in oldest],
            held_count=counts.held_prices(),
            reports=reports.order_by("pk")[:SHOWN_AT_ONCE],
            report_count=counts.open_problem_reports(),
        )


def _explain(held: PriceObservation) -> dict[str, Any]:
    doubt, price = held.doubt or {}, Price.of(held)
    alternatives = {}
    for rival in doubt.get("rivals", []):
        rival_price = Price(Decimal(rival["amount"]), rival["currency"] or held.currency)
        alternatives[rival_price] = {"label": "also on the page", "evidence": rival}
    if accepted := Price.of(held.offer):
        alternatives[accepted] = alternatives.get(accepted, {}) | {"label": "the price before"}
    return {
        "observation": held,
        "price": price,
        "reason": DOUBTS_IN_WORDS.get(doubt.get("reason", ""), ""),
        "alternatives": [{"price": p, **about} for p, about in alternatives.items() if p != price],
    }


def _confirm(request: HttpRequest, held: PriceObservation) -> str:
    confirm_price(held)
    return f"Confirmed {Price.of(held)} for “{held.offer}”."


def _correct(request: HttpRequest, held: PriceObservation) -> str:
    unreadable = "Type the right price as a number, such as 19.99."
    field = forms.DecimalField(error_messages={"required": unreadable, "invalid": unreadable})
    amount = field.clean(request.POST.get("amount"))
    correct_price(held, amount, request.POST.get("currency", "").strip().upper())
    return f"Corrected the price of “{held.offer}”."


def _resolve(request: HttpRequest, report: ProblemReport) -> str:
    report.resolved_at = timezone.now()
    report.save(update_fields=["resolved_at"])
    return "The report is closed."
