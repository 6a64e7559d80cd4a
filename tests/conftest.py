import shutil

import pytest
from django.core.cache import caches
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

pytest_plugins = [
    "tests.support.installation",
    "tests.support.mail",
    "tests.support.redis_server",
    "tests.support.tls",
]
pytest.register_assert_rewrite("tests.end_to_end.samples")

DATABASE_FIXTURES = {"db", "transactional_db", "live_server", "postgres_url"}

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
# Hypothesis also draws on the constants in whichever of our modules happen to be imported, and has
# no setting against it. A seeded test's examples would then depend on the tests that ran before.
providers._get_local_constants = lambda: providers._local_constants


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("django_db") or DATABASE_FIXTURES & set(item.fixturenames):
            item.add_marker("database")


@pytest.fixture(autouse=True)
def empty_caches():
    for cache in caches.all():
        cache.clear()


@pytest.fixture(scope="module")
def browser():
    """Chromium, for one module: Playwright's event loop must not outlive the tests that use it."""
    from playwright.sync_api import expect, sync_playwright

    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("Chromium is not installed")
    expect.set_options(timeout=30_000)  # as for clicks; the usual 5 s fail on a busy machine
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        launched = playwright.chromium.launch(executable_path=chromium)
        yield launched
        launched.close()


@pytest.fixture
def tab(browser):
    context = browser.new_context()
    yield context.new_page()
    context.close()
