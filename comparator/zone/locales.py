"""Choosing the language and the locale in which a request is answered."""

from collections.abc import Callable, Collection

from babel import Locale
from django.conf import settings
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_vary_headers
from django.utils.translation.trans_real import parse_accept_lang_header

from comparator.core.languages import (
    DEFAULT_LOCALE,
    chosen_language,
    in_language,
    locale_for,
    parse_locale,
)
from comparator.core.languages import current_locale as current_locale
from comparator.core.models import SiteSettings

# The admin's own pages have no translation, and programs read the others.
ALWAYS_ENGLISH = ("/admin/", "/api/", "/healthz")

View = Callable[[HttpRequest], HttpResponse]


def locale_middleware(get_response: View) -> View:
    def respond(request: HttpRequest) -> HttpResponse:
        site = SiteSettings() if request.path.startswith(ALWAYS_ENGLISH) else _site()
        accepted = request.headers.get("Accept-Language", "")
        language = _language(site, accepted) if site.pk else settings.LANGUAGE_CODE
        with in_language(language, _locale(site, language, accepted)):
            response = get_response(request)
        patch_vary_headers(response, ["Accept-Language"])
        response.headers.setdefault("Content-Language", language)
        return response

    return respond


def _site() -> SiteSettings:
    try:
        return SiteSettings.load()
    except DatabaseError:  # the view will explain it, if it needs the database
        return SiteSettings()


def _language(site: SiteSettings, accepted: str) -> str:
    """A site that chose no language offers only those that its owner added."""
    chosen = chosen_language(site)
    offered: Collection[str] = () if chosen else settings.OWN_LANGUAGES
    if site.follows_browser:
        offered = dict(settings.LANGUAGES)
    for tag, _weight in parse_accept_lang_header(accepted):
        for code in (tag, tag.partition("-")[0]):
            if code in offered:
                return code
    return chosen or settings.LANGUAGE_CODE


def _locale(site: SiteSettings, language: str, accepted: str) -> Locale:
    """The browser's, unless the site chose a language and the page is not in the browser's."""
    browsers = parse_locale(accepted.split(",")[0].split(";")[0].strip()[:20])
    if not chosen_language(site):
        return browsers or DEFAULT_LOCALE
    ours = locale_for(language, site.country)
    is_regional = browsers and browsers.territory and browsers.language == ours.language
    return browsers if browsers and is_regional else ours
