from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError, CommandParser

from comparator.catalogue.cleaning import TEXT_LIMITS, clean_text
from comparator.catalogue.curating import define_product
from comparator.catalogue.settling import settle
from comparator.core.commands import DatabaseCommand, WrongCall
from comparator.tracking.models import ShopSearch
from comparator.tracking.searching import search_shop, searchable_shops


class Command(DatabaseCommand):
    help = "Define a product to follow, and look for it through each shop's search form."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("query", nargs="+", metavar="QUERY", help="a name, GTIN or model code")

    def handle(self, *args: Any, query: list[str], **options: Any) -> None:
        typed = clean_text(" ".join(query), TEXT_LIMITS["name"])
        try:
            product = define_product(typed)
        except ValidationError as error:
            raise WrongCall(" ".join(error.messages)) from error
        failed = []
        for shop in searchable_shops():
            [search] = search_shop(shop, [product], typed)
            self.warn(f"{shop}: {search.note}")
            if search.outcome == ShopSearch.Outcome.FAILED:
                failed.append(shop.name)
        settle()
        product.refresh_from_db()
        product = product.final
        self.warn(f"Offers of product {product.pk}, {product}: {product.offers.current().count()}.")
        if failed:
            raise CommandError(f"Could not search {', '.join(failed)}.")
