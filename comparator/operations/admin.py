import shutil

from django.conf import settings
from django.contrib import admin
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, path

from comparator.operations.health import health
from comparator.operations.models import Heartbeat


@admin.register(Heartbeat)
class StatusAdmin(admin.ModelAdmin):
    """One read-only page, in place of a list of heartbeats."""

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.status)
        return [path("", view, name="operations_heartbeat_changelist")]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def status(self, request: HttpRequest) -> HttpResponse:
        context = {
            **self.admin_site.each_context(request),
            "title": "Status",
            "parts": health(),
            "database": connection.display_name,
            "broker": settings.CELERY_BROKER_URL.partition(":")[0],
            "free_bytes": shutil.disk_usage(settings.HOME).free,
        }
        return TemplateResponse(request, "operations/status.html", context)
