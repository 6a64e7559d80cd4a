"""A requests session that refuses private addresses and reads no longer than a deadline.

A socket's timeout starts again with every byte, so a dripping reply would never meet it.
"""

import http.client
import io
import socket
import time
from contextlib import suppress
from contextvars import ContextVar
from typing import Any
from urllib.parse import urlsplit

import requests
from requests.adapters import BaseAdapter, HTTPAdapter
from requests_hardened.ip_filter import get_ip_address
from requests_hardened.ip_filter_adapter import IPFilterAdapter
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection

from crawling.outlet import Outlet

deadline: ContextVar[float] = ContextVar("deadline")
sent_at: ContextVar[float] = ContextVar("sent_at", default=0.0)  # of this thread's last request


class _DeadlineReader(io.RawIOBase):
    def __init__(self, sock: socket.socket) -> None:
        self._socket = sock
        self._stream = sock.makefile("rb", buffering=0)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int | None:
        remaining = deadline.get() - time.monotonic()
        if remaining <= 0:
            raise TimeoutError
        self._socket.settimeout(remaining)
        return self._stream.readinto(buffer)

    def close(self) -> None:
        self._stream.close()
        super().close()


class _Response(http.client.HTTPResponse):
    def __init__(self, sock: socket.socket, *args: Any, **kwargs: Any) -> None:
        sent_at.set(time.time())  # http.client makes the response as soon as it has asked
        super().__init__(sock, *args, **kwargs)
        self.fp.close()
        self.fp = io.BufferedReader(_DeadlineReader(sock), buffer_size=65536)


class _Connection(HTTPConnection):
    response_class = _Response


class _TlsConnection(HTTPSConnection):
    response_class = _Response


class _Pool(HTTPConnectionPool):
    ConnectionCls = _Connection


class _TlsPool(HTTPSConnectionPool):
    ConnectionCls = _TlsConnection


_POOLS = {"http": _Pool, "https": _TlsPool}
_PROXIED = "proxied:"


class _ProxyAdapter(HTTPAdapter):
    """A proxy resolves names itself, so the guard can only refuse those that are private here."""

    def __init__(self, private_origins: set[str]) -> None:
        super().__init__()
        self._private_origins = private_origins

    def proxy_manager_for(self, proxy: str, **options: Any) -> Any:
        manager = super().proxy_manager_for(proxy, **options)
        manager.pool_classes_by_scheme = _POOLS
        return manager

    def send(self, request: requests.PreparedRequest, *args: Any, **options: Any) -> Any:
        url = urlsplit(request.url or "")
        if f"{url.scheme}://{url.netloc}" not in self._private_origins:
            with suppress(socket.gaierror):  # behind some proxies, no outside name resolves
                get_ip_address(url.hostname or "", url.port or 0, allow_loopback=False)
        return super().send(request, *args, **options)


class _Session(requests.Session):
    outlet: Outlet

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        options["proxies"] = self.outlet.proxies_for(request.url or "")
        return super().send(request, **options)

    def get_adapter(self, url: str) -> BaseAdapter:
        return super().get_adapter(_PROXIED if self.outlet.proxies_for(url) else url)

    def get_redirect_target(self, resp: requests.Response) -> None:
        """Hide redirects from requests, which would read their whole bodies."""


def open_session(private_origin: str | None) -> requests.Session:
    """`private_origin` may be private, and so may its twin on https, to which a shop may move."""
    allowed = set()
    if private_origin:
        allowed = {private_origin, private_origin.replace("http://", "https://")}
    session = _Session()
    session.trust_env = False  # a proxy weakens the guard, so only our own setting names one
    session.outlet = Outlet.from_environment()
    session.verify = session.outlet.ca_bundle or True
    adapters: dict[str, HTTPAdapter] = {
        "http://": IPFilterAdapter(is_https_proto=False),
        "https://": IPFilterAdapter(is_https_proto=True),
        _PROXIED: _ProxyAdapter(allowed),
    }
    adapters |= {f"{origin}/": HTTPAdapter() for origin in allowed}
    for prefix, adapter in adapters.items():
        adapter.poolmanager.pool_classes_by_scheme = _POOLS
        session.mount(prefix, adapter)
    return session
