"""The page from which an admin previews a rematch and starts it."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from comparator.catalogue.admin.base import RecordAdmin
from comparator.catalogue.models import MatchingState, Rematch


@admin.register(Rematch)
class RematchAdmin(RecordAdmin):
    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        last = Rematch.objects.order_by("pk").last()
        if request.method == "POST":
            if not request.user.has_perm("catalogue.change_product"):
                raise PermissionDenied
            _ask(last, request.POST.get("approve"))
            return redirect(request.path)
        is_due = MatchingState.objects.filter(awaits_rematch=True).exists()
        return self.page(request, "rematch", "Rematch all offers", last=last, is_due=is_due)


def _ask(last: Rematch | None, approved: str | None) -> None:
    """Only the latest preview can be approved, so a form sent twice starts nothing more."""
    if last and not last.finished_at:
        return
    if approved is None:
        Rematch.objects.create(is_preview=True)
    elif last and last.is_preview and approved == str(last.pk):
        Rematch.objects.create(is_preview=False)
