"""Serving the sample shops on loopback."""

import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from comparator.demo.pictures import picture
from comparator.demo.stock import all_items
from comparator.demo.storefronts import STOREFRONTS, Pages, Storefront

SEASON_S = 120  # sales change this often, so that a price history builds up while you watch
ROBOTS = "User-agent: *\nDisallow: /cart\nDisallow: /account\n"
HTML = "text/html; charset=utf-8"


class SampleShop(ThreadingHTTPServer):
    def __init__(self, storefront: Storefront, season_s: float) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.storefront = storefront
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self._season_s = season_s
        self._opened_at = time.monotonic()

    def answer(self, target: str) -> tuple[int, str, bytes]:
        season = int((time.monotonic() - self._opened_at) / self._season_s)
        address, pages = urlsplit(target), _pages(self.storefront, season)
        # As in real shops, a last parameter that names no page, such as a tag, is ignored.
        if page := pages.get(target) or pages.get(re.sub(r"[?&][^?&]*$", "", target)):
            return 200, HTML, page.encode()
        if address.path == "/search":
            query = parse_qs(address.query).get("q", [""])[0]
            return 200, HTML, Pages(self.storefront, season).search(query).encode()
        if target == "/robots.txt":
            return 200, "text/plain", ROBOTS.encode()
        for item in all_items():
            if target == f"/pictures/{item.kind}/{item.colour}.png":
                return 200, "image/png", picture(item.kind, item.colour)
        return 404, HTML, b"<title>Not found</title><h1>Not found</h1>"


@lru_cache(maxsize=len(STOREFRONTS))
def _pages(storefront: Storefront, season: int) -> dict[str, str]:
    return Pages(storefront, season).by_path()


class _Handler(BaseHTTPRequestHandler):
    server: SampleShop

    def do_GET(self) -> None:
        status, content_type, body = self.server.answer(self.path)
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """The terminal is for the site's own messages."""


@contextmanager
def sample_shops(season_s: float = SEASON_S) -> Iterator[list[SampleShop]]:
    shops = [SampleShop(storefront, season_s) for storefront in STOREFRONTS]
    for shop in shops:
        threading.Thread(target=shop.serve_forever, args=[0.1], daemon=True).start()
    try:
        yield shops
    finally:
        for shop in shops:
            shop.shutdown()
            shop.server_close()
