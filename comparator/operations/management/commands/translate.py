from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.conf import global_settings, settings
from django.core.management.base import CommandError, CommandParser
from django.utils.translation import to_language

from comparator.core.catalogues import (
    CatalogueError,
    catalogue_path,
    fault,
    forms,
    read_catalogue,
)
from comparator.core.commands import FileCommand, WrongCall, open_output

if TYPE_CHECKING:
    from babel.messages import Catalog


class Command(FileCommand):
    help = "Start a translation of shoppers' pages and mails, or update it after an upgrade."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "languages", nargs="+", type=to_language, metavar="LANGUAGE", help="such as it or pt-br"
        )
        parser.add_argument(
            "--shipped", action="store_true", help="the project's catalogue, not this site's own"
        )

    def handle(self, *args: Any, languages: list[str], shipped: bool, **options: Any) -> None:
        from comparator.operations import messages  # slow to import

        for language in languages:
            if language not in dict(global_settings.LANGUAGES):
                raise WrongCall(f"Django has no language '{language}'. Give a code such as it.")
        wanted = messages.shoppers_messages()
        for language in languages:
            ours = catalogue_path(settings.SHIPPED_CATALOGUES, language)
            path = ours if shipped else catalogue_path(settings.OWN_CATALOGUES, language)
            try:
                catalogue = messages.updated_catalogue(path, language, wanted)
                beneath = read_catalogue(ours) if path != ours and ours.exists() else None
                path.parent.mkdir(parents=True, exist_ok=True)
            except (CatalogueError, OSError) as error:
                raise CommandError(str(error)) from error
            if shipped:
                catalogue.obsolete.clear()  # an owner keeps theirs, to copy from
            elif beneath:
                _quote_shipped(catalogue, beneath)
            with open_output(path) as output:
                output.write(messages.as_po(catalogue))
            self._report(path, catalogue)

    def _report(self, path: Path, catalogue: "Catalog") -> None:
        left = 0
        for message in catalogue:
            if message.id and (reason := fault(message)):
                left += not message.auto_comments
                if any(forms(message.string)):
                    self.warn(f"Not used: {forms(message.id)[0]!r}: {reason}.")
        self.stdout.write(str(path))
        self.warn(f"Left to translate: {left} of {len(catalogue)}. Edit the file, then restart.")
        if path.with_suffix(".mo").exists():
            self.warn("The django.mo beside it outranks it. Compile that again, or delete it.")


def _quote_shipped(catalogue: "Catalog", shipped: "Catalog") -> None:
    """An owner fills in only what they want worded differently."""
    for message in catalogue:
        if message.id and (ours := shipped.get(message.id, message.context)):
            message.auto_comments = [f"Left empty: {' / '.join(forms(ours.string))!r}"]
