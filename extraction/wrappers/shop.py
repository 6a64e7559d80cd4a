"""Reading a batch of one shop's pages: group them by template, learn each group, and combine."""

from collections.abc import Callable, Sequence

from extraction.page import Page
from extraction.reading import read_page
from extraction.values import PageKind, Reading
from extraction.wrappers.combining import combine
from extraction.wrappers.grouping import (
    content_fingerprint,
    group_by_template,
    template_fingerprint,
)
from extraction.wrappers.learning import MAX_SAMPLES, MIN_SAMPLES, Sample, learn_best
from extraction.wrappers.product import ProductWrapper

# Pages are loaded when needed, so that a large shop never lies in memory at once.
PageLoader = Callable[[], Page]


def read_shop(pages: Sequence[PageLoader], *, use_markup: bool = True) -> list[Reading]:
    """One reading for each page. Templates with too few pages are read a page at a time."""
    readings, products, fingerprints = [], [], []
    contents = set()
    for number, load in enumerate(pages):
        page = load()
        readings.append(read_page(page, use_markup=use_markup))
        if len(pages) < MIN_SAMPLES or readings[-1].kind is not PageKind.PRODUCT:
            continue
        if (content := content_fingerprint(page)) not in contents:
            contents.add(content)
            products.append(number)
            fingerprints.append(template_fingerprint(page))
    wrappers = []
    for group in group_by_template(fingerprints):
        if len(group) >= MIN_SAMPLES:
            chosen = [products[member] for member in spread(group)]
            samples = [Sample(pages[number](), readings[number]) for number in chosen]
            if learned := learn_best(samples, use_markup=use_markup):
                wrappers.append(learned.wrapper)
    if not wrappers:
        return readings
    return [
        combine(_best_fit(wrappers, load()), reading)
        for load, reading in zip(pages, readings, strict=True)
    ]


def spread(members: Sequence[int]) -> list[int]:
    """As many as learning takes, evenly spaced, since neighbours tend to be alike."""
    count = min(len(members), MAX_SAMPLES)
    return [members[step * len(members) // count] for step in range(count)]


def _best_fit(wrappers: Sequence[ProductWrapper], page: Page) -> Reading:
    readings = [wrapper.apply(page) for wrapper in wrappers]
    return max(readings, key=lambda one: (one.price is not None, one.kind is PageKind.PRODUCT))
