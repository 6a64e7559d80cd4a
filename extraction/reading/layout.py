"""Where on the page an element stands: with the product, or in a menu, a review or another offer."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import islice

from lxml.html import HtmlElement

from extraction.flow import LINE_BREAK
from extraction.page import Page
from extraction.reading.names import likeness
from extraction.reading.sheets import Sheets
from extraction.words import labels, name_words
from extraction.words.styling import hides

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
    "frame": {"footer", "nav", "navbar", "navigation", "minicart", "newsletter", "announcement"},
    "related": {
        *("related", "recommended", "recommendations", "recommendation", "similar", "upsell"),
        *("upsells", "crosssell", "recently", "accessories", "suggestions", "sponsored"),
    },
    "reviews": {"comment", "comments", "testimonial", "questions", "faq"},
    "popup": {"modal", "popup", "drawer", "tooltip", "popover"},
    "aside": {"sidebar", "carousel", "slider"},
}
_ACTION_ADDRESS = re.compile(r"cart|basket|wish|compar|login|\.(?:jpe?g|png|webp|gif|pdf)\b", re.I)
_LONGEST_CARD = 700
_LONGEST_HEADING = 70
_NO_ZONES: Zones = frozenset()


class Layout:
    def __init__(self, page: Page, title: HtmlElement | None, price_starts: list[int]) -> None:
        self.page, self.flow, self.title = page, page.flow, title
        self.name = "" if title is None else self.flow.text_of(title)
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
        starts, ends = self._related_sections
        section = bisect_right(starts, position) - 1
        return zones | {"related"} if section >= 0 and position < ends[section] else zones

    def is_own(self, position: int) -> bool:
        """Whether the text at a position is in view and not about something else."""
        zones = self.zones_at(position)
        return zones.isdisjoint(ELSEWHERE) and "hidden" not in zones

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
        if self.flow.length(element) < _LONGEST_CARD and self._is_card(element):
            zones.add("card")
        return zones

    def _is_beside_title(self, element: HtmlElement) -> bool:
        """A `header` or `footer` of the product's own box is not the site's."""
        parent = element.getparent()
        start, end = self.flow.span(parent)
        return start <= self.title_start < end and (end - start) * 2 < len(self.flow.text)

    def _is_card(self, element: HtmlElement) -> bool:
        """Whether this is a teaser for another page: a price, with a picture or name that links."""
        if not self.prices_within(element) or not (links := self._outward_links(element)):
            return False
        if element.tag != "a" and self._alike_siblings(element) > 1:
            return True
        addresses = Counter(link.get("href") for link in links)
        return self.flow.length(element) < _LONGEST_CARD // 2 and any(
            self.flow.length(link) > 8
            and (
                link.getparent().tag in ("h2", "h3", "h4", "h5")
                or link.find(".//h2") is not None
                or link.find(".//h3") is not None
                or name_words(link) & {"name", "title"}
                or addresses[link.get("href")] > 1
                and any(other.find(".//img") is not None for other in links)
            )
            for link in links
        )

    def _alike_siblings(self, element: HtmlElement) -> int:
        parent = element.getparent()
        if parent not in self._repeated:
            teasers = {
                (_shape(sibling), links[0].get("href"))
                for sibling in parent.iterchildren("*")
                if self.prices_within(sibling)
                and self.flow.length(sibling) < _LONGEST_CARD
                and (links := self._outward_links(sibling))
            }
            self._repeated[parent] = Counter(shape for shape, _ in teasers)
        return self._repeated[parent][_shape(element)]

    def _outward_links(self, element: HtmlElement) -> list[HtmlElement]:
        if element not in self._linking:
            self._linking[element] = list(filter(self._leads_away, islice(element.iter("a"), 8)))
        return self._linking[element]

    def _leads_away(self, link: HtmlElement) -> bool:
        address = link.get("href", "").strip().partition("#")[0]
        if not address or address.startswith("javascript") or self.page.url.endswith(address):
            return False
        if not self.flow.length(link):
            return link.find(".//img") is not None and not _ACTION_ADDRESS.search(address)
        wording = self.flow.text_of(link, 100)
        about_terms = labels(wording) & {"shipping", "free_shipping", "buy", "reviews", "member"}
        return not (len(wording) < 30 and about_terms) and likeness(wording, self.name) < 1

    @cached_property
    def _related_sections(self) -> tuple[list[int], list[int]]:
        """The stretches of text under headings such as "You may also like"."""
        starts: list[int] = []
        ends: list[int] = []
        for heading in self.page.root.iter("h2", "h3", "h4"):
            start, end = self.flow.span(heading)
            if not 0 < end - start < _LONGEST_HEADING or start < (ends[-1] if ends else 0):
                continue
            if "related" in labels(self.flow.text_of(heading)) and heading is not self.title:
                stop = self._section_end(heading)
                if not start <= self.title_start < stop and heading.find("a") is None:
                    starts.append(start)
                    ends.append(stop)
        return starts, ends

    def _section_end(self, heading: HtmlElement) -> int:
        end = self.flow.span(heading)[1]
        for holder in [heading, *islice(heading.iterancestors(), 3)]:
            for sibling in holder.itersiblings("*"):
                if sibling.tag == heading.tag:
                    return self.flow.span(sibling)[0]
            parent = holder.getparent()
            if parent is not None and self.flow.span(parent)[1] > end + 10:
                return self.flow.span(parent)[1]
        return end


@lru_cache(maxsize=4096)
def _named_zones(names: frozenset[str]) -> Zones:
    return frozenset(zone for zone, words in _ZONE_WORDS.items() if not names.isdisjoint(words))


def _shape(element: HtmlElement) -> object:
    return element.tag, re.sub(r"\d+", "", element.get("class", "").strip().partition(" ")[0])
