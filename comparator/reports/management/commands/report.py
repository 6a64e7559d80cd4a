from contextlib import nullcontext
from typing import Any

from django.contrib.auth.models import User
from django.core.management.base import CommandParser
from django.db.models import QuerySet
from django.http import QueryDict

from comparator.catalogue.models import Category
from comparator.core.commands import DatabaseCommand, WrongCall
from comparator.core.languages import in_site_language
from comparator.reports.command_line import add_format_options, chosen_format, write_out
from comparator.reports.contents import ALL_KINDS, make_report
from comparator.reports.formats import FORMATS
from comparator.reports.selection import Selection
from comparator.reports.table import ReportRefused
from comparator.shops.models import Shop
from comparator.shops.registering import default_name


class Command(DatabaseCommand):
    help = "Print a report, such as `report cheapest`."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", choices=ALL_KINDS)
        add_format_options(parser, FORMATS)
        parser.add_argument("--search", dest="q", metavar="WORDS")
        parser.add_argument("--category", help="its name or id")
        parser.add_argument("--shop", help="its name, address or id")
        parser.add_argument("--watch-list", metavar="USER", help="only what this user watches")
        parser.add_argument("--since", metavar="YYYY-MM-DD")
        parser.add_argument("--until", metavar="YYYY-MM-DD")
        parser.add_argument("--product", metavar="ID")
        parser.add_argument("--items", metavar="ID:QUANTITY,...", help="for `basket`")
        parser.add_argument("--max-shops", dest="shops", metavar="N", help="for `basket`")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        user = _user(options["watch_list"])
        options["watch_list"] = "on" if user else None
        options["category"] = _id(Category.objects.all(), options["category"])
        options["shop"] = _shop_id(options["shop"])
        parameters = QueryDict(mutable=True)
        parameters.update({key: options[key] for key in Selection.base_fields if options.get(key)})
        format_name = chosen_format(options["format"], options["output"])
        with in_site_language() if FORMATS[format_name].is_for_people else nullcontext():
            try:
                report = make_report(name, Selection(parameters, user, is_from_command_line=True))
            except ReportRefused as error:
                raise WrongCall(str(error)) from error
            write_out(report, format_name, options["output"])


def _user(name: str | None) -> User | None:
    user = User.objects.filter(username__iexact=name).first() if name else None
    if name and user is None:
        raise WrongCall(f"There is no user '{name}'.")
    return user


def _shop_id(given: str | None) -> str | None:
    """By its host too, which a script can rely on when the shop's pages have renamed it."""
    shops = Shop.objects.all()
    if given and not shops.filter(name__iexact=given).exists():
        for pk, url in shops.exclude(url="").values_list("pk", "url"):
            if given.lower().rstrip("/") in (default_name(url).lower(), url.lower().rstrip("/")):
                return str(pk)
    return _id(shops, given)


def _id(rows: QuerySet[Any], given: str | None) -> str | None:
    if not given or given.isdecimal():
        return given
    ids = [str(pk) for pk in rows.filter(name__iexact=given).values_list("pk", flat=True)]
    if len(ids) != 1:
        advice = f" Give one of these ids: {', '.join(ids)}." if ids else ""
        raise WrongCall(f"No single {rows.model._meta.verbose_name} is called '{given}'.{advice}")
    return ids[0]
