"""The shapes of addresses, by which a shop's pages are told apart before they are fetched."""

import re
from collections.abc import Collection
from functools import lru_cache
from urllib.parse import urlencode, urlsplit

from crawling.actions import ROUTING_PARAMETERS
from crawling.addresses import address_key, parameters_of

MAX_PATTERN_LENGTH = 200

_PAGE_WORDS = (
    "paged?|(?:cur|current|next)_?page|page_?(?:no|num|number|index)|pg|seite|pagina|strona"
)
_PAGING_NAME = re.compile(rf"(?:\w+[-_])?(?:{_PAGE_WORDS})|p|\w*start|offset", re.IGNORECASE)
_PAGING_PATH = re.compile(rf"[-_/](?:{_PAGE_WORDS})[-_/]?(\d{{1,6}})(?=/?$|\.\w+$)", re.IGNORECASE)
_ARRANGING_NAME = re.compile(
    r"(\w+[-_])?(sort\w*|order(_?(by|way))?|dir(ection)?|limit|\w*per_?page|page_?size"
    r"|(view|display|list)_?mode)",
    re.IGNORECASE,
)
_SECTION = re.compile(r"[a-z]+([-_][a-z]+)?", re.IGNORECASE)
_SCRIPT = re.compile(r"\w+\.(php|aspx?|jsp|cgi|cfm)", re.IGNORECASE)
_NAMED_SECTIONS = 2
_SHORTEST_SLUG = 4


def is_paging(name: str, value: str) -> bool:
    is_number = value.isdecimal() and len(value) <= 6
    return is_number and bool(_PAGING_NAME.fullmatch(name)) and not is_arranging(name)


def is_arranging(name: str) -> bool:
    """Whether a parameter of this name sorts a list, or sets its length or look."""
    return bool(_ARRANGING_NAME.fullmatch(name))


@lru_cache(maxsize=4096)
def page_number(url: str) -> int | None:
    """The number (or offset) of a page within its series, if the address shows one."""
    if found := _PAGING_PATH.search(urlsplit(url).path):
        return int(found[1])
    return next((int(value) for name, value in parameters_of(url) if is_paging(name, value)), None)


@lru_cache(maxsize=4096)
def series_of(url: str) -> tuple[str, frozenset[tuple[str, str]]]:
    """The path and the parameters that all pages of a paginated list share."""
    path = _PAGING_PATH.sub("", urlsplit(url).path).rstrip("/")
    return path, frozenset(pair for pair in parameters_of(url) if not is_paging(*pair))


@lru_cache(maxsize=4096)
def route_of(url: str) -> str:
    """The part of the site that answers: `/brand/*`, or `/index.php;do=show`."""
    path, parameters = series_of(url)
    *folders, last = path.split("/")
    sections = [
        folder if place <= _NAMED_SECTIONS and _SECTION.fullmatch(folder) else "*"
        for place, folder in enumerate(folders[1:], start=1)
    ]
    ending = last if not last or _SCRIPT.fullmatch(last) else "*"
    routing = sorted(f";{name}={value}" for name, value in parameters if _routes(name, value))
    return "/".join(["", *sections, ending]) + "".join(routing)


def data_names(url: str) -> frozenset[str]:
    """The names of the parameters that carry data, rather than choose the route."""
    return frozenset(name for name, value in parameters_of(url) if not _routes(name, value))


def pattern_of(url: str) -> str:
    """Addresses with one pattern tend to be worth the same: a route and its parameters' names."""
    names = sorted({name for name, value in series_of(url)[1] if not _routes(name, value)})
    pattern = "&".join([route_of(url), *names])
    return pattern.replace("\0", "")[:MAX_PATTERN_LENGTH]


def variation_of(url: str, page_url: str) -> str | None:
    """A pattern such as `?sort`, if the address is this page's own, narrowed or rearranged."""
    (path, parameters), (page_path, page_parameters) = series_of(url), series_of(page_url)
    if path != page_path or parameters <= page_parameters or route_of(url) != route_of(page_url):
        return None
    added, dropped = parameters - page_parameters, page_parameters - parameters
    if not all(is_arranging(name) for name, _ in dropped):
        return None
    name = min(name for name, _ in added)
    return "?" + re.sub(r"[\W\d].*", "", name, flags=re.DOTALL)[: MAX_PATTERN_LENGTH - 1]


def slug_of(url: str) -> str:
    """The last path segment, if nothing else in the address could tell two pages apart."""
    last = urlsplit(url).path.rstrip("/").rpartition("/")[2]
    is_plain = "?" not in address_key(url) and page_number(url) is None
    return (
        last if is_plain and len(last) >= _SHORTEST_SLUG and not last.startswith("index.") else ""
    )


def without(url: str, names: Collection[str]) -> str:
    """The address less these parameters, with the others as they were spelled."""
    base, _, query = url.partition("?")
    pairs = zip(filter(None, query.split("&")), parameters_of(url), strict=True)
    kept = "&".join(written for written, (name, _) in pairs if name not in names)
    return f"{base}?{kept}" if kept else base


def next_number(url: str) -> str | None:
    """The address of the following page, if a parameter numbers this one."""
    for name, value in parameters_of(url):
        if is_paging(name, value) and "page" in name.lower():
            base = without(url, [name])
            return f"{base}{'&' if '?' in base else '?'}{urlencode({name: int(value) + 1})}"
    return None


def _routes(name: str, value: str) -> bool:
    return name.lower() in ROUTING_PARAMETERS and not any(map(str.isdigit, value))
