"""Settings, read from the environment. docs/deployment.md lists them all."""

import os
import sys
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from django.conf import global_settings
from django.utils.translation import to_language

from comparator.core import configuration
from comparator.core.configuration import setting
from comparator.environment import (
    broker_address,
    data_folder,
    require_cluster_extra,
    stored_secret_key,
)
from crawling.outlet import Outlet

HOME = data_folder()
PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel keeps templates/ and static/ inside the package, a checkout beside it.
PROJECT_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent

COMPARATOR_CURRENCY = setting(
    "COMPARATOR_CURRENCY", configuration.currency_code, "a code such as EUR"
)
COMPARATOR_LANGUAGE = setting(
    "COMPARATOR_LANGUAGE", configuration.language_code, "a code such as de"
)
SITE_URL = setting(
    "COMPARATOR_URL",
    configuration.site_address,
    "an address with no path, such as https://prices.example",
    default="http://127.0.0.1:8000",
)
RATES_URL = os.environ.get(
    "COMPARATOR_RATES_URL", "https://www.ecb.europa.eu/stats/eurofxref/eurofxref-daily.xml"
)
try:
    Outlet.from_environment()  # so that a mistyped proxy is named at the start
except ValueError as error:
    sys.exit(str(error))

DEBUG = False
SECRET_KEY = os.environ.get("COMPARATOR_SECRET_KEY") or stored_secret_key(HOME)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", urlsplit(SITE_URL).hostname or "localhost"]
CSRF_TRUSTED_ORIGINS = [SITE_URL]
_FEWEST_PROXIES = int(SITE_URL.startswith("https://"))  # the web server itself speaks no TLS
TRUSTED_PROXIES = setting(
    "COMPARATOR_PROXIES",
    lambda text: configuration.whole_number(text, _FEWEST_PROXIES),
    "the number of proxies in front of the site, and at least 1 for an https address",
    default=str(_FEWEST_PROXIES),
)
if SITE_URL.startswith("https://"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

INSTALLED_APPS = [
    # Ours come first, so that their commands and templates override Django's.
    "comparator.core",
    "comparator.offline",
    "comparator.shops",
    "comparator.catalogue",
    "comparator.imports",
    "comparator.visits",
    "comparator.tracking",
    "comparator.analysis",
    "comparator.alerts",
    "comparator.income",
    "comparator.retail",
    "comparator.reports",
    "comparator.zone",
    "comparator.api",
    "comparator.console",
    "comparator.operations",
    "comparator.demo",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.sitemaps",
    "django.contrib.staticfiles",
    "axes",
    "django_filters",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
    "rest_framework.authtoken",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    # Outside the policy's, or a 304 would replace a page's own policy with the usual one.
    "django.middleware.http.ConditionalGetMiddleware",
    "csp.middleware.CSPMiddleware",
    "comparator.zone.locales.locale_middleware",
    "comparator.operations.submissions.SubmitOnceMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "comparator.operations.privacy.PrivateSiteMiddleware",
    "axes.middleware.AxesMiddleware",
    "comparator.operations.middleware.DatabaseFailureMiddleware",
]
ROOT_URLCONF = "comparator.urls"
WSGI_APPLICATION = "comparator.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [PROJECT_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "comparator.core.views.site_context",
            ]
        },
    }
]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    }
}

DATABASES: dict[str, Any] = {
    "default": setting(
        "DATABASE_URL",
        configuration.database,
        "like postgres://user:password@host/name, with the password percent-encoded",
        default=f"sqlite:///{quote(str(HOME / 'db.sqlite3'))}",
    )
}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # With anything less, most read-then-write transactions fail while several threads write.
    DATABASES["default"]["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL",
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
    }
else:
    require_cluster_extra("DATABASE_URL", "psycopg")
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
_IN_MEMORY = "django.core.cache.backends.locmem.LocMemCache"
CACHES = {
    "default": {"BACKEND": _IN_MEMORY, "OPTIONS": {"MAX_ENTRIES": 2000}},
    # Apart, so that a flood of pages cannot push a visitor's count out.
    "counters": {"BACKEND": _IN_MEMORY, "LOCATION": "counters", "OPTIONS": {"MAX_ENTRIES": 50_000}},
}

CELERY_BROKER_URL = setting(
    "CELERY_BROKER_URL", broker_address, "like redis://host/0", default="memory://localhost"
)
if CELERY_BROKER_URL.startswith(("redis://", "rediss://")):
    require_cluster_extra("CELERY_BROKER_URL", "redis")
    CACHES["counters"] |= {
        "BACKEND": "comparator.operations.counters.SharedCounters",
        "LOCATION": CELERY_BROKER_URL,
    }

AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_LOCKOUT_CALLABLE = "comparator.api.errors.locked_out"
AXES_RESET_ON_SUCCESS = True
AXES_VERBOSE = False
LOGIN_URL = "/account/login/"
LOGIN_REDIRECT_URL = "/account/"
LOGOUT_REDIRECT_URL = "/"

EMAIL_HOST = os.environ.get("COMPARATOR_EMAIL_HOST", "localhost")
EMAIL_PORT = setting("COMPARATOR_EMAIL_PORT", int, "a number", default="25")
EMAIL_HOST_USER = os.environ.get("COMPARATOR_EMAIL_USER", "")
EMAIL_HOST_PASSWORD = os.environ.get("COMPARATOR_EMAIL_PASSWORD", "")
EMAIL_USE_SSL, EMAIL_USE_TLS = setting(
    "COMPARATOR_EMAIL_SECURITY",
    configuration.mail_security,
    "tls, starttls or none",
    default="tls" if EMAIL_PORT == 465 else "starttls" if EMAIL_HOST_USER else "none",
)
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = os.environ.get("COMPARATOR_EMAIL_FROM", "comparator@localhost")

LANGUAGE_CODE = "en"
TIME_ZONE = setting(
    "COMPARATOR_TIME_ZONE", configuration.time_zone, "a name such as Europe/Athens", default="UTC"
)
OWN_CATALOGUES, SHIPPED_CATALOGUES = HOME / "locale", PACKAGE_DIR / "locale"
COMPILED_CATALOGUES = {
    OWN_CATALOGUES: HOME / "compiled" / "own",
    SHIPPED_CATALOGUES: HOME / "compiled" / "shipped",
}
LOCALE_PATHS = [OWN_CATALOGUES, *COMPILED_CATALOGUES.values()]  # the first outranks the others
# Only languages that the site itself is translated into, or pages would mix two.
_own = {"en"} | {to_language(folder.name) for folder in OWN_CATALOGUES.glob("*")}
_translated = _own | {to_language(folder.name) for folder in SHIPPED_CATALOGUES.glob("*")}
LANGUAGES = [(code, name) for code, name in global_settings.LANGUAGES if code in _translated]
OWN_LANGUAGES = [code for code, _name in LANGUAGES if code in _own]

STATIC_URL = "/static/"
STATIC_ROOT = HOME / "static"
STATIC_ROOT.mkdir(exist_ok=True)
STATICFILES_DIRS = [PROJECT_DIR / "static"]
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.InMemoryStorage"},
    "staticfiles": {"BACKEND": "whitenoise.storage.CompressedManifestStaticFilesStorage"},
}

_LOG_LEVEL = setting(
    "COMPARATOR_LOG_LEVEL", configuration.log_level, "DEBUG, INFO, WARNING or ERROR", default="INFO"
)
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "comparator": {"level": _LOG_LEVEL},
        "django": {"level": "ERROR"},
    },
}

from comparator.api.settings import REST_FRAMEWORK, SPECTACULAR_SETTINGS  # noqa: E402, F401
