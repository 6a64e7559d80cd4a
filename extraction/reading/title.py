"""Finding the element that names the page's subject. Everything else is judged from there."""

import math
import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import chain, islice

from lxml.html import HtmlElement

from extraction.flow import plain
from extraction.page import Page
from extraction.reading.names import likeness
from extraction.titles import colour
from extraction.words import exact_labels, fold, hides, name_words, read_condition

_TITLE_SEPARATOR = re.compile(r" [|–—·»:-]+ |: | \| ?")
_TAG_WEIGHTS = {"h1": 2.2, "h2": 0.7, "h3": 0.5, "h4": 0.5, "h5": 0.5}
_NAVIGATION_TAGS = frozenset(["nav", "footer", "option", "aside", "button"])
_NAVIGATION_WORDS = frozenset(
    ["author", "byline", "breadcrumb", "breadcrumbs", "crumbs", "logo", "sticky", "modal"]
)
_UNSEEN_WORDS = frozenset(["hdn", "hidden", "sr", "offscreen", "badge"])
_SUBTITLE_WORDS = frozenset(
    ["sub", "subtitle", "subheading", "tagline", "strapline", "sku", "code"]
)
_MEASURE = re.compile(r"(?<![\w-])\d+(?:[.,]\d+)?(?:\s?[^\W\d]{1,6}\b|[\"″])")  # "250 g", "6 pack"
_CODE_LABELS = frozenset(["sku", "gtin"])
_AGREEMENT_WEIGHT = 4
_MOST_STANDING = 1.5  # what `_standing` can add to the tag's weight
_MOST_HEADINGS = 25
_MOST_OCCURRENCES = 6
_MOST_PRICES, _RUNS_ABOVE_PRICE = 30, 12
_SHORTEST_NAME, _LONGEST_NAME = 6, 300
_PRICE_REACH = 500


def title_parts(page: Page) -> list[str]:
    """The parts of the window's title, the longest first."""
    return sorted(_TITLE_SEPARATOR.split(page.title[:_LONGEST_NAME]), key=len, reverse=True)


def find_title(page: Page, claimed_names: list[str], price_starts: list[int]) -> HtmlElement | None:
    """The heading that best agrees with the window's title and the markup, and has a price near."""
    references = [*claimed_names, page.title, *title_parts(page)[:1]]

    def best(candidates: Iterator[HtmlElement]) -> HtmlElement | None:
        winner, top = None, -math.inf
        for element in dict.fromkeys(candidates):
            utmost = _AGREEMENT_WEIGHT + _TAG_WEIGHTS.get(str(element.tag), 0) + _MOST_STANDING
            if utmost > top and 1 < page.flow.length(element) <= _LONGEST_NAME:
                agreement = _agreement(page, element, references)
                if agreement > 0.3 or element.tag == "h1":
                    score = _AGREEMENT_WEIGHT * agreement + _standing(page, element, price_starts)
                    winner, top = (element, score) if score > top else (winner, top)
        return winner

    title = best(_candidates(page, [*claimed_names, *title_parts(page)[:2]]))
    if title is not None and title.tag == "h1":
        return title
    return best(chain([] if title is None else [title], _above_prices(page, price_starts)))


def printed_name(page: Page, title: HtmlElement) -> str:
    """The title's text without hidden parts, and without an aside that the window's title omits."""
    start, end = page.flow.span(title)
    text = page.flow.text[start:end]
    for part in islice(title.iterdescendants("*"), _MOST_HEADINGS):
        if hides(part) or name_words(part) & _UNSEEN_WORDS:
            first, last = page.flow.span(part)
            if last - first < (end - start) / 2 or page.flow.text_of(part).endswith(":"):
                text = text[: first - start] + " " * (last - first) + text[last - start :]
    name, lead = plain(_without_subtitle(page, title, text)), " ".join((title.text or "").split())
    aside = name.removeprefix(lead).strip()
    if len(lead) < 4 or lead not in page.title or name in page.title:
        return name
    if title.tag not in _TAG_WEIGHTS and page.title.endswith(lead):
        return lead
    tells_variant = any(map(str.isdigit, aside)) or read_condition(aside)
    return lead if aside.startswith(("(", ":")) and not tells_variant else name


