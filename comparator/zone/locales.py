"""Numbers and dates follow the shopper's locale, even where the text has no translation."""

from collections.abc import Callable
from contextvars import ContextVar
from functools import lru_cache

from babel import Locale, UnknownLocaleError
from django.http import HttpRequest, HttpResponse

DEFAULT_LOCALE = Locale("en")
_current: ContextVar[Locale] = ContextVar("locale", default=DEFAULT_LOCALE)

View = Callable[[HttpRequest], HttpResponse]


def current_locale() -> Locale:
    return _current.get()


def locale_middleware(get_response: View) -> View:
    def respond(request: HttpRequest) -> HttpResponse:
        preferred = request.headers.get("Accept-Language", "").split(",")[0].split(";")[0]
        token = _current.set(_parse(preferred.strip()[:20]))
        try:
            return get_response(request)
        finally:
            _current.reset(token)

    return respond


@lru_cache(maxsize=200)
def _parse(language_tag: str) -> Locale:
    try:
        return Locale.parse(language_tag, sep="-")
    except (ValueError, UnknownLocaleError):
        return DEFAULT_LOCALE
