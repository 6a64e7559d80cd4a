from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from comparator.core.commands import FileCommand, add_output_option
from comparator.offline.json_lines import write_json_lines
from comparator.offline.saved_pages import PatientLoader, add_page_arguments, find_pages
from extraction.forms.controls import find_forms
from extraction.forms.judging import judge, sells_goods
from extraction.page import Page


class Command(FileCommand):
    help = (
        "Judge each form in saved pages: is it a search, of goods, and which box takes the query."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        add_page_arguments(parser)
        add_output_option(parser)

    def handle(
        self, *args: Any, paths: list[Path], urls: Path | None, output: Path | None, **options: Any
    ) -> None:
        loader = PatientLoader(self.warn)
        rows = (
            {"file": str(saved.path), **answer}
            for saved in find_pages(paths, urls)
            for answer in _answers(loader.load(saved))
        )
        write_json_lines(rows, output)
        loader.fail_if_any_was_unread()


def _answers(page: Page) -> Iterator[dict[str, Any]]:
    sells = sells_goods(page)
    for form in find_forms(page):
        verdict = judge(form, on_selling_page=sells)
        yield {
            "searchable": verdict.searchable,
            "shopping": verdict.shopping,
            "query_field": verdict.query_field,
            "method": "POST" if form.is_post else "GET",
            "action": form.action,
        }
