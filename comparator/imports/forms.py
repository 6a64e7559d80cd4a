from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from comparator.core.models import Blob
from comparator.imports.models import FileImport
from comparator.shops.registering import feed_address
from crawling.passwords import hide_passwords
from extraction.feeds import MAX_FEED_BYTES

SHOP_FIELDS = ("shop", "shop_name", "is_complete", "currency")


class FeedAddressInput(forms.TextInput):
    """Never shows a password, not even the one just typed into a form with an error."""

    def __init__(self) -> None:
        super().__init__({"class": "vTextField", "autocomplete": "off"})

    def format_value(self, value: Any) -> str | None:
        return hide_passwords(value) if value else None


class FileImportForm(forms.ModelForm):
    file = forms.FileField(
        required=False,
        max_length=255,
        help_text="CSV, XLSX, XML or JSON, also packed. You see a preview of offers before any is"
        " stored. Shops need the column url; products need name, gtin or model_code.",
    )

    class Meta:
        model = FileImport
        fields = ["kind", "url", "repeat", *SHOP_FIELDS, "allow_private"]
        widgets = {"url": FeedAddressInput}

    def clean_url(self) -> str:
        url = self.cleaned_data["url"]
        return feed_address(url) if url else ""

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
        if given["shop"] and given["shop_name"]:
            raise ValidationError("Choose a shop or name a new one, not both.")
        if given["repeat"] and not given["url"]:
            raise ValidationError("Only a feed address can be read regularly.")

    def save(self, commit: bool = True) -> FileImport:
        if file := self.cleaned_data["file"]:
            self.instance.file_name, self.instance.upload = file.name, Blob.store(file.read())
        return super().save(commit)
