"""Reading and compiling translations with Babel, so that no machine needs the gettext tools."""

import logging
import re
import tempfile
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings
from django.utils.translation import to_locale

if TYPE_CHECKING:
    from babel.messages import Catalog, Message

_PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[sd]")
_MARKUP = re.compile(r'</?\w+>|[<>"]')

logger = logging.getLogger(__name__)


class CatalogueError(ValueError):
    """A catalogue cannot be read; the text names it and says why."""


def catalogue_path(folder: Path, language: str) -> Path:
    return folder / to_locale(language) / "LC_MESSAGES" / "django.po"


def read_catalogue(path: Path) -> "Catalog":
    from babel.messages.pofile import PoFileError, read_po  # an English site never needs it

    try:
        with path.open("rb") as file:
            return read_po(file, abort_invalid=True)
    except (OSError, PoFileError, ValueError, LookupError) as error:
        raise CatalogueError(f"Cannot read {path}: {error}") from error


def forms(text: "str | tuple[str, ...] | list[str] | None") -> list[str]:
    """A message's singular and plurals, or its one text."""
    return [text] if isinstance(text, str) else list(text or [""])


def fault(message: "Message") -> str:
    """Why a translation cannot be used; empty if it can."""
    if not all(forms(message.string)):
        return "untranslated"
    if message.fuzzy:
        return "fuzzy"
    original = _fixed_parts(forms(message.id)[-1])
    if any(_fixed_parts(text) != original for text in forms(message.string)):
        return "its placeholders or markup differ from the English"
    return ""


@cache
def compile_language(language: str) -> None:
    """Once for each process, before Django first looks for the language."""
    for source, compiled in settings.COMPILED_CATALOGUES.items():
        path, target = catalogue_path(source, language), catalogue_path(compiled, language)
        try:
            if path.exists():
                _compile(path, target.with_suffix(".mo"))
            else:
                target.with_suffix(".mo").unlink(missing_ok=True)
        except (CatalogueError, OSError) as error:
            logger.error("The translation into '%s' is not up to date. %s", language, error)


def _compile(path: Path, target: Path) -> None:
    """Leaves out faulty translations, since a wrong placeholder would break its page."""
    from babel.messages.mofile import write_mo

    catalogue = read_catalogue(path)
    for message in list(catalogue):
        if message.id and fault(message):
            catalogue.delete(message.id, message.context)
    target.parent.mkdir(parents=True, exist_ok=True)
    # Renamed into place, because another process may be reading it.
    with tempfile.NamedTemporaryFile(dir=target.parent, delete=False) as draft:
        write_mo(draft, catalogue)
    Path(draft.name).replace(target)


def _fixed_parts(text: str) -> list[str]:
    """Templates trust a translation, so a quote or a bracket of its own could break the HTML."""
    text = text.replace("%%", "")
    stray = re.findall("%", _PLACEHOLDER.sub("", text))
    return sorted(_PLACEHOLDER.findall(text) + _MARKUP.findall(text) + stray)
