"""What stands around a list says whether it is the page's main one."""

from collections.abc import Iterator
from itertools import islice

from lxml.html import HtmlElement

from extraction.page import Page
from extraction.reading.shop_name import is_headed_by_shop
from extraction.words import hides, labels, name_words
from extraction.words.styling import lineage
from extraction.wrappers.tokens import squeeze

_FRAME_TAGS = frozenset(["aside", "nav", "footer", "header", "dialog"])
_SIDE_WORDS = frozenset(
    """carousel caroussel carrossel slider swiper slick slides related recommended recommendations
    recommendation similar upsell upsells crosssell recently minicart footer""".split()  # noqa: SIM905
)
_DOUBTFUL_WORDS = frozenset(["sidebar", "menu", "featured", "bestsellers", "dropdown", "banner"])
_SHOP_REVIEW_WORDS = frozenset(["testimonial", "testimonials", "footer", "faq", "questions"])
_HEADINGS = ("h1", "h2", "h3", "h4", "h5")
_LONGEST_HEADING = 80
_SIDE, _DOUBTFUL = 0.1, 0.4


class Surroundings:
    """Weighs the lists of one page. A grid's rows share ancestors, so headings are read once."""

    def __init__(self, page: Page) -> None:
        self._page = page
        # What holds the page's heading holds its main content, whatever it is called.
        self._main = {holder for title in page.root.iter("h1") for holder in title.iterancestors()}
        self._headings: dict[HtmlElement, str | None] = {}

    def offers_weight(self, parent: HtmlElement) -> float:
        """1 for a main list, less for one that may be a side list, and 0 for one that is."""
        weight = 1.0
        for holder in self._holders(parent):
            words = name_words(holder)
            if holder.tag in _FRAME_TAGS or not words.isdisjoint(_SIDE_WORDS):
                weight = min(weight, _SIDE if self._share_of_page(holder) > 0.5 else 0.0)
            elif hides(holder) or not words.isdisjoint(_DOUBTFUL_WORDS):
                weight = min(weight, _DOUBTFUL)
        heading = self.heading_before(parent)
        # A category may itself be called "Accessories" or "Best sellers".
        return 0.0 if "related" in labels(heading) and heading not in self._page.title else weight

    def reviews_weight(self, parent: HtmlElement) -> float:
        """0 for a list that is about the shop, not the product."""
        for holder in self._holders(parent):
            words = name_words(holder)
            of_shop = words & {"shop", "store", "site", "seller"} and words & {"review", "reviews"}
            if holder.tag == "footer" or of_shop or words & _SHOP_REVIEW_WORDS:
                return 0.0
        if is_headed_by_shop(self._page, parent):
            return 0.0
        return float("shop_reviews" not in labels(self.heading_before(parent)))

    def heading_before(self, parent: HtmlElement) -> str:
        """The nearest heading that opens the list's box, or stands just before it."""
        nearby = [first for first in islice(parent.iterchildren("*"), 1) if first.tag in _HEADINGS]
        for holder in lineage(parent, 3):
            nearby += islice(holder.itersiblings("*", preceding=True), 3)
        for element in nearby:
            if element not in self._headings:
                self._headings[element] = _heading_in(element)
            if (heading := self._headings[element]) is not None:
                return heading
        return ""

    def _holders(self, parent: HtmlElement) -> Iterator[HtmlElement]:
        for holder in (parent, *parent.iterancestors()):
            if holder.tag in ("body", "main") or holder in self._main:
                return
            yield holder

    def _share_of_page(self, element: HtmlElement) -> float:
        flow = self._page.flow
        return flow.length(element) / max(len(flow.text), 1)


def _heading_in(element: HtmlElement) -> str | None:
    """The heading of an element that holds little else. The page's own counts as empty."""
    heading = next(element.iter(*_HEADINGS), None)
    if heading is None or len(squeeze(element.text_content())) > _LONGEST_HEADING:
        return None
    # A heading that links, or has a picture beside it, names a neighbouring record.
    if heading.find(".//a") is not None or element.find(".//img") is not None:
        return None
    return "" if heading.tag == "h1" else squeeze(heading.text_content())
