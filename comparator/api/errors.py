"""The one error format: {"error": {"code", "message", "fields"}}."""

from collections.abc import Iterator
from typing import Any

from django.core.exceptions import ValidationError as DjangoValidationError
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions, serializers
from rest_framework.response import Response

from comparator.alerts.views.accounts import notice
from comparator.analysis.basket import BasketError
from comparator.reports.building import TryLater
from comparator.reports.table import ReportForbidden, ReportRefused

WHOLE_REQUEST = ("", "non_field_errors", "__all__")


def answer_error(error: Exception, context: dict[str, Any]) -> Response | None:
    from rest_framework.views import exception_handler  # it reads the settings that name us

    if isinstance(error, Http404):
        error = exceptions.NotFound()
    elif isinstance(error, ReportForbidden):
        error = exceptions.PermissionDenied(str(error))
    elif isinstance(error, TryLater):
        error = exceptions.Throttled(detail=str(error))
    elif isinstance(error, BasketError | ReportRefused):
        error = exceptions.ValidationError(str(error))
    elif isinstance(error, DjangoValidationError):
        error = exceptions.ValidationError(serializers.as_serializer_error(error))
    response = exception_handler(error, context)
    if response is None:
        return None
    if isinstance(error, exceptions.ValidationError):
        response.data = _invalid(list(_problems(response.data)))
    else:
        response.data = _body(response.data["detail"].code, response.data["detail"], {})
    return response


def require_valid(form: BaseForm) -> None:
    if form.errors:
        raise DjangoValidationError(form.errors.as_data())


@csrf_exempt
def no_such_route(request: HttpRequest) -> JsonResponse:
    advice = "There is no such route. Routes end in a slash; /api/v1/docs/ lists them."
    return JsonResponse(_body("not_found", advice, {}), status=404)


def needs_account() -> JsonResponse:
    advice = "This site is private. Send a token; a POST to /api/v1/token/ gives you yours."
    body = _body("not_authenticated", advice, {})
    return JsonResponse(body, status=401, headers={"WWW-Authenticate": "Token"})


def locked_out(request: HttpRequest, *context: object) -> HttpResponse:
    """After too many wrong passwords, in the form that the caller reads."""
    if not request.path.startswith("/api/"):
        advice = _("Please try again in a quarter of an hour.")
        return notice(request, _("Too many attempts"), advice, 429)
    advice = "Too many wrong passwords. Try again in a quarter of an hour."
    return JsonResponse(_body("throttled", advice, {}), status=429)


def _body(code: str, message: str, fields: dict[str, list[str]]) -> dict[str, Any]:
    return {"error": {"code": code, "message": message, "fields": fields}}


def _invalid(problems: list[tuple[str, str]]) -> dict[str, Any]:
    fields: dict[str, list[str]] = {}
    for path, problem in problems:
        if path not in WHOLE_REQUEST:
            fields.setdefault(path, []).append(problem)
    sentences = (text if path in WHOLE_REQUEST else f"{path}: {text}" for path, text in problems)
    return _body("invalid", " ".join(sentences), fields)


def _problems(detail: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """Each message with the dotted path of its field, such as `items.0.quantity`."""
    if isinstance(detail, str):
        yield path, detail
        return
    for key, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        is_message = isinstance(detail, list) and isinstance(inner, str)
        yield from _problems(inner, path if is_message else f"{path}.{key}".removeprefix("."))
