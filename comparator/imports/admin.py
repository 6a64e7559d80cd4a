from django.contrib import admin
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from comparator.imports.forms import FileImportForm
from comparator.imports.job_admin import JobAdmin
from comparator.imports.models import FileImport

_RESULT_LISTS = {
    FileImport.Kind.OFFERS: "admin:catalogue_offer_changelist",
    FileImport.Kind.PRODUCTS: "admin:tracking_shopsearch_changelist",
}


@admin.register(FileImport)
class FileImportAdmin(JobAdmin):
    form = FileImportForm
    asked_fields = ("kind", "file", "url", "repeat", "shop", "currency", "allow_private")
    result_fields = ("source", "status", "result", "bad_rows", "created_at")
    list_display = ("source", "status", "summary", "created_at")
    list_filter = ("status",)
    radio_fields = {"kind": admin.VERTICAL}

    @admin.display(description="File or address")
    def source(self, job: FileImport) -> str:
        return str(job)

    def result(self, job: FileImport) -> str:
        if job.status != job.Status.DONE or job.kind not in _RESULT_LISTS:
            return job.summary or "This page reloads until the import is done."
        listed = reverse(_RESULT_LISTS[FileImport.Kind(job.kind)])
        return format_html('{} <a href="{}">See the {}</a>', job.summary, listed, job.kind)

    def bad_rows(self, job: FileImport) -> str:
        return format_html_join("", "<p>{}</p>", zip(job.problems)) or "None"
