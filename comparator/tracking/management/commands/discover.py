from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError, CommandParser
from django.utils import timezone

from comparator.core.commands import DatabaseCommand, WrongCall
from comparator.imports.jobs import CLAIM_LASTS
from comparator.shops.registering import shop_address
from comparator.tracking.discovering import run_discovery
from comparator.tracking.models import Discovery


class Command(DatabaseCommand):
    help = "Suggest shops from a directory page. Prints a table that `add shops` can register."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("url", metavar="URL", help="a page that links to shops")
        parser.add_argument("--max-pages", type=int, metavar="N", default=Discovery().max_pages)
        parser.add_argument("--delay", type=float, metavar="S", default=Discovery().delay)
        parser.add_argument(
            "--allow-private", action="store_true", help="its host may be on your own network"
        )

    def handle(self, *args: Any, url: str, **options: Any) -> None:
        chosen = {name: options[name] for name in ("max_pages", "delay", "allow_private")}
        try:
            job = Discovery(url=shop_address(url), status=Discovery.Status.RUNNING, **chosen)
            job.clean_fields()
        except ValidationError as error:
            raise WrongCall(" ".join(error.messages)) from error
        job.claimed_until = timezone.now() + CLAIM_LASTS  # so that no worker takes it too
        job.save()
        run_discovery(job)
        if job.status == job.Status.FAILED:
            raise CommandError(job.summary)
        self.stdout.write("\n".join(["url", *job.suggestions.values_list("url", flat=True)]))
        self.warn(job.summary)
