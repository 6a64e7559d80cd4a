from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.db import DatabaseError, transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from comparator.operations import first_admin
from comparator.operations.health import health


@login_not_required
@require_safe
@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        parts = {"database": True} | {part.role: bool(part.processes) for part in health()}
    except DatabaseError:
        parts = {"database": False}
    states = {name: "ok" if is_up else "down" for name, is_up in parts.items()}
    is_well = all(parts.values())
    return JsonResponse(
        {"status": "ok" if is_well else "down", **states}, status=200 if is_well else 503
    )


@login_not_required
@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@transaction.atomic
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not first_admin.is_open(token):
        return render(request, "operations/setup.html", status=404)
    form: UserCreationForm = UserCreationForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "operations/setup.html", {"form": form})
    form.instance.is_staff = form.instance.is_superuser = True
    login(request, form.save(), backend="django.contrib.auth.backends.ModelBackend")
    return redirect("admin:console_first_start")
