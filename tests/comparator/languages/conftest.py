import pytest
from django.conf import global_settings

from comparator.core.catalogues import compile_language
from comparator.core.models import SiteSettings
from tests.comparator.zone.conftest import market  # noqa: F401


@pytest.fixture
def german(db):
    SiteSettings(pk=1, language="de").save()


@pytest.fixture
def restart(settings, tmp_path):
    """Gives the site an empty folder for its own catalogues, and a way to read that anew."""
    own = settings.OWN_CATALOGUES = tmp_path / "locale"

    def with_languages(*codes):
        compiled = {own: tmp_path / "own", settings.SHIPPED_CATALOGUES: tmp_path / "shipped"}
        settings.COMPILED_CATALOGUES = compiled
        settings.LOCALE_PATHS = [own, *compiled.values()]
        settings.OWN_LANGUAGES = ["en", *codes]
        added = [entry for entry in global_settings.LANGUAGES if entry[0] in codes]
        settings.LANGUAGES = [*settings.LANGUAGES, *added]
        compile_language.cache_clear()

    yield with_languages
    compile_language.cache_clear()
