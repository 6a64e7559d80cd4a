import sys
from argparse import ArgumentTypeError
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from babel.numbers import is_currency
from django.core.exceptions import ValidationError
from django.core.management.base import CommandError, CommandParser
from django.utils import timezone
from tqdm import tqdm

from comparator.catalogue.cleaning import clean_text
from comparator.catalogue.settling import Progress, settle
from comparator.core.commands import DatabaseCommand, WrongCall, read_file, with_flags
from comparator.imports import previews
from comparator.imports.jobs import CLAIM_LASTS, MAX_ATTEMPTS
from comparator.imports.models import FileImport
from comparator.imports.running import import_offers
from comparator.imports.sources import Corrections
from comparator.shops.registering import feed_address
from extraction.feeds.mapping import FIELDS
from extraction.feeds.states import MEANINGS

_LOGGED_PROGRESS_SECONDS = 30
_FIELD_ALIASES = {"title": "name", "link": "url", "ean": "gtin", "color": "colour"}


def _field_and_column(text: str) -> tuple[str, str]:
    typed, is_pair, column = text.partition("=")
    name = typed.strip().lower().replace("-", "_").replace(" ", "_")
    name = _FIELD_ALIASES.get(name, name)
    if not is_pair or name not in FIELDS:
        raise ArgumentTypeError(f"write FIELD=COLUMN, with one of the fields {', '.join(FIELDS)}")
    return name, column.strip()


def _word_and_meaning(text: str) -> tuple[str, str]:
    word, _, meaning = text.rpartition("=")
    if not word.strip() or meaning not in MEANINGS:
        meanings = ", ".join(filter(None, MEANINGS))
        raise ArgumentTypeError(f"write WORD=MEANING, with nothing or one of {meanings}")
    return word.strip(), meaning


class Command(DatabaseCommand):
    help = "Import and match a merchant feed, a shop's export, or a table of offers."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("file", metavar="FILE", help="a file, or a feed's web address")
        add("--shop", metavar="NAME", help="the shop, for rows that name none (default: by links)")
        add("--currency", metavar="CODE", default="", help="for prices that name none")
        add("--allow-private", action="store_true", help="the address may be on your own network")
        add(
            "--dry-run", action="store_true", help="show the mapping and the changes; store nothing"
        )
        add(
            "--complete", action="store_true", help="remove the shop's offers that it does not list"
        )
        add(
            "--map", metavar="FIELD=COLUMN", type=_field_and_column, action="append",
            help="read a field from this column or path, or from none; remembered",
        )  # fmt: skip
        add(
            "--word", metavar="WORD=MEANING", type=_word_and_meaning, action="append",
            help="what a word for stock or condition means, such as K=out_of_stock; remembered",
        )  # fmt: skip
        add(
            "--advertiser", metavar="NAME", action="append",
            help="take only these advertisers of a network's feed, or * for all; remembered",
        )  # fmt: skip

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        job = _job(options)
        if file.lower().startswith(("http://", "https://")):
            try:
                job.url, data = feed_address(file), None
            except ValidationError as error:
                raise WrongCall(" ".join(error.messages)) from None
        else:
            job.file_name, data = clean_text(Path(file).name, 255), read_file(Path(file))
        if not options["dry_run"]:
            job.save()
        with _progress_line() as show:
            outcome = job.run(lambda job: import_offers(job, data, show))
        if job.preview:
            self.stdout.write("\n".join(previews.as_lines(job.preview)))
        for line in [*job.problems, *(f"Warning: {warning}" for warning in job.warnings)]:
            self.warn(line)
        if not options["dry_run"]:
            with _progress_line() as show:
                settle(on_progress=show)
        if job.status == job.Status.FAILED:
            field_map = outcome.feed.field_map if outcome.feed else None
            advice = " Use --map FIELD=COLUMN." if field_map and field_map.fault else ""
            raise CommandError(with_flags(job.summary) + advice)
        self.warn(job.summary)


@contextmanager
def _progress_line() -> Iterator[Progress]:
    """Shown only once the work takes a while, and seldom in a log."""
    seconds = 1 if sys.stderr.isatty() else _LOGGED_PROGRESS_SECONDS
    with tqdm(
        bar_format="{desc}", delay=seconds, mininterval=seconds, miniters=0, leave=False
    ) as line:

        def show(progress: str) -> None:
            line.set_description_str(progress, refresh=False)
            line.update()

        yield show


def _job(options: dict[str, Any]) -> FileImport:
    currency = options["currency"].strip().upper()
    if currency and not is_currency(currency):
        raise WrongCall(f"'{currency}' is not a currency code such as EUR or USD.")
    advertisers = options["advertiser"]
    corrections = Corrections(
        dict(options["map"] or ()),
        dict(options["word"] or ()),
        [] if advertisers == ["*"] else advertisers,
    )
    return FileImport(
        stage=FileImport.Stage.PREVIEW if options["dry_run"] else FileImport.Stage.IMPORT,
        status=FileImport.Status.RUNNING,
        # Should this process die, a worker only notes that: the file is not the worker's to read.
        attempts=MAX_ATTEMPTS,
        claimed_until=timezone.now() + CLAIM_LASTS,
        shop_name=clean_text(options["shop"], 200),
        currency=currency,
        allow_private=options["allow_private"],
        is_complete=options["complete"],
        corrections=corrections.to_json(),
    )
