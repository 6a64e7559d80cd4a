"""Admin pages for jobs: a form to ask, then a page that reloads until the result is there."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from comparator.imports.jobs import Job

RELOAD_SECONDS = 2


class JobAdmin(admin.ModelAdmin):
    asked_fields: tuple[str, ...]
    result_fields: tuple[str, ...]

    def get_fields(self, request: HttpRequest, obj: Job | None = None) -> Any:
        return self.result_fields if obj else self.asked_fields

    def has_change_permission(self, request: HttpRequest, obj: Job | None = None) -> bool:
        return False

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **options: Any
    ) -> HttpResponse:
        context.update(show_save_and_continue=False, show_save_and_add_another=False)
        response = super().render_change_form(request, context, *args, **options)
        if (job := options.get("obj")) and not job.is_finished:
            response["Refresh"] = RELOAD_SECONDS
        return response

    def response_add(self, request: HttpRequest, obj: Job, *args: Any, **_: Any) -> HttpResponse:
        return redirect(f"admin:{self.opts.app_label}_{self.opts.model_name}_change", obj.pk)
