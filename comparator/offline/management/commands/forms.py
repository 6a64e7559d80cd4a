import json
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from comparator.core.commands import FileCommand, add_output_option, open_output
from comparator.offline.saved_pages import add_page_arguments, find_pages
from extraction.forms.controls import find_forms
from extraction.forms.judging import judge, sells_goods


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
        saved_pages = find_pages(paths, urls)
        with open_output(output) as lines:
            for saved in saved_pages:
                page = saved.load()
                sells = sells_goods(page)
                for form in find_forms(page):
                    verdict = judge(form, on_selling_page=sells)
                    answer = {
                        "file": str(saved.path),
                        "searchable": verdict.searchable,
                        "shopping": verdict.shopping,
                        "query_field": verdict.query_field,
                        "method": "POST" if form.is_post else "GET",
                        "action": form.action,
                    }
                    lines.write(f"{json.dumps(answer)}\n".encode())
