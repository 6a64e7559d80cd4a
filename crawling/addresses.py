"""Address rules: one spelling for each address, and which addresses belong to a shop."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from requests.utils import requote_uri
from urllib3.exceptions import LocationParseError
from urllib3.util import parse_url

MAX_ADDRESS_LENGTH = 2000

_DEFAULT_PORTS = {"http": 80, "https": 443}
_ORIGIN = re.compile(r"\w+://(?:[^/?#@\\%]|%[89a-fA-F]\w)+(?=[/?]|$)")
_VISITOR_PARAMETER = re.compile(
    r"(utm_\w+|[gfd]b?clid|msclkid|srsltid|mc_[ce]id|_ga|_gl|\w*sess(ion)?_?id)(=|$)"
    r"|\w*sid=[\w-]{24,}$",  # a short value under such a name may be a shelf's number
    re.IGNORECASE,
)
_PATH_SESSION = re.compile(r";\w*sess(ion)?id=[^/]*", re.IGNORECASE)
_FILE_ENDING = re.compile(
    r"\.(jpe?g|png|gif|webp|avif|svg|ico|bmp|tiff?|css|js|json|xml|rss|atom|txt|csv|pdf|docx?|xlsx?"
    r"|pptx?|zip|gz|rar|7z|tar|exe|dmg|apk|mp[34]|avi|mov|webm|wav|woff2?|ttf|eot|ics)$",
    re.IGNORECASE,
)


@lru_cache(maxsize=4096)
def normalise(url: str) -> str | None:
    """The address as we request it, or None if it is no usable web address.

    Parameters keep their order and spelling, because robots.txt rules match on those.
    """
    try:
        parts = parse_url(requote_uri(with_ascii_host(url.strip().partition("#")[0])))
    except (LocationParseError, UnicodeError):
        return None
    if parts.scheme not in _DEFAULT_PORTS or not parts.host or parts.auth:
        return None
    pairs = (parts.query or "").split("&")
    address = parts._replace(
        port=None if parts.port == _DEFAULT_PORTS[parts.scheme] else parts.port,
        path=_PATH_SESSION.sub("", parts.path or "/"),
        query="&".join(pair for pair in pairs if pair and not _VISITOR_PARAMETER.match(pair))
        or None,
    ).url
    return address if len(address) <= MAX_ADDRESS_LENGTH else None


def with_ascii_host(url: str) -> str:
    """The address with an international domain name in its one DNS spelling (`xn--`)."""
    origin = _ORIGIN.match(url)
    if origin is None or (origin[0].isascii() and "%" not in origin[0]):
        return url
    return parse_url(unicodedata.normalize("NFC", unquote(origin[0]))).url + url[origin.end() :]


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


def parameters_of(url: str) -> list[tuple[str, str]]:
    if "?" not in url:
        return []
    # Latin-1 keeps every byte distinct, whatever encoding the shop uses in its addresses.
    return parse_qsl(urlsplit(url).query, keep_blank_values=True, encoding="latin-1")


@lru_cache(maxsize=4096)
def address_key(url: str) -> str:
    """What identifies a page within its shop, whatever the origin and the parameters' order."""
    query = urlencode(sorted(parameters_of(url)), safe="/", encoding="latin-1", errors="replace")
    path = urlsplit(url).path or "/"
    return f"{path}?{query}" if query else path


def is_file(url: str) -> bool:
    """Whether the address names a picture, a download or the like, rather than a page."""
    return bool(_FILE_ENDING.search(urlsplit(url).path))


@dataclass(frozen=True, slots=True)
class Scope:
    """A shop's addresses: one origin, and everything under one folder of it."""

    origin: str
    folder: str = "/"

    @classmethod
    def of(cls, start_url: str) -> "Scope":
        url = normalise(start_url) or start_url
        parent, _, last = urlsplit(url).path.rpartition("/")
        folder = parent if "." in last or not last else f"{parent}/{last}"
        return cls(origin_of(url), f"{folder}/")

    def same_site(self, url: str) -> bool:
        """True for the origin itself, and for its twins with or without `https` and `www`."""
        return _site(url) == _site(self.origin)

    def contains(self, url: str) -> bool:
        path = unquote(urlsplit(url).path)
        return self.same_site(url) and f"{path}/".startswith(unquote(self.folder))

    def adopt(self, url: str) -> str:
        """A twin's address, spelled with this origin."""
        return self.origin + url.removeprefix(origin_of(url)) if self.same_site(url) else url


def _site(url: str) -> str:
    return urlsplit(url).netloc.removeprefix("www.")
