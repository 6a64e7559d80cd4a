from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.template.defaultfilters import pluralize

from comparator.catalogue.rematch import Interrupted, rematch
from comparator.core.commands import DatabaseCommand


class Command(DatabaseCommand):
    help = "Match every offer afresh, keeping the admin's decisions and products' addresses."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--dry-run", action="store_true", help="only show what would change")

    def handle(self, *args: Any, dry_run: bool, **options: Any) -> None:
        try:
            changes = rematch(dry_run)
        except Interrupted as error:
            raise CommandError(str(error)) from error
        for verb, examples in (("Split", changes.split_examples), ("Join", changes.join_examples)):
            for groups in examples:
                self.stdout.write("\n  - ".join([f"{verb}:", *map("\n    ".join, groups)]))
        self.warn(
            f"{'Preview' if dry_run else 'Done'}: {changes.offers:,} "
            f"offer{pluralize(changes.offers)} matched, "
            f"{changes.splits:,} product{pluralize(changes.splits)} split "
            f"and {changes.joins:,} joined."
        )
