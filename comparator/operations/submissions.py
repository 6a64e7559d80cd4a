"""Carries out each form once, however often it is sent.

Django masks the CSRF token afresh for every page, so the token tells one showing of a form from
the next. The same token with the same fields is a repeat, and gets the first answer again.
"""

import hashlib
import logging
import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.db import OperationalError
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from comparator.alerts.views.accounts import notice
from comparator.operations.middleware import database_unavailable
from comparator.operations.models import Submission

ANSWER_KEPT_FOR = timedelta(minutes=1)
ABANDONED_AFTER = timedelta(minutes=5)  # with no answer by then, its process has died
LONGEST_WAIT_S = 30.0
POLL_S = 0.1

logger = logging.getLogger(__name__)


class SubmitOnceMiddleware(MiddlewareMixin):
    """Goes above the session, CSRF and message middleware, to see the cookies that they set."""

    def process_view(
        self, request: HttpRequest, view: Callable[..., Any], *arguments: object
    ) -> HttpResponse | None:
        is_exempt = getattr(view, "csrf_exempt", False) or getattr(view, "is_repeatable", False)
        if is_exempt or not _is_from_page(request):
            return None
        try:
            return _claim_or_replay(request)
        except OperationalError as error:
            return database_unavailable(request, error)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        """Send a form whose subject has gone back to its page, with a word of explanation."""
        if not (isinstance(error, Http404) and hasattr(request, "submission")):
            return None
        page = request.headers.get("Referer", "")
        if not url_has_allowed_host_and_scheme(page, request.get_host()):
            return None
        messages.warning(request, _("That is no longer there, so nothing was done."))
        return HttpResponseRedirect(page)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if submission := getattr(request, "submission", None):
            try:
                _record_answer(submission, response)
            except OperationalError as error:  # the work is done, so its answer must go out
                logger.error("Could not record the answer to %r: %s", request.path, error)
        return response


def _is_from_page(request: HttpRequest) -> bool:
    """Whether a page gave the token. A script may send its cookie, or a header, instead."""
    return (
        request.method == "POST"
        and settings.CSRF_COOKIE_NAME in request.COOKIES
        and len(request.POST.get("csrfmiddlewaretoken", "")) == CSRF_TOKEN_LENGTH
    )


def _claim_or_replay(request: HttpRequest) -> HttpResponse | None:
    """The answer for a repeat, or None if the view is to run."""
    key, browser = _key(request), _digest(request.COOKIES[settings.CSRF_COOKIE_NAME])
    claim = {"browser": browser, "expires_at": timezone.now() + ABANDONED_AFTER}
    # Only a browser's latest form can be repeated: "on, off, on" must end with "on".
    earlier = Q(browser_after=browser) & ~Q(key=key)
    Submission.objects.filter(earlier | Q(expires_at__lt=timezone.now())).delete()
    give_up_at = time.monotonic() + LONGEST_WAIT_S
    while time.monotonic() < give_up_at:
        submission, is_first = Submission.objects.get_or_create(key=key, defaults=claim)
        if is_first:
            request.submission = submission  # type: ignore[attr-defined]
            return None
        if browser not in (submission.browser, submission.browser_after):
            return None  # the token is another browser's, so the CSRF check will refuse it
        if submission.location:
            return _replay(submission)
        time.sleep(POLL_S)
    advice = _("It is taking longer than usual. Look at the result before you send it again.")
    return notice(request, _("We have that form already"), advice, 409)


def _record_answer(submission: Submission, response: HttpResponse) -> None:
    """Only a redirect is kept. Any other answer is a preview or a refusal, and changed nothing."""
    row = Submission.objects.filter(pk=submission.pk)
    if not isinstance(response, HttpResponseRedirect):
        row.delete()
        return
    cookie = response.cookies.get(settings.CSRF_COOKIE_NAME)
    row.update(
        location=response.url,
        cookies=[morsel.OutputString() for morsel in response.cookies.values()],
        browser_after=_digest(cookie.value) if cookie else submission.browser,
        expires_at=timezone.now() + ANSWER_KEPT_FOR,
    )


def _replay(submission: Submission) -> HttpResponse:
    """With its cookies, because a browser drops the first answer at the second tap."""
    response = HttpResponseRedirect(submission.location, headers={"Cache-Control": "no-store"})
    for cookie in submission.cookies:
        response.cookies.load(cookie)
    return response


def _key(request: HttpRequest) -> str:
    files = []
    for field, uploads in request.FILES.lists():
        for upload in uploads:
            content = hashlib.sha256()
            for chunk in upload.chunks():
                content.update(chunk)
            upload.seek(0)
            files.append((field, upload.name, content.hexdigest()))
    return _digest(repr([request.get_full_path(), list(request.POST.lists()), files]))


def _digest(text: str) -> str:
    """Keyed, because forms hold passwords."""
    return salted_hmac(__name__, text, algorithm="sha256").hexdigest()
