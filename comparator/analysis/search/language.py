"""What search knows of the site's language: COMPARATOR_LANGUAGE, or else the admin's."""

import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache
from importlib.resources import files

from babel import Locale
from django.conf import settings

from comparator.core.configuration import language_code
from comparator.core.models import SiteSettings

LISTS = tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))

# These name the kind of goods first: `accessoires TV`, not `TV accessories`.
_KIND_FIRST = {"ca", "es", "fr", "it", "pt", "ro"}


def _chosen_language() -> str:
    return language_code(SiteSettings.load().language or "en")


_chosen: ContextVar[Callable[[], str]] = ContextVar("language", default=_chosen_language)


def site_language() -> str:
    return str(settings.COMPARATOR_LANGUAGE) or _chosen.get()()


@contextmanager
def asking_language_once() -> Iterator[None]:
    """For work on many words, each of which would otherwise cost a query."""
    token = _chosen.set(cache(_chosen.get()))
    try:
        yield
    finally:
        _chosen.reset(token)


def names_kind_first() -> bool:
    return site_language() in _KIND_FIRST


def is_filler(word: str) -> bool:
    return word in _fillers(site_language())


@lru_cache(maxsize=100_000)
def stem(word: str, language: str) -> str:
    """Words of a language that has no stemmer, and words with digits, stay as they are."""
    import snowballstemmer  # loads every language, which commands without a search need not pay

    algorithm = _algorithm(language)
    if not word.isalpha() or algorithm not in snowballstemmer.algorithms():
        return word
    # A stemmer keeps state, so threads must not share one.
    return snowballstemmer.stemmer(algorithm).stemWord(word) or word


@cache
def _algorithm(language: str) -> str:
    return (Locale(language).english_name or "").split()[0].lower()


@cache
def _fillers(language: str) -> frozenset[str]:
    return frozenset(LISTS["fillers"].get(language, "").split())
