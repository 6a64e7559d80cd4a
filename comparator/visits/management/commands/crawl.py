import math
import os
from argparse import BooleanOptionalAction
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandParser

from comparator.core.commands import WrongCall
from comparator.shops.models import Shop
from comparator.shops.registering import register_shop
from comparator.visits.command_line import VisitCommand
from comparator.visits.models import Visit
from crawling.folders import FolderFetcher

_SHOP_OPTIONS = (
    "depth",
    "max_pages",
    "delay",
    "allow_private",
    "render_javascript",
    "followed_pages_only",
)


class Command(VisitCommand):
    help = "Register shops, then crawl, extract and match. Resumes an interrupted visit."
    kind = Visit.Kind.CRAWL

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "addresses", nargs="*", metavar="URL",
            help="a shop's address, or a folder of saved pages (default: every shop)",
        )  # fmt: skip
        parser.add_argument("--depth", type=int, metavar="N", help="links from the start page (5)")
        parser.add_argument("--max-pages", type=int, metavar="N", help="pages a visit (10,000)")
        parser.add_argument("--delay", type=float, metavar="S", help="seconds between requests (1)")
        parser.add_argument(
            "--allow-private", action=BooleanOptionalAction,
            help="for a shop on this machine or your own network",
        )  # fmt: skip
        parser.add_argument(
            "--whole-shop", dest="followed_pages_only", action="store_false", default=None,
            help="for a shop of which you follow single pages",
        )  # fmt: skip
        parser.add_argument(
            "--render-javascript", action=BooleanOptionalAction, help="run the pages' scripts"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        given = {name: options[name] for name in _SHOP_OPTIONS if options[name] is not None}
        _check(given)
        if not options["addresses"]:
            if given:
                self.warn("Options apply only to the shops that you name.")
            self.visit_all(dict.fromkeys(self.every_shop()), [])
            return
        shops: dict[Shop, FolderFetcher | None] = {}
        problems = []
        for address in options["addresses"]:
            try:
                shop, folder = _shop_at(address, given)
            except ValidationError as error:
                problems += error.messages
                continue
            Shop.objects.filter(pk=shop.pk).update(**given)
            shop.refresh_from_db()
            if shop.followed_pages_only:
                self.warn(f"{shop}: reading only the followed pages. --whole-shop crawls it all.")
            shops[shop] = folder
        self.visit_all(shops, problems)


def _check(given: dict[str, Any]) -> None:
    fields = {field.name: field for field in Shop._meta.fields}
    for name, value in given.items():
        try:
            if math.isnan(value):
                raise ValidationError("This must be a number.")
            fields[name].run_validators(value)
        except ValidationError as error:
            raise WrongCall(f"--{name.replace('_', '-')}: {error.messages[0]}") from error


def _shop_at(address: str, given: dict[str, Any]) -> tuple[Shop, FolderFetcher | None]:
    if not (address and os.path.isdir(address)):  # noqa: PTH112 - Path raises on a long address
        return register_shop(address, **given)[0], None
    folder = Path(address).resolve()
    saved = Shop.objects.filter(name=folder.name[:200], url="", feed_url="")
    shop = saved.first() or Shop.objects.create(name=folder.name[:200], is_active=False)
    return shop, FolderFetcher(folder)
