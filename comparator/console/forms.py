from datetime import timedelta
from typing import Any

from django import forms
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils.html import format_html

from comparator.core.money import plain
from comparator.imports.forms import FeedAddressInput
from comparator.shops.models import MAX_URL_LENGTH
from comparator.shops.registering import (
    default_name,
    feed_address,
    known_from_feeds,
    registered_at,
    shop_address,
    unregistered_address,
)

INTERVALS = {timedelta(hours=hours) for hours in (0.25, 1, 6, 24, 3 * 24, 7 * 24)}
LEFT_TO_DEFAULTS = ("depth", "max_pages", "delay", "visit_interval", "tax_rate")


def _in_words(span: timedelta) -> str:
    """In the largest unit that is exact."""
    for unit in ("week", "day", "hour", "minute"):
        count, rest = divmod(span, timedelta(**{f"{unit}s": 1}))
        if not rest:
            return f"{count} {unit}{pluralize(count)}"
    return str(span)


class ShopForm(forms.ModelForm):
    """Only the address is needed."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        shop = self.instance
        intervals = sorted(INTERVALS | {shop.visit_interval})
        self.fields["visit_interval"] = forms.TypedChoiceField(
            choices=[(span.total_seconds(), _in_words(span)) for span in intervals],
            coerce=lambda seconds: timedelta(seconds=float(seconds)),
            empty_value=None,
        )
        self.initial["visit_interval"] = shop.visit_interval.total_seconds()
        for name in ("shipping_flat", "free_shipping_from"):
            self.initial[name] = plain(getattr(shop, name), shop.currency)
        self.fields["feed_url"].widget = FeedAddressInput()
        for name in ("name", *LEFT_TO_DEFAULTS):
            self.fields[name].required = False
        if "url" in self.fields:
            self.fields["url"].required = not shop.pk
            self.fields["url"].help_text = "Its home page, or the part of a site that you want."

    def clean_url(self) -> str:
        known = self.cleaned_data["url"] and registered_at(shop_address(self.cleaned_data["url"]))
        if known and known.followed_pages_only:
            advice = 'You follow single pages of this shop. <a href="{}">Crawl the whole shop</a>.'
            overview = reverse("admin:console_shop", args=[known.pk])
            raise forms.ValidationError(format_html(advice, overview))
        address = self.cleaned_data["url"] and unregistered_address(self.cleaned_data["url"])
        if address and not self.instance.pk and (fed := known_from_feeds(address)):
            advice = 'This shop is known from a feed. Add the address to <a href="{}">{}</a>.'
            settings = reverse("admin:shops_shop_change", args=[fed.pk])
            raise forms.ValidationError(format_html(advice, settings, fed))
        return address

    def clean_feed_url(self) -> str:
        return (url := self.cleaned_data["feed_url"]) and feed_address(url, self.instance.feed_url)

    def clean_logo_url(self) -> str:
        return (url := self.cleaned_data["logo_url"]) and shop_address(url)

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
