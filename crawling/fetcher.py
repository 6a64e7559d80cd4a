"""The one way out to the network, bounded in time, size and redirects."""

import datetime
import gzip
import time
import zlib
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from http import HTTPStatus
from urllib.parse import urljoin, urlsplit

import requests
import urllib3
from requests.auth import HTTPBasicAuth
from requests.cookies import RequestsCookieJar
from requests.structures import CaseInsensitiveDict
from requests_hardened.ip_filter import InvalidIPAddress

from crawling import _transport
from crawling.actions import asked_currency
from crawling.addresses import normalise, origin_of
from crawling.failures import Cause, FetchError
from extraction.page import MAX_PAGE_BYTES, Page, parse_page

ROBOTS_TOKEN = "TrinityComparator"
USER_AGENT = f"{ROBOTS_TOKEN}/0.1 (self-hosted price comparison crawler; obeys robots.txt)"
TIMEOUT_SECONDS = 30.0
MAX_REDIRECTS = 5

Form = Mapping[str, str] | list[tuple[str, str]] | tuple[tuple[str, str], ...]
_SECURITY_REJECTION = 430  # Shopify's answer to requests that it takes for abuse
_REDIRECTS = (301, 302, 303, 307, 308)


@dataclass(frozen=True, slots=True)
class Reply:
    """A server's answer, whatever its status. `url` is the address after redirects."""

    url: str
    status: int
    headers: Mapping[str, str] = field(default_factory=CaseInsensitiveDict)
    body: bytes = b""

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def content_type(self) -> str:
        return self.headers.get("Content-Type", "")

    @property
    def is_html(self) -> bool:
        return not self.content_type or "html" in self.content_type.lower()

    @property
    def is_overloaded(self) -> bool:
        return self.status >= 500 or self.status in (408, 429, _SECURITY_REJECTION)

    @property
    def is_refusal(self) -> bool:
        return self.status in (401, 403, 451, _SECURITY_REJECTION)

    @property
    def status_text(self) -> str:
        phrase = next((known.phrase for known in HTTPStatus if known == self.status), "")
        return f"HTTP {self.status} {phrase}".strip()

    def page(self) -> Page:
        return parse_page(
            self.body, self.url, self.content_type, datetime.datetime.now(datetime.UTC).date()
        )


def validators_of(reply: Reply | None) -> dict[str, str]:
    """A reply's `etag` and `last_modified`. Each is empty unless it is fit to be sent back."""
    names = {"etag": "ETag", "last_modified": "Last-Modified"}
    sent = {field: reply.headers.get(name, "") if reply else "" for field, name in names.items()}
    return {field: v if len(v) <= 200 and v.isprintable() else "" for field, v in sent.items()}


def conditional_headers(etag: str, last_modified: str) -> dict[str, str]:
    """Headers that ask for 304 if the page still has these validators."""
    headers = {"If-None-Match": etag, "If-Modified-Since": last_modified}
    return {name: value for name, value in headers.items() if value}


