"""Uploading pictures into a model's blobs."""

from base64 import b64encode
from typing import Any, NamedTuple

from django import forms
from django.db import models

from comparator.core import pictures
from comparator.core.models import Blob


class _Preview(NamedTuple):
    url: str  # the file input takes a value with this for a stored file


class _PictureInput(forms.ClearableFileInput):
    template_name = "core/picture_input.html"


class PictureField(forms.FileField):
    """Gives the picture's bytes if one was uploaded, and False if it is to be removed."""

    widget = _PictureInput(attrs={"accept": "image/png,image/jpeg,image/webp,image/gif,image/avif"})

    def __init__(self, column: str, file_format: str, side: int = pictures.SIDE, **options: Any):
        super().__init__(required=False, **options)
        self.column, self.file_format, self.side = column, file_format, side

    def clean(self, data: Any, initial: Any = None) -> bytes | bool | None:
        if not (upload := super().clean(data)):
            return upload
        if upload.size > pictures.MAX_BYTES:
            raise forms.ValidationError(f"The file is larger than {pictures.MAX_BYTES:,} bytes.")
        try:
            picture = pictures.read_picture(upload.read(), self.side)
        except pictures.UnusablePicture as error:
            raise forms.ValidationError(f"{error} Use PNG, JPEG, WebP, GIF or AVIF.") from error
        return pictures.encoded(picture, self.file_format)

    def bound_data(self, data: Any, initial: Any) -> Any:
        return initial


class PictureForm(forms.ModelForm):
    """Call `store_pictures` once the row is saved."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._pictures = {n: f for n, f in self.fields.items() if isinstance(f, PictureField)}
        for name, field in self._pictures.items():
            if blob := getattr(self.instance, field.column):
                content = b64encode(blob.read()).decode()
                self.initial[name] = _Preview(
                    f"data:image/{field.file_format.lower()};base64,{content}"
                )

    def store_pictures(self) -> None:
        for name, field in self._pictures.items():
            if (content := self.cleaned_data[name]) is not None:
                _replace_blob(self.instance, field.column, content)


def _replace_blob(row: models.Model, column: str, content: bytes) -> None:
    stored = type(row)._default_manager.select_for_update().filter(pk=row.pk)
    former = stored.values_list(column, flat=True).get()
    setattr(row, column, Blob.store(content) if content else None)
    row.save(update_fields=[column])
    Blob.objects.filter(pk=former or 0).delete()
