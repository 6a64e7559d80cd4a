from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from comparator.core.models import Blob
from comparator.imports.models import FileImport
from comparator.shops.registering import shop_address
from extraction.feeds import MAX_FEED_BYTES


class FileImportForm(forms.ModelForm):
    file = forms.FileField(
        required=False,
        max_length=255,
        help_text="XML, JSON, CSV, TSV or XLSX. A price list needs the columns name and price;"
        " shops need url; products need name, gtin or model_code.",
    )

    class Meta:
        model = FileImport
        fields = ["kind", "url", "repeat", "shop", "currency", "allow_private"]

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

    def save(self, commit: bool = True) -> FileImport:
        if file := self.cleaned_data["file"]:
            self.instance.file_name, self.instance.upload = file.name, Blob.store(file.read())
        return super().save(commit)
