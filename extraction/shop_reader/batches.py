"""Short cuts for callers that keep no state: a batch of saved pages, or one stored wrapper."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from extraction.page import Page
from extraction.shop_reader.reader import ONLY_VISIT, ShopReader
from extraction.shop_reader.results import Expected, SavedPage
from extraction.shop_reader.templates import Template, TemplateKind
from extraction.shop_reader.trust import TRUSTED_AFTER, Trust
from extraction.values import PageKind, Reading
from extraction.wrappers.grouping import template_fingerprint
from extraction.wrappers.learning import MAX_SAMPLES
from extraction.wrappers.product import ProductWrapper

# Pages are loaded when needed, so that a large shop never lies in memory at once.
PageLoader = Callable[[], Page]


def read_with(wrapper: ProductWrapper | None, page: Page) -> Reading:
    """The wrapper's values, completed by the costlier single-page reading only where needed."""
    template = Template(
        TemplateKind.PRODUCT,
        template_fingerprint(page),
        wrapper=wrapper,
        trust=Trust(clean_pages=TRUSTED_AFTER + 1),
        learned_at=ONLY_VISIT,
    )
    reader = ShopReader([template], reads_lists=False)
    return reader.read(page, Expected(is_known_offer=True)).reading


def read_shop(pages: Sequence[PageLoader], *, use_markup: bool = True) -> list[Reading]:
    """One reading for each page. Templates with too few pages are read a page at a time."""
    reader = ShopReader(use_markup=use_markup, reads_lists=False)
    readings: dict[int, Reading] = {}
    waiting: dict[str, list[int]] = defaultdict(list)

    def release(key: str) -> None:
        numbers = waiting.pop(key)
        results = reader.learn(key, [SavedPage(pages[number]()) for number in numbers])
        readings.update(zip(numbers, (result.reading for result in results), strict=True))

    everything = range(len(pages))
    for number in dict.fromkeys([*spread(everything), *everything]):
        result = reader.read(pages[number]())
        readings[number] = result.reading
        if result.should_wait and result.template:
            waiting[result.template].append(number)
            if len(waiting[result.template]) == MAX_SAMPLES:
                release(result.template)
    for key in sorted(waiting, key=lambda key: -len(waiting[key])):
        release(key)
    if any(template.wrapper for template in reader.templates):
        # A wrapper may make out a page that was read before it was learned.
        for number in [n for n in everything if readings[n].kind is PageKind.OTHER]:
            readings[number] = reader.read(pages[number]()).reading
    return [readings[number] for number in everything]


def spread(members: Sequence[int]) -> list[int]:
    """As many as learning takes, evenly spaced, since neighbours tend to be alike."""
    count = min(len(members), MAX_SAMPLES)
    return [members[step * len(members) // count] for step in range(count)]
