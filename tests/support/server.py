"""A real HTTP server on loopback, whose pages a test sets and changes."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ssl import SSLSocket


@dataclass
class Answer:
    """`body` is text, bytes, or an iterable of byte chunks that are sent as they come."""

    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    content_type: str = "text/html; charset=utf-8"


@dataclass
class Asked:
    method: str
    target: str
    headers: object
    body: bytes
    at: float
    is_secure: bool = False


def redirect(location, status=302):
    return Answer(status=status, headers={"Location": location})


class Site:
    """Serves `pages`: a target such as "/a?b=1", or a bare path, to text, bytes, an Answer, or a
    function from Asked to one of those. `fallback` answers for every other target."""

    def __init__(self, pages=None, fallback=None):
        self.pages = dict(pages or {})
        self.fallback = fallback or Answer("Not found", 404)
        self.requests = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.site = self
        self.origin = f"http://127.0.0.1:{self._server.server_port}"
        self.url = f"{self.origin}/"

    @property
    def targets(self):
        return [asked.target for asked in self.requests]

    def answer(self, asked):
        self.requests.append(asked)
        path = asked.target.partition("?")[0]
        page = self.pages.get(asked.target, self.pages.get(path, self.fallback))
        page = page(asked) if callable(page) else page
        return page if isinstance(page, Answer) else Answer(page)

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        is_secure = isinstance(self.connection, SSLSocket)
        asked = Asked(self.command, self.path, self.headers, sent, time.monotonic(), is_secure)
        answer = self.server.site.answer(asked)
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        headers = {"Content-Type": answer.content_type} | answer.headers
        if isinstance(body, bytes):
            headers["Content-Length"], body = str(len(body)), [body]
        with suppress(ConnectionError):  # a client may hang up on an endless reply
            self.send_response(answer.status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            for chunk in body:
                self.wfile.write(chunk)

    do_POST = do_GET

    def log_message(self, *arguments):
        pass
