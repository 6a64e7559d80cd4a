"""A requests session that refuses private addresses and reads no longer than a deadline.

A socket's timeout starts again with every byte, so a dripping reply would never meet it.
"""

import http.client
import io
import socket
import time
from contextvars import ContextVar
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from requests_hardened.ip_filter_adapter import IPFilterAdapter
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection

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


class _Session(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """Hide redirects from requests, which would read their whole bodies."""


def open_session(private_origin: str | None) -> requests.Session:
    session = _Session()
    session.trust_env = False  # a proxy would resolve names itself, past the guard
    adapters: dict[str, HTTPAdapter] = {
        "http://": IPFilterAdapter(is_https_proto=False),
        "https://": IPFilterAdapter(is_https_proto=True),
    }
    if private_origin:
        adapters[f"{private_origin}/"] = HTTPAdapter()
    for prefix, adapter in adapters.items():
        adapter.poolmanager.pool_classes_by_scheme = {"http": _Pool, "https": _TlsPool}
        session.mount(prefix, adapter)
    return session
