from typing import Any

from django import forms
from django.contrib import admin
from django.utils import timezone

from comparator.catalogue.rates import site_currency
from comparator.core.admin import OneRowAdmin
from comparator.core.money import plain
from comparator.retail.digest import possible_recipients
from comparator.retail.models import DigestState, RetailSettings
from comparator.shops.models import Shop


class RetailSettingsForm(forms.ModelForm):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.initial["undercut_by"] = plain(self.instance.undercut_by, site_currency())
        self.fields["recipients"] = forms.ModelMultipleChoiceField(
            possible_recipients(),
            required=False,
            widget=forms.CheckboxSelectMultiple,
            label="Mail it to",
            help_text="Staff with an email address are listed; on a private site, every such user.",
        )


@admin.register(RetailSettings)
class RetailSettingsAdmin(OneRowAdmin):
    form = RetailSettingsForm
    readonly_fields = ["next_digest"]
    fieldsets = [
        (
            "Suggested prices",
            {"fields": ["undercut_by", "min_margin", "included_tax", "needs_confirmed_stock"]},
        ),
        ("Daily digest of rivals", {"fields": ["recipients", "next_digest"]}),
    ]

    def next_digest(self, rule: RetailSettings) -> str:
        if not Shop.objects.filter(is_own=True).exists():
            return "None until you mark a shop as your own, in that shop's settings."
        state = DigestState.objects.first() or DigestState()
        when = f"{timezone.localtime(state.due_at):%Y-%m-%d %H:%M %Z}"
        if state.has_failed:
            return f"The mail server did not take the last one. The next try is at {when}."
        return f"{when}, if anything has changed by then."
