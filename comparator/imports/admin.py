from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import reverse

from comparator.catalogue.models import PendingOffer
from comparator.imports.forms import SHOP_FIELDS, FileImportForm
from comparator.imports.job_admin import RELOAD_SECONDS, JobAdmin
from comparator.imports.models import FileImport
from comparator.imports.preview_form import PreviewForm

Stage = FileImport.Stage

_RESULT_LISTS = {
    FileImport.Kind.OFFERS: "admin:catalogue_offer_changelist",
    FileImport.Kind.PRODUCTS: "admin:tracking_shopsearch_changelist",
}


@admin.register(FileImport)
class FileImportAdmin(JobAdmin):
    form = FileImportForm
    asked_fields = ("kind", "file", "url", "repeat", *SHOP_FIELDS, "allow_private")
    list_display = ("source", "state", "summary", "created_at")
    list_filter = ("status",)
    radio_fields = {"kind": admin.VERTICAL}

    @admin.display(description="File or address")
    def source(self, job: FileImport) -> str:
        return str(job)

    def state(self, job: FileImport) -> str:
        if job.awaits_answer:
            return "Not imported yet"
        is_undone = job.stage == Stage.UNDO and job.status == job.Status.DONE
        return "Undone" if is_undone else job.get_status_display()

    def save_model(self, request: HttpRequest, obj: FileImport, form: Any, change: bool) -> None:
        if obj.kind == FileImport.Kind.OFFERS:
            obj.stage = Stage.PREVIEW
        obj.save()

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Without the steps that would undo them, which mean nothing to an admin."""
        return [str(job) for job in objs], {"imports": len(objs)}, set(), []

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        job = get_object_or_404(FileImport, pk=object_id if object_id.isdecimal() else 0)
        if request.method != "POST":
            return self._page(request, job, PreviewForm(job) if job.awaits_answer else None)
        if not self.has_add_permission(request):
            raise PermissionDenied
        if "undo" in request.POST:
            is_done = job.can_be_undone and job.ask_again(Stage.UNDO)
        elif job.awaits_answer and not (form := PreviewForm(job, request.POST)).is_stale:
            if not form.is_valid():
                return self._page(request, job, form)
            is_done = _answer(request, job, form)
        else:
            is_done = False
        if not is_done:
            messages.warning(request, "This import has moved on since that page was opened.")
        return redirect(request.path)

    def _page(
        self, request: HttpRequest, job: FileImport, form: PreviewForm | None
    ) -> HttpResponse:
        request.current_app = self.admin_site.name
        listed = _RESULT_LISTS.get(FileImport.Kind(job.kind))
        has_results = listed and job.stage == Stage.IMPORT and job.status == job.Status.DONE
        unsettled = 0
        if has_results and job.imported_at:
            unsettled = PendingOffer.objects.filter(offer__last_seen_at=job.imported_at).count()
        context = self.admin_site.each_context(request) | {
            "opts": self.opts,
            "title": f"Preview of {job}" if form else f"Import of {job}",
            "job": job,
            "state": self.state(job),
            "form": form,
            "results_url": reverse(listed) if has_results else "",
            "unsettled": unsettled,
            "may_import": self.has_add_permission(request),
        }
        response = TemplateResponse(
            request, f"admin/imports/{'preview' if form else 'result'}.html", context
        )
        if unsettled or not job.is_finished:
            response["Refresh"] = RELOAD_SECONDS
        return response


def _answer(request: HttpRequest, job: FileImport, form: PreviewForm) -> bool:
    """Nothing is stored that the admin has not seen, so any change leads to a new preview."""
    wants_import = "import" in request.POST and (job.preview or {}).get("can_import")
    if wants_import and form.has_changed():
        messages.info(request, "Nothing is imported yet. Check the preview with your changes.")
    stage = Stage.IMPORT if wants_import and not form.has_changed() else Stage.PREVIEW
    return job.ask_again(stage, **form.changes())
