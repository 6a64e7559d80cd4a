"""Finding every text that a shopper may meet, and bringing a catalogue up to date with them."""

import io
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.pofile import write_po
from django.conf import settings
from django.utils.translation import to_locale
from django.utils.translation.template import templatize

from comparator.catalogue.products.attributes import STANDARD_NAMES
from comparator.catalogue.ranking import Exclusion
from comparator.core.catalogues import read_catalogue
from comparator.visits.models import Visit
from extraction.opinions.aspects import aspect_names
from extraction.titles.terms import COLOURS
from extraction.values import Condition

_KEYWORDS = {
    **DEFAULT_KEYWORDS,
    "gettext_lazy": None,
    "ngettext_lazy": (1, 2),
    "pgettext_lazy": ((1, "c"), 2),
}
_NOT_FOR_SHOPPERS = {"admin", "console", "demo", "migrations"}


def shoppers_messages() -> Catalog:
    """The marked texts, and the English words that are stored and translated when shown."""
    messages = Catalog()
    for name, code in _sources():
        for _line, text, _comments, context in extract("python", io.BytesIO(code), _KEYWORDS):
            messages.add(text, locations=[(name, 0)], context=context)
    stored = {
        "aspect": aspect_names(),
        "colour": COLOURS,
        "condition": Condition,
        "not ranked": Exclusion,
        "specification": STANDARD_NAMES,
        "visit": Visit.Status.values,
    }
    for context, words in stored.items():
        for word in words:
            messages.add(str(word), context=context)
    return messages


def updated_catalogue(path: Path, language: str, messages: Catalog) -> Catalog:
    """The one at `path`, or a new one, with an entry for each message."""
    if path.exists():
        catalogue = read_catalogue(path)
    else:
        catalogue = Catalog(to_locale(language), header_comment="", fuzzy=False)
        catalogue.project, catalogue.version = "Trinity", "Comparator"
    catalogue.update(messages, no_fuzzy_matching=True, update_creation_date=False)
    return catalogue


def as_po(catalogue: Catalog) -> bytes:
    """Without line numbers, which every edit of the source would change."""
    output = io.BytesIO()
    write_po(output, catalogue, width=0, include_lineno=False)
    return output.getvalue().rstrip() + b"\n"


def _sources() -> Iterator[tuple[str, bytes]]:
    """Each file's name and its Python. Django turns a template into calls of gettext."""
    patterns = {settings.PACKAGE_DIR: "*.py", settings.PROJECT_DIR / "templates": "*.*"}
    for folder, pattern in patterns.items():
        for path in sorted(folder.rglob(pattern)):
            name = path.relative_to(folder.parent)
            if _NOT_FOR_SHOPPERS.isdisjoint(name.with_suffix("").parts):
                text = path.read_text("utf-8")
                # The brackets keep Python's tokenizer from minding a template's indentation.
                code = text if path.suffix == ".py" else f"({templatize(text)}\n)"
                if "gettext" in code or "_(" in code:
                    yield name.as_posix(), code.encode()
