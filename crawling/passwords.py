"""Logins and keys in URLs: using them, and keeping them out of what people see."""

import re
from urllib.parse import unquote, urlsplit

HIDDEN = "***"

_SECRET_NAME = r"[\w-]*(?:pass(?:word|wd)?|pwd|pw|secret|token|key|auth|signature|sig|hash)"
_SECRETS = (
    re.compile(r"(://[^/\s:?#]*:)[^/\s]*(?=@)"),
    re.compile(r"(://)[^/\s:?#]+(?=@[^/\s:@]*(?::\d+)?(?:[/\s]|$))"),  # a token as the user name
    re.compile(rf"([?&;]{_SECRET_NAME}=)[^&;\s]*[^&;\s.]", re.IGNORECASE),
    re.compile(r"(/(?:api_?key|token|password)/)[^/\s]+", re.IGNORECASE),
)


def hide_passwords(text: str) -> str:
    """The text with `***` for each password, key or token in its URLs."""
    for secret in _SECRETS:
        text = secret.sub(rf"\1{HIDDEN}", text)
    return text


def split_login(url: str) -> tuple[str, tuple[str, str] | None]:
    """The URL without its user name and password, and those two. Raises ValueError."""
    parts = urlsplit(url)
    if "@" not in parts.netloc:
        return url, None
    login = unquote(parts.username or ""), unquote(parts.password or "")
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl(), login
