"""What stands around a list says whether it is the page's main one."""

from collections.abc import Iterator
from itertools import islice

from lxml.html import HtmlElement

from extraction.page import Page
from extraction.words import hides, labels, name_words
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


def offers_weight(page: Page, parent: HtmlElement) -> float:
    """1 for a main list, less for one that may be a side list, and 0 for one that is."""
    weight = 1.0
    for holder in _holders(parent):
        words = name_words(holder)
        if holder.tag in _FRAME_TAGS or not words.isdisjoint(_SIDE_WORDS):
            weight = min(weight, _SIDE if _fills_page(page, holder) else 0.0)
        elif hides(holder) or not words.isdisjoint(_DOUBTFUL_WORDS):
            weight = min(weight, _DOUBTFUL)
    heading = _heading_before(parent)
    # A category may itself be called "Accessories" or "Best sellers".
    return 0.0 if "related" in labels(heading) and heading not in page.title else weight


def reviews_weight(page: Page, parent: HtmlElement) -> float:
    """0 for a list that is about the shop, not the product."""
    for holder in _holders(parent):
        words = name_words(holder)
        of_shop = words & {"shop", "store", "site", "seller"} and words & {"review", "reviews"}
        if holder.tag == "footer" or of_shop or words & _SHOP_REVIEW_WORDS:
            return 0.0
    return float("shop_reviews" not in labels(_heading_before(parent)))


def is_headed_reviews(parent: HtmlElement) -> bool:
    return "reviews" in labels(_heading_before(parent))


def _holders(parent: HtmlElement) -> Iterator[HtmlElement]:
    """The list's ancestors below the one that holds the page's heading, whatever that is called."""
    for holder in (parent, *parent.iterancestors()):
        if holder.tag in ("body", "main") or next(holder.iter("h1"), None) is not None:
            return
        yield holder


def _fills_page(page: Page, element: HtmlElement) -> bool:
    return 2 * page.flow.length(element) > len(page.flow.text)


def _heading_before(parent: HtmlElement) -> str:
    """The nearest heading that opens the list's box, or stands just before it."""
    first = next(parent.iterchildren("*"), None)
    nearby = [] if first is None or first.tag not in _HEADINGS else [first]
    for holder in (parent, *islice(parent.iterancestors(), 3)):
        nearby += islice(holder.itersiblings("*", preceding=True), 3)
    for element in nearby:
        heading = next(element.iter(*_HEADINGS), None)
        if heading is not None and len(element) < 4:
            text = squeeze(element.text_content())
            if len(text) < _LONGEST_HEADING:
                return "" if heading.tag == "h1" else squeeze(heading.text_content())
    return ""
