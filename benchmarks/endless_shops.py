"""Generated shops on loopback that never run out of products, and note when they are asked."""

import random
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PER_LISTING = 24
_MENU = "".join(
    f'<li class="menu-item"><a class="menu-link" href="/aisle/{aisle}">'
    f"<span>Aisle {aisle}</span></a></li>"
    for aisle in range(80)
)


class EndlessShop(ThreadingHTTPServer):
    def __init__(self, number: int, latency: float) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.latency = latency
        self.asked_at: list[float] = []
        self._number = number

    def page(self, target: str) -> str | None:
        if target.startswith("/item/"):
            return self._product(int(target.removeprefix("/item/")))
        if target.startswith("/kettles"):
            return self._listing(int(target.partition("=")[2] or 1))
        return _framed("Kitchen shop", "<p>Welcome.</p>") if target == "/" else None

    def _name_and_price(self, item: int) -> tuple[str, str]:
        """Each product is sold by two shops, at different prices."""
        code = f"K{self._number // 2}X{item:04}"
        pence = random.Random(f"{self._number} {item}").randrange(1_500, 9_000)
        return f"Brewell {code} steel kettle", f"£{pence / 100:.2f}"

    def _card(self, item: int) -> str:
        name, price = self._name_and_price(item)
        return (
            f'<li class="card"><h3><a href="/item/{item}">{name}</a></h3>'
            f'<span class="price">{price}</span></li>'
        )

    def _listing(self, number: int) -> str:
        items = range(number * PER_LISTING, (number + 1) * PER_LISTING)
        following = f'<a href="/kettles?page={number + 1}">Next</a>'
        return _framed("Kettles", f"Sort by<ul>{''.join(map(self._card, items))}</ul>{following}")

    def _product(self, item: int) -> str:
        name, price = self._name_and_price(item)
        return _framed(
            name,
            f'<p class="price">{price}</p><p class="stock">In stock</p><p>SKU: H-{item}</p>'
            f'<button>Add to basket</button><div class="description">The {name} boils quietly,'
            " and switches itself off when it is empty.</div>",
        )


def _framed(title: str, content: str) -> str:
    return (
        f'<html lang="en"><title>{title}</title><nav><a href="/kettles">Kettles</a></nav>'
        f"<main><h1>{title}</h1>{content}</main><footer><ul>{_MENU}</ul></footer></html>"
    )


class _Handler(BaseHTTPRequestHandler):
    server: EndlessShop
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(ConnectionError):  # workers are stopped in mid-request
            super().handle()

    def do_GET(self) -> None:
        self.server.asked_at.append(time.monotonic())
        time.sleep(self.server.latency)
        page = self.server.page(self.path)
        body = (page or "").encode()
        self.send_response(200 if page else 404)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Only the figures are printed."""


@contextmanager
def endless_shops(count: int, latency: float) -> Iterator[list[EndlessShop]]:
    with ExitStack() as cleanup:
        shops = [cleanup.enter_context(EndlessShop(number, latency)) for number in range(count)]
        for shop in shops:
            threading.Thread(target=shop.serve_forever, args=[0.1], daemon=True).start()
            cleanup.callback(shop.shutdown)
        yield shops
