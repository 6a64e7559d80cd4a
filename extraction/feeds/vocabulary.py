"""The headings, words and formats in `data/`."""

import re
import tomllib
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from babel import Locale

from extraction.words import fold

_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z][a-z]|[A-Z]{2})|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_WORD = re.compile(r"m[23]\b|\d+|[^\W\d_]+")


@dataclass(frozen=True)
class Format:
    name: str
    signature: list[list[str]] = field(default_factory=list)
    fields: dict[str, list[str]] = field(default_factory=dict)
    words: dict[str, dict[str, str]] = field(default_factory=dict)
    rows: str = ""


@lru_cache(maxsize=8192)
def split_words(text: str) -> tuple[str, ...]:
    """`deliveryCosts_DHL` is delivery, costs, dhl."""
    spaced = _CAMEL_CASE.sub(" ", text[:300].replace("MwSt", "Mwst").replace("USt", "Ust"))
    return tuple(_WORD.findall(fold(spaced)))


@lru_cache(maxsize=8192)
def squash(text: str) -> str:
    """One spelling for a phrase. A lone symbol stays as it is."""
    return "".join(split_words(text)) or text.strip()


@cache
def listed(group: str, name: str) -> frozenset[str]:
    return frozenset(map(squash, _load("words")[group][name].split(",")))


@cache
def month_names() -> frozenset[str]:
    """In the languages that have words for "available from"."""
    languages, widths = ("en", "de", "fr", "es", "it", "nl", "pl"), ("wide", "abbreviated")
    calendars = (Locale(language).months["format"] for language in languages)
    return frozenset(squash(m) for each in calendars for w in widths for m in each[w].values())


@cache
def meanings() -> dict[str, str]:
    """The stock state or condition that each cell's word stands for."""
    return {word: name for name in _load("words")["meanings"] for word in listed("meanings", name)}


@cache
def known_headings() -> dict[str, tuple[str, int]]:
    """Each heading's field and rank, by its words joined in their own and in sorted order."""
    exact: dict[str, tuple[str, int]] = {}
    reordered: dict[str, tuple[str, int]] = {}
    for language in _load("headings").values():
        for name, headings in language.items():
            for rank, words in enumerate(map(split_words, headings.split(","))):
                exact.setdefault("".join(words), (name, rank))
                reordered.setdefault("".join(sorted(words)), (name, rank))
    return reordered | exact


@cache
def known_formats() -> list[Format]:
    return [
        Format(
            name,
            [_keys(columns) for columns in entry["signature"]],
            {target: _keys(columns) for target, columns in entry.get("fields", {}).items()},
            entry.get("words", {}),
            entry.get("rows", ""),
        )
        for name, entry in _load("formats").items()
    ]


def _keys(columns: str) -> list[str]:
    parts = filter(None, map(str.strip, columns.split(",")))
    return [part if part[0] == "=" else squash(part) + "*" * (part[-1] == "*") for part in parts]


@cache
def _load(name: str) -> dict[str, Any]:
    path = files("extraction.feeds").joinpath("data", f"{name}.toml")
    return tomllib.loads(path.read_text(encoding="utf-8"))
