"""Reading settings from the environment, so that a mistyped one is named at the start."""

import logging
import os
import sys
from collections.abc import Callable
from typing import Any, TypeVar
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import dj_database_url
from babel import localedata
from babel.numbers import is_currency

T = TypeVar("T")


def setting(name: str, read: Callable[[str], T], expected: str, default: str = "") -> T:
    """An empty variable counts as unset. The value is not repeated: it may hold a password."""
    try:
        return read(os.environ.get(name, "").strip() or default)
    except (ValueError, LookupError, OSError):
        sys.exit(f"{name} must be {expected}.")


def currency_code(text: str) -> str:
    if text and not is_currency(text.upper()):
        raise ValueError(text)
    return text.upper()


def language_code(text: str) -> str:
    """Without any region: `pt-BR` is `pt`."""
    code = text.lower().replace("_", "-").partition("-")[0]
    if text and not localedata.exists(code):
        raise ValueError(text)
    return code


def site_address(text: str) -> str:
    parts = urlsplit(text)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.path.strip("/"):
        raise ValueError(text)
    return f"{parts.scheme}://{parts.netloc}"


def database(url: str) -> dict[str, Any]:
    parsed = dj_database_url.parse(url, conn_max_age=600, conn_health_checks=True)
    if not parsed["ENGINE"].endswith(("sqlite3", "postgresql")):
        raise ValueError(url)
    return dict(parsed)


def whole_number(text: str, least: int) -> int:
    if int(text) < least:
        raise ValueError(text)
    return int(text)


def mail_security(text: str) -> tuple[bool, bool]:
    """Whether to use TLS from the start, and whether to use STARTTLS."""
    return {"tls": (True, False), "starttls": (False, True), "none": (False, False)}[text.lower()]


def time_zone(text: str) -> str:
    return ZoneInfo(text).key


def log_level(text: str) -> int:
    return logging.getLevelNamesMapping()[text.upper()]
