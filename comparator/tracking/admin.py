from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.utils import timezone
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from comparator.imports.job_admin import JobAdmin
from comparator.shops.registering import shop_address
from comparator.tracking.discovering import register_suggestion, registered_shop
from comparator.tracking.models import Discovery, ShopSearch, Suggestion


@admin.register(ShopSearch)
class ShopSearchAdmin(admin.ModelAdmin):
    list_display = ("search", "outcome", "note", "searched_at")
    list_display_links = None
    fields = readonly_fields = list_display
    list_filter = ("outcome", ("shop", admin.RelatedOnlyFieldListFilter))
    list_select_related = ("product", "shop")
    search_fields = ("product__name",)
    actions = ("search_again",)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "Searches for defined products"})

    @admin.display(description="Product and shop", ordering="product__name")
    def search(self, search: ShopSearch) -> str:
        link = '<a href="{}">{}</a><br>{}'
        return format_html(link, search.product.get_absolute_url(), search.product, search.shop)

    @admin.action(description="Search again now", permissions=["change"])
    def search_again(self, request: HttpRequest, searches: QuerySet[ShopSearch]) -> None:
        searches.exclude(outcome=ShopSearch.Outcome.SEARCHING).update(due_at=timezone.now())
        self.message_user(request, "The searches will run in a few seconds.")


class DiscoveryForm(forms.ModelForm):
    def clean_url(self) -> str:
        return shop_address(self.cleaned_data["url"])


@admin.register(Discovery)
class DiscoveryAdmin(JobAdmin):
    form = DiscoveryForm
    asked_fields = ("url", "max_pages", "delay", "allow_private")
    result_fields = ("url", "status", "summary", "created_at")
    list_display = result_fields
    change_form_template = "admin/tracking/discovery.html"

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **options: Any
    ) -> HttpResponse:
        if job := options.get("obj"):
            context["suggestions"] = [(s, registered_shop(s)) for s in job.suggestions.all()]
        return super().render_change_form(request, context, *args, **options)

    def get_urls(self) -> list[Any]:
        view = self.admin_site.admin_view(require_POST(self.register_view))
        own = path("register/<int:pk>/", view, name="tracking_suggestion_register")
        return [own, *super().get_urls()]

    def register_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not request.user.has_perm("shops.add_shop"):
            raise PermissionDenied
        suggestion = get_object_or_404(Suggestion, pk=pk)
        try:
            shop = register_suggestion(suggestion)
        except ValidationError as error:
            messages.error(request, " ".join(error.messages))
        else:
            messages.success(request, f"{shop} is registered, and will be visited shortly.")
        return redirect("admin:tracking_discovery_change", suggestion.discovery_id)
