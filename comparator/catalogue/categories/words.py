"""The lists in `words.toml`."""

import tomllib
from collections.abc import Collection
from importlib.resources import files

_LISTS = tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))


def synonyms(languages: Collection[str] | None = None) -> dict[str, str]:
    """Each name for a kind of goods, with that kind's usual name. None is every language."""
    return {
        phrase.strip(): kind
        for language, kinds in _LISTS["synonyms"].items()
        if languages is None or language in languages
        for kind, phrases in kinds.items()
        for phrase in [kind, *phrases.split(",")]
    }


def namesakes() -> dict[str, str]:
    """Whole names of categories, with the usual name for each."""
    return {other: name for name, all_ in _LISTS["namesakes"].items() for other in all_.split(",")}


def phrases(name: str) -> list[str]:
    return [phrase.strip() for phrase in _LISTS[name].split(",")]


def broader_kinds() -> dict[str, str]:
    """Narrow kinds of goods, each with the kind that includes it."""
    return {narrow: kind for kind, all_ in _LISTS["narrower"].items() for narrow in all_.split(",")}
