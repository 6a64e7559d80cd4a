"""Keeps an admin form in an old tab from overwriting what was saved since it was opened."""

from typing import Any

from django import forms
from django.apps import apps
from django.contrib.admin import AdminSite
from django.utils.crypto import salted_hmac

CHANGED_MEANWHILE = (
    "This was changed after you opened the page. Open the page again to see how,"
    " or save once more to use what stands here."
)


class StaleCheck(forms.BaseModelForm):
    """`admin/change_form.html` sends `shown_values` back. Without it, nothing is checked."""

    def shown_values(self) -> str:
        return " ".join(map(self._stored_value_digest, self.fields))

    def full_clean(self) -> None:
        super().full_clean()
        if shown := self.data.get("shown_values"):
            for name in self.changed_data:
                if self._stored_value_digest(name) not in shown:
                    self.add_error(name, CHANGED_MEANWHILE)

    def _stored_value_digest(self, name: str) -> str:
        """Keyed, because a value may hold a password that the page hides."""
        value: Any = self.fields[name].prepare_value(self[name].initial)
        if isinstance(value, list):
            value = sorted(map(str, value))
        return salted_hmac(__name__, f"{name}={value}").hexdigest()[:16]


def check_for_stale_forms(site: AdminSite) -> None:
    """Add the check to the form of every model that is registered."""
    for model in filter(site.is_registered, apps.get_models()):
        page = site.get_model_admin(model)
        page.form = type(page.form.__name__, (StaleCheck, page.form), {})
