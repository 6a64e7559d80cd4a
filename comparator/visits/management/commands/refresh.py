from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandParser

from comparator.shops.registering import registered_at, shop_address
from comparator.visits.command_line import VisitCommand
from comparator.visits.models import Visit


class Command(VisitCommand):
    help = "Update known offers' prices with as few requests as possible."
    kind = Visit.Kind.REFRESH

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "addresses", nargs="*", metavar="URL", help="a registered shop (default: every shop)"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        shops = [] if options["addresses"] else list(self.every_shop())
        problems = []
        for address in options["addresses"]:
            try:
                shop = registered_at(shop_address(address))
            except ValidationError as error:
                problems += error.messages
                continue
            if shop:
                shops.append(shop)
            else:
                problems.append(f"{address} is not a registered shop. Crawl it first.")
        self.visit_all(dict.fromkeys(shops), problems)
