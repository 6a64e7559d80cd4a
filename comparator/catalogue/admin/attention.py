"""Held prices and shoppers' reports, each settled in one click."""

from decimal import Decimal
from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils import timezone

from comparator.catalogue import counts
from comparator.catalogue.admin.base import RecordAdmin
from comparator.catalogue.admin.price_buttons import answer_jump, confirm, correct, present_price
from comparator.catalogue.doubts import DOUBTS_IN_WORDS, Price
from comparator.catalogue.models import Offer, PriceObservation, ProblemReport
from comparator.catalogue.shop_jumps import ShopJump, shop_jumps
from comparator.shops.models import Shop

SHOWN_AT_ONCE = 30


@admin.register(ProblemReport)
class AttentionAdmin(RecordAdmin):
    def get_urls(self) -> list[URLPattern]:
        observations, reports = PriceObservation.objects.all(), ProblemReport.objects.all()
        return [
            path("", self.admin_site.admin_view(self.changelist_view), name="catalogue_attention"),
            self.button("confirm", observations, confirm, "change_offer"),
            self.button("correct", observations, correct, "change_offer"),
            self.button("answer_jump", Shop.objects.all(), answer_jump, "change_offer"),
            self.button("resolve", reports, _resolve, "change_problemreport"),
            *super().get_urls(),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        held = counts.single_holds().select_related("offer__shop").order_by("observed_at")
        explained = [_explain(observation) for observation in held[:SHOWN_AT_ONCE]]
        for offer in counts.outliers().select_related("shop").order_by("pk")[:SHOWN_AT_ONCE]:
            if (row := present_price(offer)) and row.status != PriceObservation.Status.HELD:
                explained.append(_explain_outlier(offer, row))
        reports = ProblemReport.objects.filter(resolved_at=None).select_related("offer__shop")
        reported = [(r, present_price(r.offer)) for r in reports.order_by("pk")[:SHOWN_AT_ONCE]]
        return self.page(
            request,
            "attention",
            "Needs attention",
            jumps=[(jump, _examples(jump)) for jump in shop_jumps()],
            held=explained,
            held_count=counts.single_held_prices(),
            reports=[(report, row, row and Price.of(row)) for report, row in reported],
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
        "evidence": doubt.get("evidence"),
        "reason": DOUBTS_IN_WORDS.get(doubt.get("reason", ""), ""),
        "alternatives": [{"price": p, **about} for p, about in alternatives.items() if p != price],
    }


def _explain_outlier(offer: Offer, row: PriceObservation) -> dict[str, Any]:
    rival = Price(offer.rival_price or Decimal(0), offer.currency)
    return {
        "observation": row,
        "price": Price.of(row),
        "evidence": offer.sources.get("price"),
        "reason": f"Every other shop asks {rival} or more. It may also be another product.",
    }


def _examples(jump: ShopJump) -> list[tuple[Offer, Price | str, Price | None]]:
    return [(held.offer, Price.of(held.offer) or "new", Price.of(held)) for held in jump.examples]


def _resolve(request: HttpRequest, report: ProblemReport) -> str:
    report.resolved_at = timezone.now()
    report.save(update_fields=["resolved_at"])
    return "The report is closed."
