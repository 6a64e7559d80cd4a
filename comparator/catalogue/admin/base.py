"""What the catalogue's admin pages share."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, cast

from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from comparator.catalogue.counts import MOST_COUNTED


class CappedPaginator(Paginator):
    """Counting a million rows is slow, and nobody pages that far."""

    @cached_property
    def count(self) -> int:
        return cast(QuerySet, self.object_list)[:MOST_COUNTED].count()


class CatalogueAdmin(admin.ModelAdmin):
    paginator = CappedPaginator
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    list_per_page = 50

    class Media:
        css = {"all": ["catalogue/admin.css"]}

    def page(self, request: HttpRequest, name: str, title: str, **context: Any) -> HttpResponse:
        if not self.has_view_or_change_permission(request):
            raise PermissionDenied
        request.current_app = self.admin_site.name
        shared = {**self.admin_site.each_context(request), "opts": self.opts, "title": title}
        return TemplateResponse(request, f"admin/catalogue/{name}.html", shared | context)

    def button(
        self, name: str, rows: QuerySet, act: Callable[[HttpRequest, Any], str], permission: str
    ) -> URLPattern:
        """The route `admin:catalogue_NAME`, which acts on one row and reports what `act` says."""

        @require_POST
        def view(request: HttpRequest, pk: int) -> HttpResponse:
            if not request.user.has_perm(f"catalogue.{permission}"):
                raise PermissionDenied
            try:
                messages.success(request, act(request, rows.get(pk=pk)))
            except rows.model.DoesNotExist:
                messages.error(request, "That is no longer there, so nothing was done.")
            except ValidationError as error:
                messages.error(request, " ".join(error.messages))
            back = request.POST.get("next", "")
            if not (back.startswith("/") and url_has_allowed_host_and_scheme(back, None)):
                back = reverse(f"admin:catalogue_{self.opts.model_name}_changelist")
            return redirect(back)

        return path(f"{name}/<int:pk>/", self.admin_site.admin_view(view), name=f"catalogue_{name}")


class RecordAdmin(CatalogueAdmin):
    """For rows that the site writes, and an admin changes only through buttons."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        return {}

    def delete_view(self, request: HttpRequest, *args: Any, **options: Any) -> HttpResponse:
        # Not by withholding the permission, which deleting a whole shop needs.
        raise PermissionDenied


def user_of(request: HttpRequest) -> User:
    return cast(User, request.user)
