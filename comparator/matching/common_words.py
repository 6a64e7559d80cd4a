"""All that the matcher knows about words before it has seen the catalogue."""

import re
import tomllib
from pathlib import Path

from extraction.titles.words import any_of, whole_terms

KINDS = NAME, LETTERS, NUMBER, GENERIC, LITTLE = "name", "letters", "number", "generic", "little"

_LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_KINDS = {word + ending: GENERIC for word in _LISTS[GENERIC].split() for ending in ("", "s")}
_KINDS |= dict.fromkeys(_LISTS[LITTLE].split(), LITTLE)
_FORMATS = [
    (kind, name, whole_terms(spellings))
    for kind, names in _LISTS["formats"].items()
    for name, spellings in names.items()
]
EDITIONS = frozenset(_LISTS["editions"].split())
TOWARDS = frozenset(_LISTS["towards"].split())
BUNDLE = whole_terms(_LISTS["bundles"])
KIND_FIRST = re.compile(
    rf"(?<!eau )\b{any_of(_LISTS['kind_first'])}\b|[\u0370-\u1cff\u2e80-\ud7ff]"
)
GIFT_CARD = whole_terms(_LISTS["gift_cards"])


def kind_of(word: str) -> str:
    if word[0].isdigit():
        return NUMBER
    return _KINDS.get(word, NAME if len(word) > 2 else LETTERS)


def read_formats(folded: str) -> dict[str, frozenset[str]]:
    found: dict[str, frozenset[str]] = {}
    for kind, name, spellings in _FORMATS:
        if spellings.search(folded):
            found[kind] = found.get(kind, frozenset()) | {name}
    return found
