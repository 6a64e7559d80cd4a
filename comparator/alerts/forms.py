from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, BaseUserCreationForm, PasswordResetForm
from django.contrib.auth.models import User
from django.db.models import Q
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

from comparator.alerts.models import Watch
from comparator.alerts.watching import usable_channels
from comparator.core.mail import site_message

MAX_ADDRESS_LENGTH = 150  # a shopper's address is their user name too


def stored_user_name(typed: str) -> str:
    """Addresses are kept in lower case; an admin's name may have capitals."""
    return typed if User.objects.filter(username=typed).exists() else typed.lower()


def _free_address(address: str, owner: User) -> str:
    others = User.objects.exclude(pk=owner.pk)
    if others.filter(Q(username__iexact=address) | Q(email__iexact=address)).exists():
        raise forms.ValidationError(_("There is an account with this address already."))
    return address.lower()


class SignUpForm(BaseUserCreationForm):
    email = forms.EmailField(label=_("Email"), max_length=MAX_ADDRESS_LENGTH)

    class Meta:
        model = User
        fields = ["email"]

    def clean_email(self) -> str:
        self.instance.username = _free_address(self.cleaned_data["email"], self.instance)
        return self.instance.username


class SignInForm(AuthenticationForm):
    username = forms.CharField(label=_("Email or user name"), max_length=MAX_ADDRESS_LENGTH)
    error_messages = AuthenticationForm.error_messages | {
        "invalid_login": _("That is not the right email or password.")
    }

    def clean_username(self) -> str:
        return stored_user_name(self.cleaned_data["username"])


class ResetForm(PasswordResetForm):
    """Raises OSError when the mail server does not take the link. Django's own form hides that."""

    def send_mail(
        self,
        subject_template_name: str,
        email_template_name: str,
        context: dict[str, Any],
        from_email: str | None,
        to_email: str,
        html_email_template_name: str | None = None,
    ) -> None:
        body = render_to_string(email_template_name, context)
        site_message(str(_("Reset your password")), body, to_email).send()


class PasswordCheckForm(forms.Form):
    password = forms.CharField(label=_("Your password"), strip=False, widget=forms.PasswordInput)

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user

    def clean_password(self) -> None:
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError(_("That is not your password."))


class AddressForm(PasswordCheckForm):
    email = forms.EmailField(label=_("New email"), max_length=MAX_ADDRESS_LENGTH)
    field_order = ["email", "password"]

    def clean_email(self) -> str:
        return _free_address(self.cleaned_data["email"], self.user)

    def save(self) -> None:
        if self.user.username == self.user.email:
            self.user.username = self.cleaned_data["email"]
        self.user.email = self.cleaned_data["email"]
        self.user.save()


class DeletionForm(PasswordCheckForm):
    def clean(self) -> None:
        admins = User.objects.filter(is_superuser=True, is_active=True)
        if self.user.is_superuser and not admins.exclude(pk=self.user.pk).exists():
            raise forms.ValidationError(_("The site's only admin cannot be deleted."))


class WatchForm(forms.ModelForm):
    class Meta:
        model = Watch
        fields = ["target_price", "drop_percent", "back_in_stock", "channels"]
        widgets = {"channels": forms.CheckboxSelectMultiple}
        help_texts = {
            "target_price": _("We tell you when the cheapest offer costs this much or less."),
            "drop_percent": _("We tell you each time it falls by this much. Empty for never."),
        }

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if channels := usable_channels(user):
            self.fields["channels"].queryset = channels  # type: ignore[attr-defined]
        else:
            del self.fields["channels"]

    def clean(self) -> None:
        super().clean()
        wishes = ("target_price", "drop_percent", "back_in_stock")
        if not (self.errors or any(self.cleaned_data[name] for name in wishes)):
            raise forms.ValidationError(
                _("Say what you want to hear of: a target price, a drop, or its return to stock.")
            )
