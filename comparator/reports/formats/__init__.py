"""The file formats that a report can be written in."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from babel import Locale
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from comparator.core.languages import current_locale, in_language
from comparator.reports.formats import text, xml
from comparator.reports.table import Report, ReportRefused
from comparator.zone.templatetags.display import number


@dataclass(frozen=True)
class Format:
    content_type: str
    writer: Callable[[Report], Iterator[bytes]]
    is_for_people: bool = False  # and so translated. Programs rely on the words of the others
    # A format without limits streams. The others are built whole, in the background when large.
    max_rows: int | None = None
    max_rows_while_waiting: int | None = None
    max_shown_columns: int | None = None

    def write(self, report: Report) -> Iterator[bytes]:
        """In the caller's language, though a response streams after its view has returned."""
        language = get_language() if self.is_for_people else None
        return _chunks_in(language, current_locale(), self.writer(report))

    def check(self, report: Report) -> None:
        if self.max_rows and (rows := report.table.count()) > self.max_rows:
            advice = _(
                "This report has %(rows)s rows, and this format holds %(most)s. "
                "Narrow it with a filter, or choose CSV."
            )
            raise ReportRefused(advice % {"rows": number(rows), "most": number(self.max_rows)})
        if self.max_shown_columns and len(report.table.shown_columns) > self.max_shown_columns:
            raise ReportRefused(_("This report is too wide for paper. Choose XLSX, or a filter."))

    def is_slow(self, report: Report) -> bool:
        most = self.max_rows_while_waiting
        return most is not None and report.table.count() > most


def _chunks_in(language: str | None, locale: Locale, chunks: Iterator[bytes]) -> Iterator[bytes]:
    while True:
        with in_language(language, locale):
            chunk = next(chunks, None)
        if chunk is None:
            return
        yield chunk


def _write_xlsx(report: Report) -> Iterator[bytes]:
    from comparator.reports.formats.xlsx import workbook  # slow to import

    yield workbook(report)


def _write_pdf(report: Report) -> Iterator[bytes]:
    from comparator.reports.formats.pdf import document  # slow to import

    yield document(report)


FORMATS = {
    "csv": Format("text/csv; charset=utf-8", text.write_csv),
    "xlsx": Format(
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        _write_xlsx,
        is_for_people=True,
        max_rows=1_048_575,
        max_rows_while_waiting=10_000,
    ),
    "pdf": Format(
        "application/pdf",
        _write_pdf,
        is_for_people=True,
        max_rows=5000,
        max_rows_while_waiting=1000,
        max_shown_columns=15,
    ),
    "xml": Format("application/xml", xml.write_xml),
    "json": Format("application/json", text.write_json),
}