def leads_away(page: Page, element: HtmlElement) -> bool:
    """Whether the element is mostly a link to another page."""
    near = [element, *islice(element.iterancestors(), 2), *element[:2]]
    link = next((each for each in near if each.tag == "a"), None)
    if link is None or page.flow.length(link) * 2 <= page.flow.length(element):
        return False
    return page.absolute(link.get("href", "")) not in (page.url, page.canonical)


def _without_subtitle(page: Page, title: HtmlElement, text: str) -> str:
    """The heading's text up to a second line or a labelled code that the window's title omits."""
    start = page.flow.span(title)[0]
    known = fold(f"{page.title} {page.meta.get('og:title', '')}")
    breaks = {found.start() for found in re.finditer("\n", text)}
    for part in islice(title.iterdescendants("*"), _MOST_HEADINGS):
        is_code = exact_labels(page.flow.text_of(part).partition(":")[0]) & _CODE_LABELS
        if part.tag == "small" or is_code or name_words(part) & _SUBTITLE_WORDS:
            breaks.add(page.flow.span(part)[0] - start)
    for position in sorted(breaks):
        name, rest = plain(text[:position]), plain(text[position:])
        is_name = len(name) >= _SHORTEST_NAME and " " in name and fold(name) in known
        tells_variant = _MEASURE.search(rest) or colour(rest) or read_condition(rest)
        if is_name and rest and fold(rest[:15]) not in known and not tells_variant:
            return text[:position]
    return text


def _candidates(page: Page, names: list[str]) -> Iterator[HtmlElement]:
    for tag in ("h1", "h2"):
        yield from islice(page.root.iter(tag), _MOST_HEADINGS)
    for name in dict.fromkeys(name[:20] for name in names if name):
        position = -1
        for _ in range(_MOST_OCCURRENCES):
            if (position := page.flow.text.find(name, position + 1)) < 0:
                break
            element = page.flow.element_at(position)
            yield next(element.iterancestors(*_TAG_WEIGHTS), element)


def _above_prices(page: Page, price_starts: list[int]) -> Iterator[HtmlElement]:
    """The few lines before each of the first prices. A name is there, whatever its tag."""
    flow = page.flow
    for price in price_starts[:_MOST_PRICES]:
        end = bisect_left(flow.starts, price)
        for owner in flow.owners[max(end - _RUNS_ABOVE_PRICE, 0) : end]:
            if flow.length(owner) > _SHORTEST_NAME:
                yield owner


def _agreement(page: Page, element: HtmlElement, references: list[str]) -> float:
    name = page.flow.text_of(element)
    names = {name, (element.text or "").strip()}
    agreement = max(likeness(each, known) for each in names for known in references)
    # The window's title also holds the shop's name, and a sentence may well quote the product's.
    is_shop = fold(name).replace(" ", "") in page.url.lower().partition("//")[2].split("/")[0]
    is_sentence = element.tag != "h1" and len(name) > 2 * max(map(len, references))
    return agreement / 2 if is_shop or is_sentence else agreement


def _standing(page: Page, element: HtmlElement, price_starts: list[int]) -> float:
    score = _TAG_WEIGHTS.get(str(element.tag), 0.0)
    score += 0.5 * bool(name_words(element) & {"title", "name"})
    score -= 0.5 * page.flow.span(element)[0] / len(page.flow.text)
    lineage = [element, *islice(element.iterancestors(), 6)]
    score -= 1.0 * any(map(hides, lineage))
    score -= 1.5 * any(
        each.tag in _NAVIGATION_TAGS or name_words(each) & _NAVIGATION_WORDS
        for each in lineage[:4]
        if page.flow.length(each) < 2 * _LONGEST_NAME
    )
    score -= leads_away(page, element) * (1.5 if element.tag in _TAG_WEIGHTS else 2.5)
    start, end = page.flow.span(element)
    following = bisect_left(price_starts, end)
    holds_price = bisect_left(price_starts, start) < following
    score -= 1.5 * (holds_price and element.tag not in _TAG_WEIGHTS)
    if following < len(price_starts):
        score += max(1 - (price_starts[following] - end) / _PRICE_REACH, 0)
    return score
