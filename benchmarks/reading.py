"""What reading a page costs, against a bare lxml parse of the same bytes.

    python -m benchmarks.reading [FOLDER...]

Each folder is searched for saved pages. Generated pages follow: an ordinary one, and hostile ones
at two sizes, whose time must grow as their size does.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import lxml.html
from lxml import etree

from extraction.page import parse_page
from extraction.reading import read_page

URL = "https://shop.example/p/kettle"
MOST_PAGES = 300
TOP = "<title>Kettle</title><h1>Kettle</h1><p>£20.00</p><button>Add to cart</button>"
JSON_LD = '<script type="application/ld+json">'
TEASER = '<li class="item"><a href="/p/{0}"><img src="/{0}.jpg">Pan {0}</a><b>£{0}.50</b></li>'

HOSTILE: dict[str, Callable[[int], str]] = {
    "digits": lambda n: "1" * 20 * n,
    "grouped digits": lambda n: "€1" + ",000" * 5 * n,
    "amounts": lambda n: "<b>£1.50</b> was " * n,
    "teasers": lambda n: "".join(map(TEASER.format, range(n // 4))),
    "deep prices": lambda n: (
        ("<div>£1 <a href=/x>Some pan</a>" * 900 + "</div>" * 900) * (n // 1800)
    ),
    "deep microdata": lambda n: (
        ("<div itemscope itemtype=Product itemprop=offers>1" * 900 + "</div>" * 900) * (n // 1800)
    ),
    "headings": lambda n: "<h2>Related</h2>x" * n,
    "buttons": lambda n: "<button>Buy now</button>" * n,
    "options": lambda n: "<select>" + "<option>£5</option>" * n,
    "colons": lambda n: "Brand:" * 3 * n,
    "nested JSON": lambda n: JSON_LD + '{"a":' * 4 * n + "</script>",
    "broken JSON": lambda n: JSON_LD + '{"a' + '\\", "' * 4 * n + "</script>",
    "JSON-LD products": lambda n: (
        (JSON_LD + "[" + '{"@type":"Product","name":"Kettle","offers":{"price":1}},' * (n // 3))
        + "]</script>"
    ),
    "script braces": lambda n: "<script>" + '{"name":"Kettle","price":' * n + "</script>",
    "style rules": lambda n: "<style>p b{display:none}</style>" * n,
}


def cpu_seconds(work: Callable[[bytes], object], bodies: list[bytes]) -> float:
    start = time.process_time()
    for body in bodies:
        work(body)
    return time.process_time() - start


def bare_parse(body: bytes) -> object:
    return etree.fromstring(body or b" ", lxml.html.HTMLParser(huge_tree=True))


def parse_and_read(body: bytes) -> object:
    return read_page(parse_page(body, URL, "text/html; charset=utf-8"))


def compare(name: str, bodies: list[bytes]) -> None:
    cpu_seconds(parse_and_read, bodies[:: len(bodies) // 10 + 1])  # loads word lists and locales
    batches = [bodies[start : start + 10] for start in range(0, len(bodies), 10)]
    # In turns, so that a busy machine slows both alike.
    turns = [(cpu_seconds(parse_and_read, each), cpu_seconds(bare_parse, each)) for each in batches]
    whole, bare = map(sum, zip(*turns, strict=True))
    count, size = len(bodies), sum(map(len, bodies)) / len(bodies) / 1000
    print(
        f"{name}: {count} pages of {size:.0f} KB; lxml {bare / count * 1000:.2f} ms, "
        f"parsing and reading {whole / count * 1000:.2f} ms, {whole / bare:.1f} times"
    )


def main() -> None:
    for folder in sys.argv[1:]:
        files = sorted(Path(folder).rglob("*.html"))[:MOST_PAGES]
        compare(folder, [file.read_bytes() for file in files])
    teasers = "".join(map(TEASER.format, range(24)))
    menu = "".join(f'<li><a class="menu-link" href="/c/{n}">Aisle {n}</a></li>' for n in range(400))
    compare("generated", [f"<nav>{menu}</nav><main>{TOP}</main><ul>{teasers}</ul>".encode()] * 100)
    for name, build in HOSTILE.items():
        small, large = (
            cpu_seconds(parse_and_read, [(TOP + build(n)).encode()]) for n in (9_000, 90_000)
        )
        print(f"{name}: {small:.3f} s, and {large:.3f} s at ten times the size")


if __name__ == "__main__":
    main()
