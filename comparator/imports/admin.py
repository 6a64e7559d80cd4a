from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from comparator.core.models import Blob
from comparator.imports.job_admin import JobAdmin
from comparator.imports.models import FileImport
from comparator.shops.registering import shop_address
from extraction.feeds import MAX_FEED_BYTES

_RESULT_LISTS = {
    FileImport.Kind.OFFERS: "admin:catalogue_offer_changelist",
    FileImport.Kind.PRODUCTS: "admin:tracking_shopsearch_changelist",
}


class FileImportForm(forms.ModelForm):
    file = forms.FileField(
        required=False,
        max_length=255,
        help_text="XML, JSON, CSV, TSV or XLSX. A price list needs the columns name and price;"
        " shops need url; products need name, gtin or model_code.",
    )

    def clean_url(self) -> str:
        url = self.cleaned_data["url"]
        return shop_address(url) if url else ""

    def clean_currency(self) -> str:
        return str(self.cleaned_data["currency"]).upper()

    def clean_file(self) -> Any:
        if (file := self.cleaned_data["file"]) and file.size > MAX_FEED_BYTES:
            raise ValidationError(f"The file is larger than the limit of {MAX_FEED_BYTES:,} bytes.")
        return file

    def clean(self) -> None:
        super().clean()
        given = self.cleaned_data
        if self.errors:
            return
        if bool(given["file"]) == bool(given["url"]):
            raise ValidationError("Give either a file or a feed address.")
        if given["url"] and given["kind"] != FileImport.Kind.OFFERS:
            raise ValidationError("Shops and products are read from a file, not from an address.")
        if given["repeat"] and not given["url"]:
            raise ValidationError("Only a feed address can be read regularly.")


@admin.register(FileImport)
class FileImportAdmin(JobAdmin):
    form = FileImportForm
    asked_fields = ("kind", "file", "url", "repeat", "shop", "currency", "allow_private")
    result_fields = ("source", "status", "result", "bad_rows", "created_at")
    list_display = ("source", "status", "summary", "created_at")
    list_filter = ("status",)
    radio_fields = {"kind": admin.VERTICAL}

    def save_model(self, request: HttpRequest, obj: FileImport, form: Any, change: bool) -> None:
        if file := form.cleaned_data["file"]:
            obj.file_name, obj.upload = file.name, Blob.store(file.read())
        obj.save()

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
