"""Exchange rates: the ECB's, and the admin's own for the rest."""

from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from comparator.catalogue import counts
from comparator.catalogue.admin.base import CatalogueAdmin
from comparator.catalogue.models import ExchangeRate
from comparator.catalogue.rates import packaged_rates, site_currency


class RateForm(forms.ModelForm):
    class Meta:
        model = ExchangeRate
        fields = ["currency", "per_euro", "date"]
        help_texts = {"per_euro": "How many units of this currency one euro buys."}

    def clean_currency(self) -> str:
        code = self.cleaned_data["currency"].upper()
        if code == "EUR":
            raise ValidationError("Rates are per euro, so the euro needs none.")
        return code


@admin.register(ExchangeRate)
class ExchangeRateAdmin(CatalogueAdmin):
    form = RateForm

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"date": timezone.localdate(), **super().get_changeform_initial_data(request)}

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        in_use = {rate.currency: rate for rate in (*packaged_rates(), *ExchangeRate.objects.all())}
        return self.page(
            request,
            "rates",
            "Exchange rates",
            rates=sorted(in_use.values(), key=lambda rate: (not rate.is_manual, rate.currency)),
            currency=site_currency(),
            missing=counts.currencies_without_rate(),
        )

    def save_model(self, request: HttpRequest, obj: ExchangeRate, form: Any, change: bool) -> None:
        obj.is_manual = True
        obj.save()
