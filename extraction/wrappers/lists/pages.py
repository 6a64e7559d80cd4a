"""Records from pages for which no wrapper is at hand."""

from collections.abc import Sequence
from typing import NamedTuple

from extraction.page import Page
from extraction.values import Reading, Review
from extraction.wrappers.grouping import group_by_template, template_fingerprint
from extraction.wrappers.lists.dates import read_date
from extraction.wrappers.lists.learning import learn_list
from extraction.wrappers.lists.reviews import marked_up_reviews
from extraction.wrappers.lists.wrapper import REVIEWS, ListWrapper

_SIGNS_OF_REVIEWS = "boolean(//time | //@class[contains(., 'eview')])"


class PageRecords(NamedTuple):
    method: str | None
    pattern: str | None
    records: list[Reading] | list[Review]


def extract_records(
    pages: Sequence[Page], wanted: str, method: str | None = None
) -> list[PageRecords]:
    """The main list of each page of one shop. Pages of one template are learned together."""
    found: dict[int, PageRecords] = {}
    for group in group_by_template([template_fingerprint(page) for page in pages]):
        shared = learn_list([pages[index] for index in group], wanted, method)
        for index in group:
            page = pages[index]
            found[index] = _applied(shared, page)
            # Alone, a page's shop-wide reviews would pass for the product's.
            if not found[index].records and len(group) > 1 and wanted != REVIEWS:
                found[index] = _applied(learn_list([page], wanted, method), page)
            if not shared and wanted == REVIEWS and not method:
                found[index] = PageRecords(None, None, marked_up_reviews(page))
    return [found[index] for index in range(len(pages))]


def read_reviews(page: Page) -> list[Review]:
    """The reviews on a product page, a review page or a fragment, read from that page alone."""
    has_signs = page.root.xpath(_SIGNS_OF_REVIEWS) or read_date(page.flow.text)
    wrapper = learn_list([page], REVIEWS, "suffix") if has_signs else None
    return wrapper.reviews(page) if wrapper else marked_up_reviews(page)


def _applied(wrapper: ListWrapper | None, page: Page) -> PageRecords:
    if wrapper is None:
        return PageRecords(None, None, [])
    return PageRecords(wrapper.method, wrapper.describe(), wrapper.apply(page))
