"""Handing a report over: streamed at once, or built in the background when it is large."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, QueryDict, StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from comparator.catalogue.summaries import expired_summaries
from comparator.core.languages import in_site_language
from comparator.core.models import Blob
from comparator.core.throttling import is_over_limit
from comparator.reports.contents import make_report
from comparator.reports.formats import FORMATS
from comparator.reports.models import Build, SavedReport
from comparator.reports.selection import Selection
from comparator.reports.table import Report, ReportRefused, Row

KEPT_FOR = timedelta(days=1)
BUILDS_PER_HOUR = 10
REPORTS_PER_MINUTE = 60
MOST_REFRESHED_WHILE_WAITING = 1000
MAX_ATTEMPTS = 2
PROGRESS_EVERY_ROWS = 250


class TryLater(ReportRefused):
    """The visitor is past a rate limit, or the site is catching up."""


def requested_report(request: HttpRequest, name: str) -> Report:
    """Raises ReportRefused."""
    if is_over_limit(request, "report", REPORTS_PER_MINUTE, timedelta(minutes=1)):
        raise TryLater(_("Too many reports. Please try again in a minute."))
    require_current_prices()
    return make_report(name, Selection(request.GET, user_of(request)))


def require_current_prices() -> None:
    """A report is complete and current, and a request cannot wait for a whole catalogue."""
    if expired_summaries()[MOST_REFRESHED_WHILE_WAITING:].exists():
        raise TryLater(_("Prices are being brought up to date. Please try again in a few minutes."))


def download(request: HttpRequest, name: str, format_name: str) -> StreamingHttpResponse | Build:
    """The file, or the build that will make it. Raises ReportRefused."""
    report, file_format = requested_report(request, name), FORMATS[format_name]
    file_format.check(report)
    if not file_format.is_slow(report):
        return attachment(file_format.write(report), name, format_name)
    if is_over_limit(request, "build", BUILDS_PER_HOUR, timedelta(hours=1)):
        raise TryLater(_("Too many large reports. Choose CSV, or try again in an hour."))
    return Build.objects.create(
        name=name,
        format=format_name,
        query=request.GET.urlencode(),
        user=user_of(request),
        rows_total=report.table.count(),
    )


def attachment(content: Iterator[bytes], name: str, format_name: str) -> StreamingHttpResponse:
    file_name = f"{name}-{timezone.localdate()}.{format_name}"
    headers = {
        "Content-Type": FORMATS[format_name].content_type,
        "Content-Disposition": content_disposition_header(True, file_name),
        "Cache-Control": "private, no-cache",
    }
    return StreamingHttpResponse(content, headers=headers)


def user_of(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


def stored_report(wanted: Build | SavedReport) -> Report:
    is_mailed = isinstance(wanted, SavedReport)
    report = make_report(wanted.name, Selection(QueryDict(wanted.query), wanted.user, is_mailed))
    FORMATS[wanted.format].check(report)
    return report


def build_waiting() -> None:
    """One caller at a time. A build whose worker died is started again."""
    Build.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
    while build := Build.objects.filter(file=None, error="").order_by("created_at").first():
        row = Build.objects.filter(pk=build.pk)
        if build.attempts >= MAX_ATTEMPTS:
            with in_site_language():
                row.update(error=_("The report could not be built. The admin's log says why."))
            continue
        row.update(attempts=build.attempts + 1)
        try:
            with in_site_language():
                content = _content(build)
        except ReportRefused as error:
            row.update(error=str(error))
        else:
            with transaction.atomic():
                row.update(file=Blob.store(content), rows_done=build.rows_total)


def _content(build: Build) -> bytes:
    report = stored_report(build)

    def counted_rows() -> Iterator[Row]:
        for done, row in enumerate(report.table.rows):
            if done % PROGRESS_EVERY_ROWS == 0:
                Build.objects.filter(pk=build.pk).update(rows_done=done)
            yield row

    watched = replace(report, table=replace(report.table, rows=counted_rows()))
    return b"".join(FORMATS[build.format].write(watched))
