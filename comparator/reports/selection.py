"""The filters that every report takes, and the products that they choose."""

import datetime
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from comparator.analysis.basket import BasketError, Item, read_lines
from comparator.analysis.search.filtering import ProductFilter, Sort, find_products
from comparator.analysis.search.forms import UNITS, SearchForm
from comparator.analysis.search.results import Found
from comparator.catalogue.models import Product, ProductSummary
from comparator.catalogue.rates import site_currency
from comparator.catalogue.summaries import refresh_expired_summaries
from comparator.reports.access import Audience
from comparator.reports.table import Money, ReportRefused, for_people
from comparator.zone.templatetags.display import specified, translated

BATCH_SIZE = 1000
FIRST_BATCH_SIZE = 50  # all that a preview needs
MANY_PRODUCTS = 5000
LATEST_DAY = datetime.date(9000, 1, 1)
EARLIEST_DAY = datetime.date(1970, 1, 1)


class _DayField(forms.DateField):
    """Only ISO dates, because 01/02/2026 is another day in another country."""

    input_formats = ["%Y-%m-%d"]
    widget = forms.DateInput({"type": "date"})
    default_error_messages = {"invalid": _("Write the date as 2026-01-31.")}

    def validate(self, day: datetime.date | None) -> None:
        if day and not EARLIEST_DAY <= day <= LATEST_DAY:
            raise forms.ValidationError(self.error_messages["invalid"])


class Selection(SearchForm):
    watch_list = forms.BooleanField(label=_("Only my watch list"), required=False)
    since = _DayField(label=_("From"), required=False)
    until = _DayField(label=_("To"), required=False)
    product = forms.ModelChoiceField(
        Product.objects.visible(),
        label=_("Product number"),
        required=False,
        widget=forms.NumberInput,
    )
    items = forms.CharField(label=_("Basket"), required=False, max_length=3000)
    shops = forms.IntegerField(label=_("Most shops"), required=False, min_value=1, max_value=1000)

    def __init__(
        self,
        parameters: QueryDict,
        user: User | None = None,
        only_sure: bool = False,
        is_from_command_line: bool = False,
    ) -> None:
        self.user = user
        self.is_for_staff = is_from_command_line or Audience.STAFF.admits(user)
        # Otherwise nothing is left out, and reports can keep their shortcuts for the whole site.
        self.only_sure = only_sure and ProductSummary.objects.filter(is_sure=False).exists()
        super().__init__(parameters)

    def clean_watch_list(self) -> bool:
        if self.cleaned_data["watch_list"] and self.user is None:
            raise forms.ValidationError(_("Sign in to use your watch list."))
        return self.cleaned_data["watch_list"]

    def clean_items(self) -> dict[Item, int]:
        try:
            return read_lines(self.cleaned_data["items"])
        except BasketError as error:
            raise forms.ValidationError(str(error)) from error

    def clean(self) -> dict[str, Any]:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and since > until:
            self.add_error("until", _("The period ends before it starts."))
        return self.cleaned_data

    def require_valid(self) -> None:
        if self.errors:
            raise ReportRefused(" ".join(f"{name}: {e[0]}" for name, e in self.errors.items()))

    def in_words(self) -> list[str]:
        given = self.cleaned_data | {"q": self._found.corrected_query or self.cleaned_data["q"]}
        left_out = [str(_("Without products whose cheapest offer is an unsure match"))]
        return left_out * self.only_sure + [
            self._filter_in_words(name, value)
            for name, value in given.items()
            if value and name not in ("sort", "items")
        ]

    def _filter_in_words(self, name: str, value: Any) -> str:
        label = _("Product") if name == "product" else self[name].label
        if value is True:
            return str(label)
        if name == "attribute":
            value = ", ".join(
                f"{translated(key, 'specification')} {specified(text, key)}" for key, text in value
            )
        elif name == "unit":
            value = UNITS[value]
        elif isinstance(value, Decimal):
            value = Money(value, site_currency())
        return f"{label}: {for_people(value)}"

    @property
    def is_narrowed(self) -> bool:
        """Whether it leaves out any product, dates aside."""
        return bool(self.cleaned_data["shop"]) or self.only_sure or self.is_narrowed_beyond_shop

    @property
    def is_narrowed_beyond_shop(self) -> bool:
        by_list = self.cleaned_data["watch_list"] or self.cleaned_data["product"]
        return bool(by_list) or replace(self._filter, shop=None) != ProductFilter()

    @property
    def has_dates(self) -> bool:
        return bool(self.cleaned_data["since"] or self.cleaned_data["until"])

    @cached_property
    def is_large(self) -> bool:
        """Whether it holds too many products to add up while a page waits."""
        return self.products()[MANY_PRODUCTS:].exists()

    def period(self, column: str) -> Q:
        """Whole days, in the site's time zone."""
        since, until = self.cleaned_data["since"], self.cleaned_data["until"]
        bounds = {"gte": since, "lt": until and until + datetime.timedelta(days=1)}
        return Q(**{f"{column}__{side}": _midnight(day) for side, day in bounds.items() if day})

    def products(self) -> QuerySet[ProductSummary]:
        """Dates aside."""
        summaries = self._found.summaries.order_by()
        if self.only_sure:
            summaries = summaries.filter(is_sure=True)
        if self.user and self.cleaned_data["watch_list"]:
            summaries = summaries.filter(product__watches__user=self.user)
        if product := self.cleaned_data["product"]:
            summaries = summaries.filter(pk=product.final.pk)
        return summaries

    def summaries(self) -> QuerySet[ProductSummary]:
        """Reports of the present take the dates to mean when the cheapest price was checked."""
        return self.products().filter(self.period("best_offer__price_checked_at"))

    @property
    def _filter(self) -> ProductFilter:
        return replace(self.product_filter(), sort=ProductFilter.sort)

    @cached_property
    def _found(self) -> Found:
        refresh_expired_summaries()
        return find_products(replace(self._filter, sort=Sort.NAME))  # as `by_name` walks them


def by_name(summaries: QuerySet[ProductSummary], *columns: str) -> Iterator[list[dict[str, Any]]]:
    """These columns, with `pk` and `name`, in batches that each take one short query."""
    ordered = summaries.order_by("name", "pk").values("pk", "name", *columns)
    rest = ordered[:FIRST_BATCH_SIZE]
    while batch := list(rest):
        yield batch
        name, pk = batch[-1]["name"], batch[-1]["pk"]
        rest = ordered.filter(Q(name__gt=name) | Q(pk__gt=pk), name__gte=name)[:BATCH_SIZE]


def _midnight(day: datetime.date) -> datetime.datetime:
    return timezone.make_aware(datetime.datetime.combine(day, datetime.time()))
