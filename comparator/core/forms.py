import re
from typing import Any

from django import forms
from django.conf import settings

from comparator.core.models import SiteSettings
from comparator.core.picture_forms import PictureField, PictureForm

SHARE_PICTURE_WIDTH = 1200
_UNSET = {
    "language": "Not chosen (English)",
    "country": "Not chosen",
    "currency": "The commonest among the offers",
}


class SiteBasicsForm(forms.ModelForm):
    class Meta:
        model = SiteSettings
        fields = ["name", "language", "country", "currency"]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for name, field in self.fields.items():
            if isinstance(field, forms.ChoiceField) and name in _UNSET:
                field.choices = [("", _UNSET[name]), *list(field.widget.choices)[1:]]
        if (fixed := settings.COMPARATOR_CURRENCY) and "currency" in self.fields:
            self.fields["currency"].disabled = True
            self.fields["currency"].help_text = f"The server's own settings fix it at {fixed}."

    def clean_name(self) -> str:
        return " ".join(self.cleaned_data["name"].split())  # it goes into mail headers


class SiteSettingsForm(SiteBasicsForm, PictureForm):
    logo_file = PictureField("logo", "PNG", label="Logo", help_text="It stands on white.")
    share_file = PictureField(
        "share_picture",
        "PNG",
        SHARE_PICTURE_WIDTH,
        label="Picture for sharing",
        help_text="Shown with links to the site; best 1200 by 630. Without one, we draw one.",
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for name, field in self.fields.items():
            if isinstance(field.widget, forms.Textarea):
                field.widget.attrs["rows"] = 8 if name == "home_text" else 4

    def clean_accent(self) -> str:
        """`7A4A21` and `#a42` are colours too."""
        digits = self.cleaned_data["accent"].lower().removeprefix("#")
        if re.fullmatch("[0-9a-f]{3}", digits):
            digits = "".join(2 * digit for digit in digits)
        return digits and f"#{digits}"
