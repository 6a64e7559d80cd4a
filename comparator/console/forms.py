from datetime import timedelta
from typing import Any

from django import forms

from comparator.core.money import plain
from comparator.shops.models import MAX_URL_LENGTH, Shop
from comparator.shops.registering import default_name, shop_address

INTERVALS = {
    timedelta(minutes=15): "15 minutes",
    timedelta(hours=1): "1 hour",
    timedelta(hours=6): "6 hours",
    timedelta(days=1): "1 day",
    timedelta(days=3): "3 days",
    timedelta(days=7): "1 week",
}
LEFT_TO_DEFAULTS = ("depth", "max_pages", "delay", "visit_interval", "tax_rate")


class ShopForm(forms.ModelForm):
    """Only the address is needed."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        shop = self.instance
        intervals = {shop.visit_interval: str(shop.visit_interval)} | INTERVALS
        self.fields["visit_interval"] = forms.TypedChoiceField(
            choices=[(span.total_seconds(), intervals[span]) for span in sorted(intervals)],
            coerce=lambda seconds: timedelta(seconds=float(seconds)),
            empty_value=None,
        )
        self.initial["visit_interval"] = shop.visit_interval.total_seconds()
        for name in ("shipping_flat", "free_shipping_from"):
            self.initial[name] = plain(getattr(shop, name), shop.currency)
        for name in ("name", *LEFT_TO_DEFAULTS):
            self.fields[name].required = False
        if "url" in self.fields:
            self.fields["url"].required = not shop.pk
            self.fields["url"].help_text = "Its home page, or the part of a site that you want."

    def clean_url(self) -> str:
        address = self.cleaned_data["url"] and shop_address(self.cleaned_data["url"])
        if address and (known := Shop.objects.filter(url=address).first()):
            raise forms.ValidationError(f"This address is registered already, as {known}.")
        return address

    def clean_feed_url(self) -> str:
        return self.cleaned_data["feed_url"] and shop_address(self.cleaned_data["feed_url"])

    def clean_currency(self) -> str:
        return self.cleaned_data["currency"].upper()

    def clean(self) -> dict[str, Any]:
        super().clean()
        given = self.cleaned_data
        for name in LEFT_TO_DEFAULTS:
            if name in given and given[name] is None:
                given[name] = getattr(self.instance, name)
        given["name"] = (
            given.get("name") or self.instance.name or default_name(given.get("url", ""))
        )
        return given


class PageForm(forms.Form):
    url = forms.CharField(label="A product’s address", max_length=MAX_URL_LENGTH)
    allow_private = forms.BooleanField(label="Allow a private address", required=False)
