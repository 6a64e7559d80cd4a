"""Products: define, rename, place, merge and split."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.utils import unquote
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.urls import URLPattern
from django.utils import timezone

from comparator.catalogue import curating
from comparator.catalogue.admin.base import CatalogueAdmin, user_of
from comparator.catalogue.doubts import Price
from comparator.catalogue.models import Edit, Offer, Product
from comparator.catalogue.products.merging import survivor
from comparator.catalogue.summaries import BATCH_SIZE, refresh_summaries
from comparator.core.batches import batched
from comparator.core.picture_forms import PictureField, PictureForm

SHOWN_OFFERS = 200
SHOWN_EDITS = 10


class DefinitionForm(forms.Form):
    name = forms.CharField(max_length=500, required=False, help_text="Such as: Norvik K200 kettle")
    gtin = forms.CharField(
        label="GTIN", max_length=20, required=False, help_text="The digits under the barcode."
    )
    model_code = forms.CharField(max_length=100, required=False, help_text="Such as: K200-B")


class ProductForm(PictureForm):
    picture_file = PictureField(
        "picture", "WEBP", label="Picture", help_text="Replaces the shops' pictures."
    )

    class Meta:
        model = Product
        fields = ["name", "category", "picture_file", "description", "is_hidden", "merged_into"]
        widgets = {"description": forms.Textarea({"rows": 5, "class": "vLargeTextField"})}
        labels = {"merged_into": "Merge into"}
        help_texts = {
            "name": "Once you change it, shops' titles no longer do.",
            "merged_into": "Choose the product that this one duplicates, if there is one.",
        }

    def clean_merged_into(self) -> Product | None:
        target = self.cleaned_data["merged_into"]
        if target and target.final == self.instance:
            raise ValidationError("Choose another product than this one.")
        return target


@admin.register(Product)
class ProductAdmin(CatalogueAdmin):
    form = ProductForm
    change_form_template = "admin/catalogue/product.html"
    autocomplete_fields = ["category", "merged_into"]
    list_display = ["name", "category", "offer_count", "best_price"]
    list_filter = ["is_hidden", "is_tracked", "placed_by"]
    list_select_related = ["category", "summary"]
    search_fields = ["name", "gtin__exact"]
    ordering = ["-pk"]
    sortable_by = ()
    actions = ["merge", "hide", "show", "forget_definition"]

    @admin.display(description="offers")
    def offer_count(self, product: Product) -> int:
        return product.summary.offer_count

    def best_price(self, product: Product) -> Price | None:
        summary = product.summary
        is_expired = summary.valid_until is not None and summary.valid_until <= timezone.now()
        if summary.price is None or is_expired:
            return None
        return Price(summary.price, summary.currency)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Product], search_term: str
    ) -> tuple[QuerySet[Product], bool]:
        return super().get_search_results(request, queryset.filter(merged_into=None), search_term)

    def has_delete_permission(self, request: HttpRequest, obj: Product | None = None) -> bool:
        is_empty = obj is not None and not obj.offers.exists()
        return is_empty and super().has_delete_permission(request, obj)

    def get_urls(self) -> list[URLPattern]:
        split = self.button("split", Product.objects.all(), _split, "change_product")
        return [split, *super().get_urls()]

    def add_view(self, request: HttpRequest, *_: Any, **__: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = DefinitionForm(request.POST if request.method == "POST" else None)
        if form.is_valid():
            try:
                product = curating.define_product(**form.cleaned_data)
            except ValidationError as error:
                form.add_error(None, error)
            else:
                messages.success(request, f"“{product}” is defined. True matches attach to it.")
                return redirect("admin:catalogue_product_change", product.pk)
        return self.page(request, "define", "Define a product", form=form)

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        product = self.get_object(request, unquote(object_id))
        if product is None:
            return super().change_view(request, object_id)
        if product.merged_into_id:
            if request.method == "POST":
                messages.error(
                    request,
                    f"Your changes to “{request.POST.get('name', product)}” were not saved: that"
                    " product was merged into this one meanwhile. You can make them here.",
                )
            return redirect("admin:catalogue_product_change", product.merged_into_id)
        offers = product.offers.select_related("shop").order_by("shop__name", "pk")[:SHOWN_OFFERS]
        # A split belongs to the product that it made, but is undone where it was asked for.
        edits = Edit.objects.filter(Q(product=product) | Q(before__source=product.pk))
        context = {
            "offers": [(offer, Price.of(offer)) for offer in offers],
            "edits": edits.select_related("user").order_by("-pk")[:SHOWN_EDITS],
            "show_save_and_add_another": False,
        }
        return super().change_view(request, object_id, extra_context=context)

    def save_model(self, request: HttpRequest, obj: Product, form: Any, change: bool) -> None:
        if "name" in form.changed_data:
            curating.rename_product(obj, obj.name, user_of(request))
        if "category" in form.changed_data:
            curating.place_product(obj, obj.category, user_of(request))
        if changed := {"description", "is_hidden"}.intersection(form.changed_data):
            obj.save(update_fields=changed)
        form.store_pictures()
        refresh_summaries([obj.pk])
        if obj.merged_into:
            curating.merge_products(obj.merged_into, [obj], user_of(request))

    @admin.action(description="Merge the selected products", permissions=["change"])
    def merge(self, request: HttpRequest, selected: QuerySet[Product]) -> None:
        products = list(selected[: self.list_per_page + 1])
        if not 2 <= len(products) <= self.list_per_page:
            messages.error(request, f"Select 2 to {self.list_per_page} products to merge.")
            return
        edit = curating.merge_products(survivor(products), products, user_of(request))
        messages.success(request, f"{edit}.")

    @admin.action(description="Hide the selected products", permissions=["change"])
    def hide(self, request: HttpRequest, selected: QuerySet[Product]) -> None:
        messages.success(request, f"Hidden from shoppers: {_set_hidden(selected, True)}.")

    @admin.action(description="Show the selected products again", permissions=["change"])
    def show(self, request: HttpRequest, selected: QuerySet[Product]) -> None:
        messages.success(request, f"Shown again: {_set_hidden(selected, False)}.")

    @admin.action(description="Forget the selected products' definitions", permissions=["change"])
    def forget_definition(self, request: HttpRequest, selected: QuerySet[Product]) -> None:
        for product in selected.filter(is_tracked=True):
            curating.forget_definition(product)
        messages.success(request, "They keep their offers, and are matched like any other product.")


def _set_hidden(products: QuerySet[Product], is_hidden: bool) -> str:
    """Returns how many changed, in words."""
    ids = list(products.exclude(is_hidden=is_hidden).values_list("pk", flat=True))
    for batch in batched(ids, BATCH_SIZE):
        with transaction.atomic():
            Product.objects.filter(pk__in=batch).update(is_hidden=is_hidden)
            refresh_summaries(batch)
    return f"{len(ids):,} product{pluralize(len(ids))}"


def _split(request: HttpRequest, product: Product) -> str:
    ticked = forms.ModelMultipleChoiceField(Offer.objects.all(), required=False)
    offers = ticked.clean(request.POST.getlist("offers"))
    return f"{curating.split_product(product, offers, user_of(request))}."
