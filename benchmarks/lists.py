"""CPU time of learning and applying list wrappers: python -m benchmarks.lists"""

import random
import time
from collections.abc import Callable
from functools import partial

import lxml.html

from extraction.page import Page, parse_page
from extraction.wrappers.lists import METHODS, ListWrapper, learn_list

PAGES = 20
RECORDS = 24
MENU_LINKS = 1_050


def record(chance: random.Random) -> str:
    code, price = chance.randrange(10**6), chance.randrange(500, 90_000) / 100
    name = f"{chance.choice(['Oak', 'Steel', 'Linen'])} reading lamp {code} with dimmer"
    former = f"<del>£{price * 1.3:.2f}</del> " if chance.random() < 0.3 else ""
    return (
        f'<li class="card"><a href="/p/{code}"><img src="/i/{code}.jpg" alt="{name}"></a>'
        f'<div class="about"><h3><a href="/p/{code}">{name}</a></h3>'
        f'<p class="price">{former}<span>£{price:.2f}</span></p><p class="stock">In stock</p>'
        f'<a class="button" href="/cart/add/{code}">Add to cart</a></div></li>'
    )


def listing(number: int, scale: int) -> bytes:
    chance = random.Random(number)
    menu = "".join(
        f'<li class="menu-item"><a class="menu-link" href="/c/{link}">'
        f"<span>Aisle {link}</span></a></li>"
        for link in range(MENU_LINKS * scale)
    )
    records = "".join(record(chance) for _ in range(RECORDS * scale))
    return (
        f"<html><title>Lamps {number}</title><body><nav><ul>{menu}</ul></nav>"
        f"<main><h1>Lamps {number}</h1><ul>{records}</ul></main></body></html>"
    ).encode()


def seconds(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def parsed(bodies: list[bytes]) -> list[Page]:
    return [parse_page(body, "https://shop.example/lamps") for body in bodies]


def apply_all(wrapper: ListWrapper, pages: list[Page], expected: int) -> None:
    for page in pages:
        if sum(offer.price is not None for offer in wrapper.offers(page)) != expected:
            raise SystemExit("The wrapper lost prices, so its time means nothing.")


def measure(scale: int) -> None:
    bodies = [listing(number, scale) for number in range(PAGES)]
    print(f"{PAGES} pages of {len(bodies[0]) // 1000} KB, {RECORDS * scale} records each")
    for method in (*METHODS, None):
        spent = seconds(partial(learn_list, parsed(bodies), "offers", method))
        print(f"  learn, {method or 'best of three'}: {spent:.2f} s")
    wrapper = learn_list(parsed(bodies[:1]), "offers", "suffix")
    if wrapper is None:
        raise SystemExit("No list was learned.")
    parsing = min(seconds(lambda: list(map(lxml.html.fromstring, bodies))) for _ in range(3))
    applying = min(
        seconds(partial(apply_all, wrapper, parsed(bodies), RECORDS * scale)) for _ in range(3)
    )
    print(f"  apply: {1000 * applying / PAGES:.1f} ms a page, {applying / parsing:.1f} bare parses")


if __name__ == "__main__":
    learn_list(parsed([listing(0, 1)]), "offers")  # start-up: word lists and weights
    measure(1)
    measure(10)
