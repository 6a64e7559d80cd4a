from itertools import islice
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.core.signing import BadSignature
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from comparator.alerts.addresses import confirmed_address
from comparator.alerts.tokens import account_of
from comparator.alerts.views.accounts import broken_link, notice, signed_in
from comparator.catalogue.models import Offer
from comparator.core.privacy import open_to_posts
from comparator.reports import building
from comparator.reports.access import Audience
from comparator.reports.contents import ALL_KINDS, kinds_for
from comparator.reports.formats import FORMATS
from comparator.reports.formats.xml import catalogue_schema
from comparator.reports.forms import SavingForm
from comparator.reports.mailing import SIGNER
from comparator.reports.models import Build, SavedReport
from comparator.reports.selection import Selection
from comparator.reports.subscriptions import filters_in_words, is_saved_already
from comparator.reports.table import (
    Link,
    Overview,
    Report,
    ReportForbidden,
    ReportRefused,
    Row,
    is_number,
)

PREVIEW_ROWS = 50
MAX_SAVED_REPORTS = 20
_OF_OWN_SHOP = ("position", "suggestions")


@require_safe
@never_cache
def index(request: HttpRequest) -> HttpResponse:
    user = building.user_of(request)
    rows = user.saved_reports.all() if user else ()
    saved = [(ALL_KINDS[row.name], row, filters_in_words(row)) for row in rows]
    return render(request, "reports/index.html", {"kinds": kinds_for(user), "saved": saved})


@require_safe
@never_cache
def preview(request: HttpRequest, name: str) -> HttpResponse:
    try:
        report = building.requested_report(request, name)
    except ReportRefused as error:
        return _refused(request, name, error)
    return _page(request, name, _first_rows(report))


@require_safe
def download(request: HttpRequest, name: str, format_name: str) -> HttpResponseBase:
    try:
        answer = building.download(request, name, format_name)
    except ReportRefused as error:
        return _refused(request, name, error)
    return redirect(answer) if isinstance(answer, Build) else answer


@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    return HttpResponse(catalogue_schema(), content_type="application/xml")


@require_safe
@never_cache
def build(request: HttpRequest, pk: UUID) -> HttpResponse:
    wanted = _visible_build(request, pk)
    return render(request, "reports/build.html", {"build": wanted, "kind": ALL_KINDS[wanted.name]})


@require_safe
def built_file(request: HttpRequest, pk: UUID) -> HttpResponseBase:
    wanted = _visible_build(request, pk)
    if wanted.file is None:
        return redirect(wanted)
    return building.attachment(iter([wanted.file.read()]), wanted.name, wanted.format)


@login_required
@require_POST
def save(request: HttpRequest, name: str) -> HttpResponse:
    user = signed_in(request)
    wanted = SavedReport(user=user, name=name, query=request.GET.urlencode())
    form = SavingForm(request.POST, instance=wanted)
    try:
        if not form.is_valid():
            raise ReportRefused(_("Choose a format, and daily or weekly."))
        if not confirmed_address(user):
            raise ReportRefused(_("Confirm your email address first, on your account’s page."))
        if is_saved_already(wanted):
            messages.info(request, _("You get this report already."))
            return redirect("reports:index")
        if user.saved_reports.count() >= MAX_SAVED_REPORTS:
            raise ReportRefused(_("You can save at most %d reports.") % MAX_SAVED_REPORTS)
        building.require_current_prices()
        building.stored_report(wanted)
    except ReportRefused as error:
        messages.error(request, str(error))
        return redirect(f"{reverse('reports:preview', args=[name])}?{wanted.query}")
    form.save()
    messages.success(request, _("Saved. The first one is on its way to %s.") % user.email)
    return redirect("reports:index")


@login_required
@require_POST
def forget(request: HttpRequest, pk: int) -> HttpResponse:
    get_object_or_404(signed_in(request).saved_reports, pk=pk).delete()
    return redirect("reports:index")


@open_to_posts
@csrf_exempt  # mail programs post here themselves; the signed link is the proof
@never_cache
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    try:
        saved = SavedReport.objects.filter(pk=int(SIGNER.unsign(token)))
    except BadSignature:
        return broken_link(request)
    if request.method != "POST":
        return render(request, "reports/unsubscribe.html")
    saved.delete()
    return notice(request, _("You are unsubscribed"), _("That report will not come any more."))


def _visible_build(request: HttpRequest, pk: UUID) -> Build:
    """A restricted report holds what its owner may see, so its link serves nobody else."""
    wanted = get_object_or_404(Build, pk=pk)
    audience = ALL_KINDS[wanted.name].audience
    if audience is not Audience.EVERYONE:
        account = account_of(request)
        if account != wanted.user or not audience.admits(account):
            raise Http404
    return wanted


def _first_rows(report: Report) -> dict[str, Any]:
    table, columns = report.table, report.table.shown_columns
    rows = list(islice(table.rows, PREVIEW_ROWS))
    is_for_shoppers = ALL_KINDS[report.name].audience is Audience.EVERYONE
    too_large = _("This is too large to sum up here. Narrow it with a filter, or download it.")
    return {
        "report": report,
        "columns": [(c, any(is_number(row.get(c.key)) for row in rows)) for c in columns],
        "rows": [[row.get(column.key) for column in columns] for row in rows],
        "linked_offers": _linked_offers(rows) if is_for_shoppers else {},
        "count": None if table.is_large else table.count(),
        "overview": Overview([too_large]) if table.is_large else table.overview(),
    }


def _linked_offers(rows: list[Row]) -> dict[str, Offer]:
    """By URL, so that the page's links to them are counted and marked like all others."""
    urls = {cell.url for row in rows for cell in row.values() if isinstance(cell, Link)}
    offers = Offer.objects.current().filter(url__in=urls).select_related("shop")
    return {offer.url: offer for offer in offers}


def _refused(request: HttpRequest, name: str, error: ReportRefused) -> HttpResponse:
    if isinstance(error, ReportForbidden):
        if request.user.is_authenticated:
            raise PermissionDenied
        return redirect_to_login(request.get_full_path())
    is_untouched = not request.GET and request.path.endswith("/")  # it only lacks its product
    status = 429 if isinstance(error, building.TryLater) else 200 if is_untouched else 400
    return _page(request, name, {"refusal": error}, status)


def _page(
    request: HttpRequest, name: str, shown: dict[str, Any], status: int = 200
) -> HttpResponse:
    selection, kind = Selection(request.GET, building.user_of(request)), ALL_KINDS[name]
    selects: dict[str, Any] = selection.fields
    selects["category"].empty_label = _("Any")
    selects["shop"].empty_label = _("Your shop") if name in _OF_OWN_SHOP else _("Any")
    context = {
        "name": name,
        "invalid": [selection[field] for field in selection.errors],
        "kind": kind,
        "formats": FORMATS,
        "fields": [selection[field] for field in kind.fields],
        "kept": [
            (key, value)
            for key, values in request.GET.lists()
            for value in values
            if key in selection.fields and key not in kind.fields
        ],
        "form": SavingForm(initial={"format": "xlsx", "every_days": SavedReport.Frequency.WEEKLY}),
    }
    return render(request, "reports/preview.html", context | shown, status=status)
