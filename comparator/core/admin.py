from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import capfirst

from comparator.core.forms import SiteSettingsForm
from comparator.core.models import SiteSettings, TextPage


class OneRowAdmin(admin.ModelAdmin):
    """One form, with no list to choose from. The model has a `load` method."""

    def get_object(self, request: HttpRequest, *args: Any, **options: Any) -> Any:
        return self.model.load()

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_or_change_permission(request):
            raise PermissionDenied
        return self._to_form()

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        context = {
            "title": capfirst(self.opts.verbose_name),
            "subtitle": None,
            "show_save_and_continue": False,
        }
        return super().change_view(request, object_id, extra_context=context)

    def response_change(self, request: HttpRequest, obj: object) -> HttpResponse:
        messages.success(request, "Saved.")
        return self._to_form()

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def _to_form(self) -> HttpResponse:
        return redirect(f"admin:{self.opts.app_label}_{self.opts.model_name}_change", 1)


@admin.register(SiteSettings)
class SiteSettingsAdmin(OneRowAdmin):
    form = SiteSettingsForm
    fieldsets = [
        ("Look", {"fields": ["name", "logo_file", "accent", "share_file"]}),
        ("Texts", {"fields": ["headline", "home_text", "footer"]}),
        (
            "Shoppers",
            {"fields": ["language", "follows_browser", "country", "currency", "is_private"]},
        ),
        ("Scope", {"fields": ["wanted_words", "unwanted_words"]}),
    ]

    def save_model(self, request: HttpRequest, obj: SiteSettings, form: Any, change: bool) -> None:
        obj.save()
        form.store_pictures()


@admin.register(TextPage)
class TextPageAdmin(admin.ModelAdmin):
    list_display = ["title", "slug", "is_in_footer"]
    prepopulated_fields = {"slug": ["title"]}
