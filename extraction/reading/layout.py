"""Where an element stands: with the product, or in a menu, a review or another offer."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import islice
from urllib.parse import parse_qsl

from lxml.html import HtmlElement

from extraction.flow import LINE_BREAK, parent
from extraction.page import Page
from extraction.reading.sheets import Sheets
from extraction.reading.title import printed_name
from extraction.words import hides, labels, name_words

Zones = frozenset[str]

ELSEWHERE: Zones = frozenset(["frame", "related", "card", "reviews"])
_TAG_ZONES = {
    **dict.fromkeys(["header", "nav", "footer"], "frame"),
    "aside": "aside",
    "blockquote": "reviews",
    "dialog": "popup",
    "a": "link",
    "option": "option",
}
_ZONE_WORDS = {
    "frame": {"footer", "nav", "navbar", "minicart", "newsletter", "announcement"},
    "related": {
        *("related", "recommended", "recommendations", "recommendation", "similar", "upsell"),
        *("upsells", "crosssell", "recently", "accessories", "suggestions", "sponsored"),
    },
    "reviews": {"comment", "comments", "testimonial", "questions", "faq"},
    "review": {"review", "reviews"},
    "popup": {"modal", "popup", "drawer", "tooltip", "popover"},
    "aside": {"sidebar", "carousel", "slider"},
}
_HEADING_TAGS = ("h2", "h3", "h4", "h5")
_ACTION_ADDRESS = re.compile(r"cart|basket|wish|compar|login|\.(?:jpe?g|png|webp|gif|pdf)\b", re.I)
_WORDY_PATH = re.compile(r"\w/[^/?#]{0,200}-[^/?#.]{1,200}(?:\.html?|/)?(?:[?#]|$)")
_TERMS = frozenset(
    ["shipping", "free_shipping", "buy", "reviews", "no_reviews", "member", "price", "instalment"]
)
_PARTIES = frozenset(["seller", "merchant", "vendor", "brand", "manufacturer", "author"])
# The more alike siblings a teaser has, the more text it may hold.
_LONGEST_LONE_CARD, _LONGEST_PAIRED_CARD, _LONGEST_CARD = 350, 700, 2_500
_MOST_SIBLINGS = 6
_MOST_HEADINGS = 200
_SHORTEST_NAME = 5
_LONGEST_HEADING = 70
_NO_ZONES: Zones = frozenset()


class Layout:
    def __init__(self, page: Page, title: HtmlElement | None, price_starts: list[int]) -> None:
        self.page, self.flow, self.title = page, page.flow, title
        self.name = "" if title is None else printed_name(page, title)
        self.title_start, self.title_end = (0, 0) if title is None else self.flow.span(title)
        self._price_starts = price_starts
        self._sheets = Sheets(page)
        self._repeated: dict[HtmlElement, Counter[object]] = {}
        self._linking: dict[HtmlElement, list[HtmlElement]] = {}
        # What holds the title holds the product, whatever it is called.
        holders = [page.root] if title is None else [title, *title.iterancestors()]
        self._zones: dict[HtmlElement | None, Zones] = dict.fromkeys([None, *holders], _NO_ZONES)

    def zones(self, element: HtmlElement) -> Zones:
        """What the element is part of: "hidden", "frame", "related", "card", "link" and so on."""
        path = []
        current: HtmlElement | None = element
        while current is not None and current not in self._zones:
            path.append(current)
            current = current.getparent()
        zones = self._zones[current]
        for step in reversed(path):
            if "card" not in zones:
                zones = zones | self._own_zones(step)
            self._zones[step] = zones
        return zones

    def zones_at(self, position: int) -> Zones:
        zones = self.zones(self.flow.element_at(position))
        section = self.section_at(position)
        return zones | {section} if section else zones

    def section_at(self, position: int) -> str | None:
        """The zone that a heading gives to a position: "related" or "review"."""
        index = bisect_right(self._sections, (position + 1,)) - 1
        is_inside = index >= 0 and position < self._sections[index][1]
        return self._sections[index][2] if is_inside else None

    def is_own(self, position: int) -> bool:
        """Whether the text at a position is in view and not about something else."""
        zones = self.zones_at(position)
        return zones.isdisjoint(ELSEWHERE) and "hidden" not in zones

    def teasers_in_row(self, element: HtmlElement) -> int:
        """If the element lies in a teaser, how many alike ones stand with it, up to a few."""
        holders = islice(element.iterancestors(), _MOST_SIBLINGS)
        short = (each for each in holders if self.flow.length(each) <= _LONGEST_PAIRED_CARD)
        return max(map(self._alike_siblings, filter(self._teaser_links, short)), default=0)

    def distance(self, position: int) -> int:
        """How many characters lie between a position and the title."""
        return max(self.title_start - position, position - self.title_end, 0)

    def sheet_effects(self, element: HtmlElement) -> set[str]:
        return self._sheets.effects(element)

    def lines(self, start: int, end: int) -> Iterator[tuple[int, str]]:
        """The lines that begin within the bounds, each with its position."""
        text = self.flow.text
        position = text.find(LINE_BREAK, max(start, 0), end) + 1
        if position:
            for line in text[position : self.flow.line_around(min(end, len(text)))[1]].split("\n"):
                yield position, line
                position += len(line) + 1

    def says_after_title(self, label: str, reach: int) -> bool:
        """Whether a short line of the page's own, soon after the title, has a list's phrase."""
        return any(
            len(line) < 120 and label in labels(line) and self.is_own(position)
            for position, line in self.lines(self.title_end, self.title_end + reach)
        )

    @cached_property
    def asked_values(self) -> set[str]:
        """The values in the address's query, which may name a variant."""
        return {value for _, value in parse_qsl(self.page.url[:2000].partition("?")[2])}

    def prices_within(self, element: HtmlElement) -> int:
        start, end = self.flow.span(element)
        return bisect_left(self._price_starts, end) - bisect_left(self._price_starts, start)

    def _own_zones(self, element: HtmlElement) -> set[str]:
        zones = set(_named_zones(name_words(element)))
        if zone := _TAG_ZONES.get(str(element.tag)):
            zones.add(zone)
        if "frame" in zones and self._is_beside_title(element):
            zones.remove("frame")
        if hides(element) or "hidden" in self._sheets.effects(element):
            zones.add("hidden")
        if element.tag == "details" and element.get("open") is None:
            zones.add("folded")
        if element.get("aria-hidden") == "true":
            zones.add("unspoken")
        if self._is_card(element):
            zones.add("card")
        return zones

    def _is_beside_title(self, element: HtmlElement) -> bool:
        """A `header` or `footer` of the product's own box is not the site's."""
        start, end = self.flow.span(parent(element))
        return start <= self.title_start < end and (end - start) * 2 < len(self.flow.text)

    def _is_card(self, element: HtmlElement) -> bool:
        """Whether this is a teaser for another page: a price, with a picture or name that links."""
        if not (links := self._teaser_links(element)):
            return False
        length = self.flow.length(element)
        if self._alike_siblings(element) > (2 if length > _LONGEST_PAIRED_CARD else 1):
            return True
        named = [link for link in links if self.flow.length(link) > _SHORTEST_NAME]
        if length > _LONGEST_LONE_CARD or not named:
            return False
        pictured = {link.get("href") for link in links if link.find(".//img") is not None}
        if any(link.get("href") in pictured or _is_heading(link) for link in named):
            return True
        opens_with_picture = next(element.iter("img", "a")).tag == "img"
        is_entry = element.tag in ("li", "article") or opens_with_picture
        return is_entry and " " in self.flow.text_of(named[0])

    def _alike_siblings(self, element: HtmlElement) -> int:
        row = parent(element)
        if row not in self._repeated:
            teasers = {
                (_shape(sibling), links[0].get("href"))
                for sibling in islice(
                    filter(self.prices_within, row.iterchildren("*")), _MOST_SIBLINGS
                )
                if (links := self._teaser_links(sibling))
            }
            self._repeated[row] = Counter(shape for shape, _ in teasers)
        return self._repeated[row][_shape(element)]

    def _teaser_links(self, element: HtmlElement) -> list[HtmlElement]:

        if self.flow.length(element) > _LONGEST_CARD or not self.prices_within(element):
            return []
        if element not in self._linking:
            start = self.flow.span(element)[0]
            price = self._price_starts[bisect_left(self._price_starts, start)]
            self._linking[element] = [
                link for link in islice(element.iter("a"), 8) if self.introduces(link, price)
            ]
        return self._linking[element]

    def introduces(self, link: HtmlElement, price_position: int) -> bool:
        """Whether a link presents another page, by a picture or by words before a price."""
        address = link.get("href", "").strip().partition("#")[0]
        if address.startswith("javascript") or self.page.url.endswith(address):
            return False
        if address.startswith("?") and _WORDY_PATH.search(self.page.url):  # one of its variants
            return False
        start, end = self.flow.span(link)
        if (start > price_position and not _is_heading(link)) or name_words(link) & _PARTIES:
            return False
        if link.find(".//img") is not None:
            return not _ACTION_ADDRESS.search(address)
        if min(end, price_position) - start < _SHORTEST_NAME and not _is_heading(link):
            return False
        wording = self.flow.text_of(link, 100)
        is_about_terms = len(wording) < 40 and labels(wording) & _TERMS
        is_brand = len(wording.split()) < 3 and self.name.lower().startswith(wording.lower())
        return not (is_about_terms or is_brand or wording == self.name)

    @cached_property
    def _sections(self) -> list[tuple[int, int, str]]:
        """The stretches of text under headings such as "You may also like", with their zones."""
        sections: list[tuple[int, int, str]] = []
        for heading in islice(self.page.root.iter("h2", "h3", "h4"), _MOST_HEADINGS):
            start, end = self.flow.span(heading)
            if not 0 < end - start < _LONGEST_HEADING or (sections and start < sections[-1][1]):
                continue
            said = labels(self.flow.text_of(heading))
            if not said & {"price", "size"} and self._opens_alternatives(heading):
                said |= {"related"}
            if said & {"related", "reviews"} and heading.find("a") is None:
                stop = self._section_end(heading)
                if not start <= self.title_start < stop:
                    sections.append((start, stop, "related" if "related" in said else "review"))
        return sections

    def _opens_alternatives(self, heading: HtmlElement) -> bool:
        """Whether prices follow a heading that comes after the title, "sold out" and no price."""
        start, end = self.flow.span(heading)
        if not 0 < start - self.title_end < _LONGEST_LONE_CARD:
            return False
        following = bisect_left(self._price_starts, self.title_end)
        price = next(islice(self._price_starts, following, None), 0)
        lines = self.lines(self.title_end, start)
        return end < price < end + _LONGEST_HEADING and any(
            "out_of_stock" in labels(line) and "hidden" not in self.zones(self.flow.element_at(at))
            for at, line in lines
        )

    def _section_end(self, heading: HtmlElement) -> int:
        end = self.flow.span(heading)[1]
        for holder in [heading, *islice(heading.iterancestors(), 3)]:
            for sibling in holder.itersiblings("*"):
                if sibling.tag == heading.tag:
                    return self.flow.span(sibling)[0]
            if (stop := self.flow.span(parent(holder))[1]) > end + 10:
                return stop
        return end


@lru_cache(maxsize=4096)
def _named_zones(names: frozenset[str]) -> Zones:
    return frozenset(zone for zone, words in _ZONE_WORDS.items() if not names.isdisjoint(words))


def _shape(element: HtmlElement) -> object:
    return element.tag, re.sub(r"\d+", "", element.get("class", "").strip().partition(" ")[0])


def _is_heading(link: HtmlElement) -> bool:
    return (
        str(parent(link).tag) in _HEADING_TAGS
        or next(link.iter(*_HEADING_TAGS), None) is not None
        or not name_words(link).isdisjoint(("name", "title"))
    )
