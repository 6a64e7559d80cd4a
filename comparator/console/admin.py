from collections.abc import Callable
from typing import Any

from django.apps import apps
from django.contrib import admin
from django.contrib.auth.decorators import permission_required
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html

from comparator.catalogue.models import Offer
from comparator.console import (
    page_views,
    scope_views,
    shipping_views,
    shop_views,
    start_views,
    template_views,
)
from comparator.console.forms import ShopForm
from comparator.shops.models import Shop
from comparator.visits.due import offer_pages
from comparator.visits.models import Visit
from comparator.visits.scheduling import request_visit

admin.site.index_title = "Dashboard"
admin.site.index_template = "admin/console/dashboard.html"
admin.site.enable_nav_sidebar = False
for label, plain_name in {
    "auth": "People",
    "authtoken": "Access to the API",
    "axes": "Sign-ins",
    "operations": "Server",
    "tracking": "Finding products and shops",
}.items():
    apps.get_app_config(label).verbose_name = plain_name

VIEWS: dict[str, tuple[str, Callable[..., HttpResponseBase]]] = {
    "shop": ("<int:pk>/overview/", shop_views.overview),
    "first_start": ("first-start/", start_views.first_start),
    "first_shop": ("first-shop/", start_views.first_shop),
    "scope": ("<int:pk>/scope/", scope_views.scope),
    "progress": ("<int:pk>/progress/", shop_views.progress),
    "start": ("<int:pk>/start/", shop_views.start),
    "use_shipping": ("<int:pk>/shipping/", shipping_views.use_proposed_rule),
    "stop": ("<int:pk>/stop/", shop_views.stop),
    "read_page": ("read-page/", page_views.read_page),
    "page_request": ("read-page/<int:pk>/", page_views.page_request),
    "unfollow": ("pages/<int:pk>/unfollow/", page_views.unfollow),
    "template": ("templates/<int:pk>/", template_views.template),
    "relearn": ("templates/<int:pk>/relearn/", template_views.relearn),
    "name_slot": ("templates/<int:pk>/slots/", template_views.name_slot),
    "teach": ("samples/<int:pk>/", template_views.teach),
    "saved_page": ("samples/<int:pk>/page/", template_views.saved_page),
    "forget": ("lessons/<int:pk>/forget/", template_views.forget),
}


@admin.register(Shop)
class ShopAdmin(admin.ModelAdmin):
    form = ShopForm
    list_display = ["overview", "url", "last_visit", "is_active"]
    list_display_links = None
    search_fields = ["name", "url"]
    actions = ["visit_now"]
    fieldsets = [
        (None, {"fields": ["url", "name", "logo_url", "allow_private"]}),
        ("Visits", {"fields": ["is_active", "visit_interval", "depth", "max_pages", "delay"]}),
        ("Reading", {"fields": ["feed_url", "render_javascript", "followed_pages_only"]}),
        ("Totals", {"fields": ["currency", "shipping_flat", "free_shipping_from", "tax_rate"]}),
        ("Income", {"fields": ["link_pattern", "is_own"]}),
    ]

    def get_urls(self) -> list[URLPattern]:
        allowed = permission_required("shops.change_shop", raise_exception=True)
        own = [
            path(route, self.admin_site.admin_view(allowed(view)), name=f"console_{name}")
            for name, (route, view) in VIEWS.items()
        ]
        return own + super().get_urls()

    def get_queryset(self, request: HttpRequest) -> QuerySet[Shop]:
        latest = Visit.objects.filter(shop=OuterRef("pk")).values("status")[:1]
        return super().get_queryset(request).annotate(last_status=Subquery(latest))

    def get_readonly_fields(self, request: HttpRequest, obj: Shop | None = None) -> list[str]:
        # Offers and templates belong to the address, so another address is another shop.
        return ["url"] if obj and obj.url else []

    def save_model(self, request: HttpRequest, obj: Shop, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if "currency" in form.changed_data:
            offer_pages(obj).read_again()

    def response_post_save_add(self, request: HttpRequest, obj: Shop) -> HttpResponseRedirect:
        if obj.is_active:
            request_visit(obj)
        return redirect("admin:console_shop", obj.pk)

    def response_post_save_change(self, request: HttpRequest, obj: Shop) -> HttpResponseRedirect:
        return redirect("admin:console_shop", obj.pk)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Counts, since listing every offer and price would never end."""
        offers = Offer.objects.filter(shop__in=objs).count()
        counts = {"shops": len(objs), "offers, with their history": offers}
        return [str(shop) for shop in objs], counts, set(), []

    @admin.display(description="Shop", ordering="name")
    def overview(self, shop: Shop) -> str:
        return format_html(
            '<a href="{}">{}</a>', reverse("admin:console_shop", args=[shop.pk]), shop
        )

    @admin.display(ordering="last_status")
    def last_visit(self, shop: Any) -> str:
        return format_html('<span class="status {0}">{0}</span>', shop.last_status or "none")

    @admin.action(description="Crawl now", permissions=["change"])
    def visit_now(self, request: HttpRequest, shops: QuerySet[Shop]) -> None:
        visits = [request_visit(shop) for shop in list(shops.exclude(url="", feed_url=""))]
        self.message_user(request, f"Visits under way: {len(visits)}.")
