"""Peak memory of one crawl as it grows: python -m benchmarks.crawl_memory [PAGES]

The shop is generated on loopback by another process: 50 products to a listing, in one series.
"""

import multiprocessing
import os
import resource
import sys
import tempfile
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import django

PAGES = 50_000
PER_LISTING = 50


def price(number: int) -> str:
    return f"£{10 + number % 890}.95"


def product(number: int) -> str:
    return (
        f"<title>Kettle K{number}</title><h1>Kettle K{number}</h1>"
        f"<p class=price>{price(number)}</p><p>In stock</p><p>SKU: H-{number}</p>"
        "<button>Add to basket</button>"
    )


def listing(number: int) -> str:
    cards = "".join(
        f"<li><a href=/item/k{item}>Kettle K{item}</a> <span class=price>{price(item)}</span></li>"
        for item in range(number * PER_LISTING, (number + 1) * PER_LISTING)
    )
    return f"<h1>Kettles</h1>Sort by<ul>{cards}</ul><a href=/kettles?page={number + 1}>Next</a>"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        if self.path.startswith("/item/k"):
            body = product(int(self.path.removeprefix("/item/k")))
        elif self.path.startswith("/kettles"):
            body = listing(int(self.path.partition("=")[2] or 1))
        else:
            body = "<a href=/kettles>Kettles</a>"
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, format: str, *args: object) -> None:
        """Only the figures are printed."""


def measure(url: str, pages: int) -> None:
    django.setup()
    from comparator.core.database import migrate
    from comparator.shops.registering import register_shop
    from comparator.visits.batches import run_batch
    from comparator.visits.models import Visit
    from comparator.visits.scheduling import request_visit

    migrate()
    shop, _ = register_shop(url, delay=0, allow_private=True, max_pages=pages)
    marks = [pages * tenths // 10 for tenths in (1, 2, 5, 10)]
    started = time.process_time()

    def report(visit: Visit) -> None:
        if marks and visit.pages_read >= marks[0]:
            del marks[0]
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            cost = 1000 * (time.process_time() - started) / visit.pages_read
            print(
                f"{visit.pages_read:,} pages: peak {peak:.0f} MB, {cost:.1f} CPU ms a page",
                flush=True,
            )

    visit: Visit | None = request_visit(shop)
    while visit and not visit.is_finished:
        visit = run_batch(shop, report)
    print(f"{shop.offers.count():,} offers")


def main() -> None:
    server = HTTPServer(("127.0.0.1", 0), Handler)
    multiprocessing.get_context("fork").Process(target=server.serve_forever, daemon=True).start()
    with tempfile.TemporaryDirectory() as home:
        os.environ.pop("DATABASE_URL", None)
        os.environ.update(COMPARATOR_HOME=home, DJANGO_SETTINGS_MODULE="comparator.settings")
        measure(
            f"http://127.0.0.1:{server.server_port}/", int(sys.argv[1]) if sys.argv[1:] else PAGES
        )


if __name__ == "__main__":
    main()
