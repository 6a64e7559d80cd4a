import json
from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from comparator.core.commands import FileCommand, WrongCall, add_output_option, read_file
from comparator.offline.json_lines import write_json_lines
from comparator.offline.saved_pages import (
    PatientLoader,
    SavedPage,
    add_page_arguments,
    by_folder,
    find_pages,
)
from extraction.page import Page
from extraction.reading import read_page
from extraction.shop_reader import read_shop
from extraction.values import Reading, Review
from extraction.variants import limit_notice, with_variants
from extraction.wrappers.interface import WrapperError
from extraction.wrappers.lists import METHODS, extract_records
from extraction.wrappers.product import ProductWrapper

Row = dict[str, Any]
_RECORD_FIELDS = (
    "name", "price", "currency", "old_price", "url", "image", "availability", "category", "rating"
)  # fmt: skip
_VARIANT_FIELDS = (
    "options", "price", "old_price", "availability", "sku", "gtin", "url", "image", "variant_id"
)  # fmt: skip


class Command(FileCommand):
    help = "Read names, prices and more from saved pages, as JSON Lines."

    def add_arguments(self, parser: CommandParser) -> None:
        add_page_arguments(parser)
        mode = parser.add_mutually_exclusive_group()
        mode.add_argument("--each", action="store_true", help="read every page alone")
        mode.add_argument(
            "--wrapper", type=Path, metavar="FILE", help="take values from this wrapper alone"
        )
        mode.add_argument("--records", choices=("offers", "reviews"), help="read each page's list")
        parser.add_argument(
            "--slots", action="store_true", help="with --wrapper, add every slot's text"
        )
        parser.add_argument("--method", choices=METHODS, help="the learner for --records")
        parser.add_argument(
            "--ignore-markup",
            action="store_true",
            help="do without JSON-LD, microdata, RDFa and OpenGraph",
        )
        add_output_option(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        if options["method"] and not options["records"]:
            raise WrongCall("--method goes with --records.")
        if options["slots"] and not options["wrapper"]:
            raise WrongCall("--slots goes with --wrapper.")
        if options["ignore_markup"] and (options["wrapper"] or options["records"]):
            raise WrongCall("--ignore-markup does not go with --wrapper or --records.")
        self.loader = PatientLoader(self.warn)
        wrapper = _open_wrapper(options["wrapper"]) if options["wrapper"] else None
        folders = by_folder(find_pages(options["paths"], options["urls"]))
        rows = (
            {"file": str(saved.path), **row}
            for folder in folders
            for saved, row in zip(folder, self.read_folder(folder, wrapper, options), strict=True)
        )
        write_json_lines(rows, options["output"])
        self.loader.fail_if_any_was_unread()

    def read_folder(
        self, folder: list[SavedPage], wrapper: ProductWrapper | None, options: dict[str, Any]
    ) -> Iterator[Row]:
        pages, use_markup = map(self.loader.load, folder), not options["ignore_markup"]
        if options["records"]:
            return (
                {"method": one.method, "pattern": one.pattern, "records": _records(one.records)}
                for one in extract_records(list(pages), options["records"], options["method"])
            )
        if wrapper and options["slots"]:
            return (_row(wrapper.apply(p)) | {"slots": wrapper.slot_texts(p)} for p in pages)
        if wrapper:
            return (_row(wrapper.apply(page)) for page in pages)
        if options["each"]:
            return (_row(_read_alone(page, use_markup)) for page in pages)
        loaders = [partial(self.loader.load, saved) for saved in folder]
        return map(_row, read_shop(loaders, use_markup=use_markup))


def _open_wrapper(path: Path) -> ProductWrapper:
    try:
        return ProductWrapper.from_json(json.loads(read_file(path)))
    except WrapperError as error:
        raise CommandError(f"{path}: {error}") from error
    except (ValueError, RecursionError) as error:
        raise CommandError(f"{path} is damaged or is not a wrapper: it is not JSON.") from error


def _read_alone(page: Page, use_markup: bool) -> Reading:
    return with_variants(page, read_page(page, use_markup=use_markup), use_markup=use_markup)


def _row(reading: Reading) -> Row:
    row = asdict(replace(reading, variants=[]))
    row["variants"] = [
        {field: getattr(variant, field) for field in _VARIANT_FIELDS}
        for variant in reading.variants
    ]
    row["notice"] = limit_notice(reading)
    return row | {"category": " > ".join(reading.category) or None, "specs": reading.specs or None}


def _records(records: list[Reading] | list[Review]) -> list[Row]:
    return [
        asdict(record)
        if isinstance(record, Review)
        else {field: value for field, value in _row(record).items() if field in _RECORD_FIELDS}
        for record in records
    ]
