"""Creating, confirming, changing and deleting an account."""

import logging
from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any, cast

from django.contrib import messages
from django.contrib.auth import login, logout
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.contrib.auth.views import PasswordResetView
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from comparator.alerts import addresses
from comparator.alerts.delivering import retry_mail
from comparator.alerts.forms import AddressForm, DeletionForm, ResetForm, SignUpForm
from comparator.alerts.models import SignUpPolicy
from comparator.core.privacy import is_private
from comparator.core.throttling import is_over_limit

POSTS_PER_HOUR = 20

logger = logging.getLogger(__name__)

View = Callable[..., Any]


def signed_in(request: HttpRequest) -> User:
    """For views behind login_required."""
    return cast(User, request.user)


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def notice(request: HttpRequest, heading: str, text: str, status: int = 200) -> HttpResponse:
    return render(request, "alerts/notice.html", {"heading": heading, "text": text}, status=status)


def broken_link(request: HttpRequest) -> HttpResponse:
    advice = _("It may be incomplete or too old. You can manage everything from your account.")
    return notice(request, _("This link does not work"), advice, 404)


def rate_limited(view: View) -> View:
    """For forms that send mail or try a password."""

    @wraps(view)
    def limited(request: HttpRequest, **arguments: Any) -> HttpResponse:
        hour = timedelta(hours=1)
        if request.method == "POST" and is_over_limit(request, "account", POSTS_PER_HOUR, hour):
            return notice(request, _("Too many attempts"), _("Please try again in an hour."), 429)
        return view(request, **arguments)

    return limited


@rate_limited
def sign_up(request: HttpRequest) -> HttpResponse:
    if is_private() or SignUpPolicy.objects.filter(is_open=False).exists():
        return notice(request, _("Sign-up is closed"), _("Ask the admin for an account."), 403)
    form = SignUpForm(posted(request))
    if not _saves_address(form):
        return render(request, "alerts/sign_up.html", {"form": form})
    user = form.instance
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    _ask_to_confirm(request, user)
    onward = request.GET.get("next", "")
    is_ours = onward.startswith("/") and url_has_allowed_host_and_scheme(onward, None)
    return redirect(onward if is_ours else "alerts:account")


@login_required
@require_POST
@rate_limited
def resend_confirmation(request: HttpRequest) -> HttpResponse:
    if signed_in(request).email:
        _ask_to_confirm(request, signed_in(request))
    return redirect("alerts:account")


def confirm(request: HttpRequest, token: str) -> HttpResponse:
    if (user := addresses.confirm(token)) is None:
        return broken_link(request)
    retry_mail(user)
    return notice(request, _("Your address is confirmed"), _("Alerts can reach you now."))


@login_required
@rate_limited
def change_address(request: HttpRequest) -> HttpResponse:
    form = AddressForm(signed_in(request), posted(request))
    if not _saves_address(form):
        labels = {"heading": _("Change your email"), "action": _("Save")}
        return render(request, "alerts/form.html", {"form": form, **labels})
    _ask_to_confirm(request, form.user)
    return redirect("alerts:account")


@login_required
@rate_limited
def delete_account(request: HttpRequest) -> HttpResponse:
    form = DeletionForm(signed_in(request), posted(request))
    if not form.is_valid():
        labels = {
            "heading": _("Delete your account"),
            "text": _("Your address, watch list, alerts and saved reports are deleted for good."),
            "action": _("Delete my account"),
        }
        return render(request, "alerts/form.html", {"form": form, **labels})
    form.user.delete()
    logout(request)
    messages.success(request, _("Your account is deleted."))
    return redirect("/")


class AskForReset(PasswordResetView):
    form_class = ResetForm

    def form_valid(self, form: Any) -> HttpResponse:
        try:
            return super().form_valid(form)
        except OSError as error:
            logger.error("The mail server did not take a password reset: %s", error)
            form.add_error(None, _("We could not send the mail. Try again later."))
            return self.form_invalid(form)


def _saves_address(form: SignUpForm | AddressForm) -> bool:
    """Save a valid form. Someone else may take the address while the password is being hashed."""
    if not form.is_valid():
        return False
    try:
        form.save()
    except IntegrityError:
        form.add_error("email", _("There is an account with this address already."))
    return not form.errors


def _ask_to_confirm(request: HttpRequest, user: User) -> None:
    try:
        addresses.send_confirmation(user)
    except OSError as error:
        logger.error("The mail server did not take a confirmation: %s", error)
        messages.error(request, _("We could not send the confirmation mail. Try again later."))
    else:
        messages.success(request, _("We sent a confirmation link to %s.") % user.email)
