"""CPU time of learning and applying product wrappers: python -m benchmarks.wrappers"""

import random
import time
from collections.abc import Callable
from functools import partial

import lxml.html

from extraction.page import parse_page
from extraction.reading import read_page
from extraction.wrappers.learning import METHODS, Sample, learn_wrapper
from extraction.wrappers.product import ProductWrapper

PAGES = 20
SIZES = (100_000, 1_000_000)
WORDS = ["steady", "bright", "simple", "quiet", "useful", "handy", "solid", "light", "warm"]


def make_page(number: int, size: int) -> str:
    """A third each of a fixed menu, reviews and other products' cards, with no script to skip."""
    dice = random.Random(number)

    def words(count: int) -> str:
        return " ".join(dice.choices(WORDS, k=count))

    def fill(block: Callable[[int], str]) -> str:
        count = size // 3 // len(block(100)) + dice.randint(0, 3) * (block is not menu_item)
        return "".join(map(block, range(count)))

    def menu_item(at: int) -> str:
        return f'<li class="menu-item"><a class="menu-link" href="/c/{at}">Aisle {at}</a></li>'

    def review(at: int) -> str:
        return f'<div class="review"><h4>{words(3)}</h4><p>{words(30)}</p></div>'

    def card(at: int) -> str:
        return (
            f'<div class="card"><a href="/p/{at}"><img src="/img/{at}.jpg" alt="">{words(4)}</a>'
            f'<span class="price">€{dice.randint(5, 900)}.99</span></div>'
        )

    old = f"<del>€{number + 90}.00</del>" if number % 4 == 0 else ""
    return f"""<html lang="en"><head><title>Kettle K{number}</title></head><body>
    <nav><ul class="menu">{fill(menu_item)}</ul></nav><main><div class="offer">
    <img src="/img/k{number}.jpg"><h1>Kettle K{number}</h1>
    <p>{old}<span class="price">€{number + 40}.50</span></p><p class="stock">In stock</p>
    <button>Add to cart</button><table><tr><th>Brand</th><td>Maker {number % 3}</td></tr>
    <tr><th>SKU</th><td>K-{number}</td></tr></table></div>
    <section class="reviews"><h2>Reviews</h2>{fill(review)}</section>
    <section class="related"><h2>Related products</h2>{fill(card)}</section></main></body></html>"""


def least_seconds(work: Callable[[], object], repeats: int) -> float:
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        seconds.append(time.process_time() - start)
    return min(seconds)


def parse_and_apply(wrapper: ProductWrapper, html: str) -> object:
    return wrapper.apply(parse_page(html)).price


def main() -> None:
    print("| Page size | Learner | Learning | Bare parse | Parse and apply | Ratio |")
    print("|---|---|---|---|---|---|")
    for size in SIZES:
        pages = [parse_page(make_page(number, size)) for number in range(PAGES)]
        samples = [Sample(page, read_page(page)) for page in pages]
        unseen = make_page(PAGES, size)
        parsing = least_seconds(partial(lxml.html.document_fromstring, unseen), 20)
        for method in METHODS:
            learning = least_seconds(
                partial(learn_wrapper, samples, method), 3 if size == SIZES[0] else 1
            )
            work = partial(parse_and_apply, learn_wrapper(samples, method), unseen)
            if work() != PAGES + 40.5:
                raise SystemExit(f"The {method} wrapper misread the price.")
            applying = least_seconds(work, 20)
            times = f"{learning:.2f} s | {parsing * 1000:.1f} ms | {applying * 1000:.1f} ms"
            print(f"| {len(unseen) // 1000} KB | {method} | {times} | {applying / parsing:.1f} |")


if __name__ == "__main__":
    main()
