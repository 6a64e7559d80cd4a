"""A shop's link pattern, which turns a page's URL into a link that earns."""

import re
from urllib.parse import quote, urlsplit

from django.core.exceptions import ValidationError

PAGE = "{url}"
_PARAMETER = r"[^\s&#={}]+=[^\s&#{}]*"
_ADDS_PARAMETERS = re.compile(rf"\{{url\}}[?&]({_PARAMETER}(?:&{_PARAMETER})*)")
# The host ends before the page's URL starts, so no shop's text can choose it.
_WRAPS_PAGE = re.compile(r"https?://[\w.-]+(?::\d+)?[/?][^\s{}]*\{url\}[^\s{}]*", re.IGNORECASE)


def validate_link_pattern(pattern: str) -> None:
    if not (_ADDS_PARAMETERS.fullmatch(pattern) or _WRAPS_PAGE.fullmatch(pattern)):
        raise ValidationError(
            "Write it as {url}?tag=mine, or as https://network.example/click?to={url}."
        )


def apply_link_pattern(pattern: str, url: str) -> str:
    """The pattern's parameters replace any of the same name that the URL has."""
    if not (added := _ADDS_PARAMETERS.fullmatch(pattern)):
        return pattern.replace(PAGE, quote(url, safe=""))
    parts, ours = urlsplit(url), added[1].split("&")
    names = {parameter.partition("=")[0] for parameter in ours}
    kept = [p for p in parts.query.split("&") if p and p.partition("=")[0] not in names]
    return parts._replace(query="&".join(kept + ours)).geturl()
