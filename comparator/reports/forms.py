from django import forms
from django.utils.translation import gettext_lazy as _

from comparator.reports.formats import FORMATS
from comparator.reports.models import SavedReport


class SavingForm(forms.ModelForm):
    format = forms.ChoiceField(label=_("Format"), choices=[(n, n.upper()) for n in FORMATS])

    class Meta:
        model = SavedReport
        fields = ["format", "every_days"]
