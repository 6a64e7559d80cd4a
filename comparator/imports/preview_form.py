"""The form under a preview, with which an admin corrects it."""

import hashlib
import json
from typing import Any

from django import forms
from django.forms import BoundField

from comparator.imports.forms import SHOP_FIELDS
from comparator.imports.models import FileImport
from comparator.imports.sources import Corrections
from extraction.feeds.mapping import FIELDS, MAIN_FIELDS
from extraction.feeds.states import WITHDRAWN

_NOTHING = "nothing"
_STOCK = [("in_stock", "In stock"), ("out_of_stock", "Out of stock"), ("preorder", "Pre-order")]
_CONDITIONS = [("new", "New"), ("used", "Used"), ("refurbished", "Refurbished")]
_OTHER_MEANINGS = [(WITHDRAWN, "Not for sale"), (_NOTHING, "It says nothing")]


class PreviewForm(forms.ModelForm):
    """`version` tells a form that was opened before the preview last changed."""

    version = forms.CharField(widget=forms.HiddenInput)

    class Meta:
        model = FileImport
        fields = list(SHOP_FIELDS)

    def __init__(self, job: FileImport, data: Any = None) -> None:
        super().__init__(data, instance=job, label_suffix="")
        self._preview = preview = job.preview or {}
        self._earlier = Corrections(**job.corrections)
        shown = [preview, job.corrections, [str(getattr(job, name)) for name in SHOP_FIELDS]]
        self.initial["version"] = hashlib.sha256(json.dumps(shown).encode()).hexdigest()
        columns = [(c, f"{c} ({cell})" if cell else c) for c, cell in preview["columns"]]
        self._mapped = dict(preview["fields"])
        for name, label in FIELDS.items() if columns else ():
            first = self._mapped.get(name, [""])[0]
            self._add_choice(f"map_{name}", label, [("", "—"), *columns], first)
        known = [[word, ""] for word in self._earlier.words]
        self._words = list(dict([*known, *preview["words"]]).items())
        for number, (word, name) in enumerate(self._words):
            meanings = {"condition": _CONDITIONS, "status": _STOCK + _CONDITIONS}
            choices = [("", "—"), *meanings.get(name or "status", _STOCK), *_OTHER_MEANINGS]
            taught = self._earlier.words.get(word)
            self._add_choice(
                f"word_{number}", f"“{word}”", choices, _NOTHING if taught == "" else taught
            )
        if len(advertisers := preview["advertisers"]) > 1:
            self.fields["advertisers"] = forms.MultipleChoiceField(
                choices=[(name, f"{name} ({rows:,})") for name, rows, _ in advertisers],
                initial=[name for name, _, is_taken in advertisers if is_taken],
                widget=forms.CheckboxSelectMultiple,
                error_messages={"required": "Choose at least one advertiser."},
            )

    def _add_choice(self, name: str, label: str, choices: list[Any], initial: str | None) -> None:
        self.fields[name] = forms.ChoiceField(
            label=label, choices=choices, initial=initial, required=False
        )

    @property
    def is_stale(self) -> bool:
        return bool(self.data.get("version") != self.initial["version"])

    def shop_fields(self) -> list[BoundField]:
        return [self[name] for name in SHOP_FIELDS]

    def main_fields(self) -> list[BoundField]:
        """The usual fields, and any other that the file has."""
        names = [name for name in FIELDS if name in MAIN_FIELDS or name in self._mapped]
        return [self[f"map_{name}"] for name in names if f"map_{name}" in self.fields]

    def other_fields(self) -> list[BoundField]:
        shown = {field.name for field in self.main_fields()}
        return [
            field for field in self if field.name.startswith("map_") and field.name not in shown
        ]

    def word_fields(self) -> list[BoundField]:
        return [self[f"word_{number}"] for number in range(len(self._words))]

    def clean_currency(self) -> str:
        return str(self.cleaned_data["currency"]).upper()

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("shop") and self.cleaned_data.get("shop_name"):
            self.add_error("shop_name", "Choose a shop or name a new one, not both.")

    def changes(self) -> dict[str, Any]:
        """The job's fields as the form now has them."""
        given, changed = self.cleaned_data, self.changed_data
        mapping = {name: given[f"map_{name}"] for name in FIELDS if f"map_{name}" in changed}
        words = {
            word: given[f"word_{number}"].replace(_NOTHING, "")
            for number, (word, _) in enumerate(self._words)
            if f"word_{number}" in changed
        }
        advertisers = given["advertisers"] if "advertisers" in changed else None
        if advertisers and len(advertisers) == len(self._preview["advertisers"]):
            advertisers = []  # all, including those that join later
        corrections = self._earlier.then(Corrections(mapping, words, advertisers))
        return {name: given[name] for name in SHOP_FIELDS} | {"corrections": corrections.to_json()}
