"""The product's own buy button."""

import re
from dataclasses import dataclass

from lxml.html import HtmlElement

from extraction.flow import SPACED_TAG_EDGE, plain
from extraction.reading.layout import ELSEWHERE, Layout
from extraction.words import exact_labels, labels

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
    found = []
    for control, caption in _controls(layout):
        position = layout.flow.span(control)[0]
        zones = layout.zones(control) | (layout.zones_at(position) & {"related"})
        if zones.isdisjoint(ELSEWHERE):
            found.append(BuyButton(position, caption, not _is_disabled(control), "hidden" in zones))
    return min(
        found,
        key=lambda button: (button.is_hidden, layout.distance(button.position)),
        default=None,
    )


def _is_disabled(control: HtmlElement) -> bool:
    return (
        control.get("disabled") is not None
        or control.get("aria-disabled") == "true"
        or any(name.endswith("disabled") for name in control.get("class", "").lower().split())
    )


def _controls(layout: Layout) -> list[tuple[HtmlElement, str]]:
    controls = []
    for control in layout.page.root.iter("button", "input"):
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
            controls.append((control, caption))
    if all(not layout.is_own(layout.flow.span(control)[0] + 1) for control, _ in controls):
        controls += _links_as_buttons(layout)
    return controls


def _links_as_buttons(layout: Layout) -> list[tuple[HtmlElement, str]]:
    controls = []
    for position, line in layout.lines(layout.title_start, layout.title_end + _REACH):
        caption = line.partition(SPACED_TAG_EDGE)[0]
        if len(caption) < _LONGEST_CAPTION // 2 and "buy" in exact_labels(caption):
            controls.append((layout.flow.element_at(position), plain(caption)))
    for link in layout.page.root.iter("a", "img"):
        if layout.distance(layout.flow.span(link)[0]) < _REACH:
            names = f"{link.get('href')} {link.get('class')} {link.get('id')} {link.get('alt')}"
            if _BUY_NAME.search(names.lower()):
                controls.append((link, layout.flow.text_of(link, 100) or link.get("alt", "")))
    return controls


def _says_buy(caption: str) -> bool:
    return len(caption) < _LONGEST_CAPTION and not labels(caption).isdisjoint(("buy", "preorder"))