class Fetcher(AbstractContextManager["Fetcher"]):
    """Refuses private addresses, except on the origin of `allow_private`."""

    def __init__(self, allow_private: str | None = None, timeout: float = TIMEOUT_SECONDS) -> None:
        allowed = normalise(allow_private) if allow_private else None
        self._session = _transport.open_session(origin_of(allowed) if allowed else None)
        self._session.headers["User-Agent"] = USER_AGENT
        self._timeout = timeout
        self._logins: dict[str, HTTPBasicAuth] = {}  # by origin
        self._needs_whole_gzip = False
        self.sent_at = 0.0  # when the last request had left, in Unix seconds

    def __exit__(self, *exception: object) -> None:
        self._session.close()

    def log_in(self, url: str, user: str, password: str) -> None:
        """Send this login to the URL's origin, and to its twin on https."""
        origin = origin_of(normalise(url) or url)
        for allowed in (origin, origin.replace("http://", "https://")):
            self._logins[allowed] = HTTPBasicAuth(user.encode(), password.encode())

    def insist_on_whole_gzip(self) -> None:
        """Refuse a gzipped reply that lacks its end. Like a browser, requests accepts one."""
        self._session.headers["Accept-Encoding"] = "gzip"
        self._needs_whole_gzip = True

    def fetch(
        self,
        url: str,
        *,
        form: Form | None = None,
        headers: Mapping[str, str] | None = None,
        max_bytes: int = MAX_PAGE_BYTES,
        truncate: bool = False,
        before_hop: Callable[[str], None] | None = None,
    ) -> Reply:
        """GET an address, or POST `form` to it.

        `before_hop` sees every address before it is requested, and may wait or raise FetchError.
        A body past `max_bytes`, once inflated, is refused, or cut there if `truncate` is set.
        """
        target = url
        for _ in range(MAX_REDIRECTS + 1):
            address = normalise(target)
            if address is None:
                raise FetchError(Cause.BAD_ADDRESS, f"{target[:200]} is not a web address.")
            if before_hop:
                before_hop(address)
            reply = self._request(address, form, headers, max_bytes, truncate)
            if reply.status not in _REDIRECTS or "Location" not in reply.headers:
                return reply
            target = _redirect_target(reply)
            form = form if reply.status in (307, 308) else None
        raise FetchError(Cause.REDIRECTS, f"{url} redirects more than {MAX_REDIRECTS} times.")

    def _request(
        self,
        url: str,
        form: Form | None,
        headers: Mapping[str, str] | None,
        max_bytes: int,
        truncate: bool,
    ) -> Reply:
        deadline = time.monotonic() + self._timeout
        _transport.deadline.set(deadline)
        cookies = self._session.cookies
        if asked_currency(url):  # or the shop would remember it, and change every later price
            self._session.cookies = RequestsCookieJar()
        method = "GET" if form is None else "POST"
        try:
            with self._session.request(
                method, url, data=form, headers=headers, stream=True,
                allow_redirects=False, timeout=self._timeout, auth=self._logins.get(origin_of(url)),
            ) as response:  # fmt: skip
                is_gzip = "gzip" in response.headers.get("Content-Encoding", "").lower()
                read = _read_gzip if is_gzip and self._needs_whole_gzip else _read_past
                body = b"" if response.is_redirect else read(response, max_bytes)
        except (requests.RequestException, urllib3.exceptions.HTTPError, ValueError) as error:
            if time.monotonic() >= deadline:
                message = f"{url} did not answer in full within {self._timeout:g} seconds."
                raise FetchError(Cause.TIMEOUT, message) from error
            raise _explain(error, url) from error
        finally:
            self._session.cookies = cookies
            self.sent_at = _transport.sent_at.get()
        if len(body) > max_bytes and not truncate:
            message = f"{url} is larger than the limit of {max_bytes:,} bytes."
            raise FetchError(Cause.TOO_LARGE, message)
        return Reply(url, response.status_code, response.headers, body[:max_bytes])


def _read_past(response: requests.Response, max_bytes: int) -> bytes:
    body = bytearray()
    for chunk in response.iter_content(65536):
        body += chunk
        if len(body) > max_bytes:
            break
    return bytes(body)


def _read_gzip(response: requests.Response, max_bytes: int) -> bytes:
    try:
        return gzip.GzipFile(fileobj=response.raw).read(max_bytes + 1)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        message = f"The packed reply of {response.url} is damaged or cut short."
        raise FetchError(Cause.UNREACHABLE, message) from error


def _redirect_target(reply: Reply) -> str:
    # http.client reads headers as Latin-1, while servers write addresses in UTF-8.
    location = reply.headers["Location"].encode("latin-1").decode(errors="replace")
    try:
        return urljoin(reply.url, location)
    except ValueError:
        return location


def _explain(error: Exception, url: str) -> FetchError:
    host = urlsplit(url).netloc
    if isinstance(error, InvalidIPAddress):
        return FetchError(
            Cause.PRIVATE,
            f"{host} is a private address. To read it, turn on 'allow a private address'.",
        )
    if isinstance(error, ValueError):
        return FetchError(Cause.BAD_ADDRESS, f"{url} is not a web address.")
    if isinstance(error, requests.exceptions.ProxyError):
        return FetchError(Cause.UNREACHABLE, f"The proxy did not connect us to {host}.")
    if isinstance(error, requests.exceptions.SSLError):
        message = f"{host} has no valid certificate, or does not speak https."
        return FetchError(Cause.TLS, message)
    if "Failed to resolve" in str(error):
        message = f"The name {host} was not found. Check the address's spelling."
        return FetchError(Cause.UNKNOWN_HOST, message)
    if "refused" in str(error):
        return FetchError(Cause.UNREACHABLE, f"{host} refused the connection.")
    return FetchError(Cause.UNREACHABLE, f"The connection to {host} failed or broke off.")
