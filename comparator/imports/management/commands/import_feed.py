from pathlib import Path
from typing import Any

from babel.numbers import is_currency
from django.core.management.base import CommandError, CommandParser

from comparator.catalogue.settling import settle
from comparator.core.commands import DatabaseCommand, WrongCall, read_file
from comparator.imports.importing import import_file
from comparator.imports.shop_feeds import import_address


class Command(DatabaseCommand):
    help = "Import and match a merchant feed, a shop's export, or a table of offers."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", help="a file, or a feed's web address")
        parser.add_argument(
            "--shop", metavar="NAME", help="the shop, for rows that name none (default: by links)"
        )
        parser.add_argument(
            "--currency", metavar="CODE", default="", help="for prices that name none"
        )
        parser.add_argument(
            "--allow-private", action="store_true", help="the address may be on your own network"
        )

    def handle(self, *args: Any, file: str, shop: str | None, **options: Any) -> None:
        currency = options["currency"].strip().upper()
        if currency and not is_currency(currency):
            raise WrongCall(f"'{currency}' is not a currency code such as EUR or USD.")
        shop = (shop or "").strip()
        if file.lower().startswith(("http://", "https://")):
            outcome = import_address(file, shop, currency, options["allow_private"])
        else:
            outcome = import_file(read_file(Path(file)), Path(file).stem, shop, currency)
        for line in outcome.problems.lines():
            self.warn(line)
        settle()
        if not outcome.complete:
            raise CommandError(outcome.summary)
        self.warn(outcome.summary)
