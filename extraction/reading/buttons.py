"""The product's own buy button."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from lxml.html import HtmlElement

from extraction.flow import SPACED_TAG_EDGE, plain
from extraction.reading.layout import ELSEWHERE, Layout
from extraction.words import exact_labels, labels

_Control = tuple[HtmlElement, str]  # with its caption

_BUY_NAME = re.compile(
    r"add.{0,4}(?:cart|basket|bag)|(?:cart|basket).?add|buy.?(?:now|btn|button)|(?:btn|button).?buy"
)
_LONGEST_CAPTION = 45
_REACH = 1_500


@dataclass(frozen=True, slots=True)
class BuyButton:
    position: int
    caption: str
    is_enabled: bool
    is_hidden: bool


def find_buy_button(layout: Layout) -> BuyButton | None:
    """Of the buy buttons outside other products' teasers, the one in view nearest the title."""
    button = _nearest(layout, _buy_controls(layout))
    if button is None or button.is_hidden:
        link = _nearest(layout, _links_as_buttons(layout))
        return link if link and not (link.is_hidden and button) else button
    return button


def _nearest(layout: Layout, controls: Iterable[_Control]) -> BuyButton | None:
    """The first of the product's own controls that is in view, or else the first hidden one."""
    hidden = None
    for control, caption in controls:
        position = layout.flow.span(control)[0]
        if layout.section_at(position) == "related" or (zones := layout.zones(control)) & ELSEWHERE:
            continue
        button = BuyButton(position, caption, not _is_disabled(control), "hidden" in zones)
        if not button.is_hidden:
            return button
        hidden = hidden or button
    return hidden


def _far(layout: Layout, control: HtmlElement) -> int:
    return layout.distance(layout.flow.span(control)[0])


def _is_disabled(control: HtmlElement) -> bool:
    return (
        control.get("disabled") is not None
        or control.get("aria-disabled") == "true"
        or any(name.endswith("disabled") for name in control.get("class", "").lower().split())
    )


def _buy_controls(layout: Layout) -> Iterator[_Control]:
    """The buttons that offer to buy, from the title outwards."""
    for control in sorted(layout.page.root.iter("button", "input"), key=partial(_far, layout)):
        kind = control.get("type", "").lower()
        if control.tag == "input" and kind not in ("submit", "button", "image"):
            continue
        caption = layout.flow.text_of(control, 100) or next(
            filter(None, map(control.get, ("aria-label", "alt", "value", "title"))), ""
        )
        names = f"{control.get('id')} {control.get('name')} {control.get('class')}"
        if _says_buy(caption) or (
            _BUY_NAME.search(names.lower()) and "list" not in caption.lower()
        ):
            yield control, caption


def _links_as_buttons(layout: Layout) -> list[_Control]:
    controls = []
    for position, line in layout.lines(layout.title_start, layout.title_end + _REACH):
        caption = line.partition(SPACED_TAG_EDGE)[0]
        if len(caption) < _LONGEST_CAPTION // 2 and "buy" in exact_labels(caption):
            controls.append((layout.flow.element_at(position), plain(caption)))
    for link in layout.page.root.iter("a", "img"):
        if _far(layout, link) < _REACH:
            names = f"{link.get('href')} {link.get('class')} {link.get('id')} {link.get('alt')}"
            if _BUY_NAME.search(names.lower()):
                controls.append((link, layout.flow.text_of(link, 100) or link.get("alt", "")))
    return sorted(controls, key=lambda pair: _far(layout, pair[0]))


def _says_buy(caption: str) -> bool:
    said = labels(caption) if len(caption) < _LONGEST_CAPTION else frozenset()
    return not said.isdisjoint(("buy", "preorder")) or "add" in exact_labels(caption)
