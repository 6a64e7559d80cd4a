"""The language of texts, and the locale of numbers and dates, for the work in hand."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import lru_cache

from babel import Locale, UnknownLocaleError
from django.conf import settings
from django.utils import translation
from django.utils.text import capfirst

from comparator.core.catalogues import compile_language
from comparator.core.models import SiteSettings

DEFAULT_LOCALE = Locale("en")
_current: ContextVar[Locale] = ContextVar("locale", default=DEFAULT_LOCALE)


def current_locale() -> Locale:
    return _current.get()


@contextmanager
def in_language(language: str | None, locale: Locale = DEFAULT_LOCALE) -> Iterator[None]:
    """None leaves every text as the source has it."""
    if language:
        compile_language(language)
    token = _current.set(locale)
    try:
        with translation.override(language):
            yield
    finally:
        _current.reset(token)


def in_site_language() -> AbstractContextManager[None]:
    """For mails and files that no browser is waiting for."""
    site = SiteSettings.load()
    if language := chosen_language(site):
        return in_language(language, locale_for(language, site.country))
    return in_language(settings.LANGUAGE_CODE)


def chosen_language(site: SiteSettings) -> str:
    """Empty if the admin chose none, or one whose catalogue this machine lacks."""
    return site.language if site.language in dict(settings.LANGUAGES) else ""


def locale_for(language: str, country: str) -> Locale:
    """As the language is written in that country, if it is: Swiss German has 1’299.00."""
    regional = parse_locale(f"{language}-{country}")
    if regional and regional.territory == country:
        return regional
    return parse_locale(language) or DEFAULT_LOCALE


@lru_cache(maxsize=200)
def parse_locale(language_tag: str) -> Locale | None:
    try:
        return Locale.parse(language_tag, sep="-")
    except (ValueError, UnknownLocaleError):
        return None


def colour_name(colour: str) -> str:
    """Colours read from titles are stored in English. A shop's own name for one stays."""
    name = translation.pgettext("colour", colour.lower())
    return capfirst(colour if name == colour.lower() else name)
