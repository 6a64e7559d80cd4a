import shutil

from axes.admin import AccessAttemptAdmin
from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from comparator.operations.health import health
from comparator.operations.mail_check import MailFailure, send_test_mail
from comparator.operations.models import Heartbeat

# Its one action, to clean up, crashes in django-axes 8.3. Every sign-in cleans up anyway.
AccessAttemptAdmin.actions = []


@admin.register(Heartbeat)
class StatusAdmin(admin.ModelAdmin):
    """One page, in place of a list of heartbeats."""

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.status)
        return [
            path("", view, name="operations_heartbeat_changelist"),
            path("test-mail/", self.admin_site.admin_view(_test_mail), name="operations_test_mail"),
        ]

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


@require_POST
def _test_mail(request: HttpRequest) -> HttpResponse:
    if not request.user.is_superuser:
        raise PermissionDenied
    try:
        address = forms.EmailField().clean(request.POST.get("address"))
        send_test_mail(address)
    except ValidationError:
        messages.error(request, "Enter a valid email address.")
    except MailFailure as failure:
        messages.error(request, str(failure))
    else:
        messages.success(request, f"The mail server accepted a test mail for {address}.")
    return redirect("admin:operations_heartbeat_changelist")
