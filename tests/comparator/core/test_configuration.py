import runpy
import sys

import pytest


def settings_with(monkeypatch, **variables):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    return runpy.run_module("comparator.settings")


@pytest.mark.filterwarnings("ignore:.*found in sys.modules")
class TestSettings:
    @pytest.mark.parametrize(
        ("name", "value"),
        [
            ("COMPARATOR_CURRENCY", "euro"),
            ("COMPARATOR_URL", "prices.example"),
            ("COMPARATOR_URL", "https://example.org/prices"),
            ("COMPARATOR_TIME_ZONE", "Athens"),
            ("COMPARATOR_TIME_ZONE", "Europe"),
            ("COMPARATOR_EMAIL_PORT", "smtp"),
            ("COMPARATOR_LOG_LEVEL", "loud"),
            ("CELERY_BROKER_URL", "localhost:6379"),
            ("DATABASE_URL", "prices"),
            ("DATABASE_URL", "mysql://host/prices"),
            ("DATABASE_URL", "postgres://me:pass/word@host/prices"),
        ],
    )
    def test_a_mistyped_one_is_named(self, monkeypatch, name, value):
        with pytest.raises(SystemExit, match=f"{name} must be"):
            settings_with(monkeypatch, **{name: value})

    @pytest.mark.parametrize(
        ("name", "value", "module"),
        [
            ("DATABASE_URL", "postgres:///prices", "psycopg"),
            ("CELERY_BROKER_URL", "redis://", "redis"),
        ],
    )
    def test_one_that_needs_an_extra_says_so(self, monkeypatch, name, value, module):
        monkeypatch.setitem(sys.modules, module, None)

        with pytest.raises(SystemExit, match=f"{name} needs the `cluster` extra"):
            settings_with(monkeypatch, **{name: value})

    def test_an_empty_one_has_its_default(self, monkeypatch):
        read = settings_with(monkeypatch, COMPARATOR_EMAIL_PORT="", COMPARATOR_URL="")

        assert (read["EMAIL_PORT"], read["SITE_URL"]) == (25, "http://127.0.0.1:8000")
