from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.urls import path, reverse_lazy
from django.utils.translation import gettext_lazy as _
from django.views.generic import TemplateView

from comparator.alerts.forms import SignInForm
from comparator.alerts.views import accounts, watches
from comparator.core.privacy import is_private

sign_in = auth.LoginView.as_view(
    template_name="alerts/sign_in.html",
    form_class=SignInForm,
    extra_context={"is_private": is_private},
)
change_password = auth.PasswordChangeView.as_view(
    template_name="alerts/form.html",
    success_url=reverse_lazy("alerts:account"),
    extra_context={"heading": _("Change your password"), "action": _("Save")},
)
ask_for_reset = accounts.AskForReset.as_view(
    template_name="alerts/form.html",
    email_template_name="alerts/mail/reset.txt",
    success_url=reverse_lazy("alerts:reset_sent"),
    extra_context={"heading": _("Reset your password"), "action": _("Send me a link")},
)
reset_sent = TemplateView.as_view(
    template_name="alerts/notice.html",
    extra_context={
        "heading": _("Check your mail"),
        "text": _("If that address has an account, a link is on its way."),
    },
)
reset = auth.PasswordResetConfirmView.as_view(
    template_name="alerts/form.html",
    success_url=reverse_lazy("alerts:login"),
    extra_context={"heading": _("Choose a new password"), "action": _("Save")},
)

app_name = "alerts"
urlpatterns = [
    path("", watches.account, name="account"),
    path("watch/<int:product_id>/", watches.watch, name="watch"),
    path("watch/<int:product_id>/remove/", watches.unwatch, name="unwatch"),
    path("unsubscribe/<token>/", watches.unsubscribe, name="unsubscribe"),
    path("signup/", accounts.sign_up, name="sign_up"),
    path("login/", sign_in, name="login"),
    path("logout/", auth.LogoutView.as_view(), name="logout"),
    path("confirm/", accounts.resend_confirmation, name="resend_confirmation"),
    path("confirm/<token>/", accounts.confirm, name="confirm"),
    path("email/", accounts.change_address, name="change_address"),
    path("password/", accounts.rate_limited(change_password), name="change_password"),
    path("reset/", accounts.rate_limited(ask_for_reset), name="ask_for_reset"),
    path("reset/sent/", login_not_required(reset_sent), name="reset_sent"),
    path("reset/<uidb64>/<token>/", reset, name="reset"),
    path("delete/", accounts.delete_account, name="delete"),
]
