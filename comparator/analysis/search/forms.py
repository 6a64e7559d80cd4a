"""A product filter as the parameters of an address."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from comparator.analysis.search.filtering import MAX_QUERY_LENGTH, ProductFilter, Sort
from comparator.catalogue.categories.tree import current_category
from comparator.catalogue.models import Category
from comparator.core.money import LARGEST_AMOUNT
from comparator.shops.models import Shop

MAX_ATTRIBUTE_FILTERS = 8
UNITS = {"kg": _("By the kg"), "l": _("By the litre"), "piece": _("By the piece")}


class _AttributesField(forms.Field):
    """Any number of `Name=Value`."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: list[str] | None) -> tuple[tuple[str, str], ...]:
        split = (text.partition("=") for text in value or [] if "\0" not in text)
        pairs = tuple(dict.fromkeys((name, value) for name, _equals, value in split if value))
        if len(pairs) > MAX_ATTRIBUTE_FILTERS:
            message = _("Choose at most %(most)s specifications.")
            raise forms.ValidationError(message, params={"most": MAX_ATTRIBUTE_FILTERS})
        return pairs


class _CategoryField(forms.ModelChoiceField):
    """A merged category's id, in a bookmark or a saved report, leads to its successor."""

    default_error_messages = {"invalid_choice": _("That category no longer exists.")}

    def to_python(self, value: Any) -> Any:
        is_id = isinstance(value, str) and value.isdecimal() and len(value) < 18
        return (is_id and current_category(int(value))) or super().to_python(value)


def _price_field(label: Any) -> forms.DecimalField:
    return forms.DecimalField(label=label, required=False, min_value=0, max_value=LARGEST_AMOUNT)


class SearchForm(forms.Form):
    q = forms.CharField(label=_("Search"), required=False, max_length=MAX_QUERY_LENGTH)
    category = _CategoryField(Category.objects.all(), label=_("Category"), required=False)
    brand = forms.CharField(label=_("Brand"), required=False, max_length=200)
    min_price = _price_field(_("Lowest price"))
    max_price = _price_field(_("Highest price"))
    shop = forms.ModelChoiceField(Shop.objects.all(), label=_("Shop"), required=False)
    in_stock = forms.BooleanField(label=_("In stock"), required=False)
    min_rating = forms.FloatField(label=_("Rating"), required=False, min_value=0, max_value=5)
    attribute = _AttributesField(label=_("Specifications"), required=False)
    sort = forms.ChoiceField(label=_("Sort by"), required=False, choices=Sort.choices)
    unit = forms.ChoiceField(label=_("Sold by"), required=False, choices=UNITS)
    max_unit_price = _price_field(_("Highest unit price"))

    def __init__(self, parameters: QueryDict) -> None:
        super().__init__(parameters)
        self.full_clean()

    def product_filter(self) -> ProductFilter:
        """From the fields that are valid; the page names the others."""
        given = self.cleaned_data
        return ProductFilter(
            query=given.get("q", ""),
            category=getattr(given.get("category"), "pk", None),
            brand=given.get("brand", ""),
            min_price=given.get("min_price"),
            max_price=given.get("max_price"),
            shop=getattr(given.get("shop"), "pk", None),
            in_stock=given.get("in_stock", False),
            min_rating=given.get("min_rating"),
            attributes=given.get("attribute", ()),
            sort=given.get("sort") or Sort.RELEVANCE,
            unit=given.get("unit", ""),
            max_unit_price=given.get("max_unit_price"),
        )
