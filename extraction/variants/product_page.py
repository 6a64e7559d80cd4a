"""What a product's page shows, worked out only when a source of variants asks for it."""

import re
from decimal import Decimal
from functools import cached_property
from itertools import islice

from lxml.html import HtmlElement

from extraction.flow import plain
from extraction.money import Amount, Locale, find_amounts, page_locale
from extraction.page import Page
from extraction.reading.layout import ELSEWHERE, Layout
from extraction.reading.title import find_title
from extraction.values import Reading
from extraction.variants.controls import Control, find_controls
from extraction.variants.words import comparable

_RUN_BREAK = re.compile(r"[\n\x1e\x1f]")
_MOST_FIELDS = 500
_NEAR_TITLE = 4_000  # characters


class ProductPage:
    def __init__(self, page: Page, reading: Reading) -> None:
        self.page = page
        self.reading = reading
        self.name = reading.name or ""

    @cached_property
    def locale(self) -> Locale:
        found, currency = page_locale(self.page), self.reading.currency
        currencies = (currency, *found.currencies) if currency else found.currencies
        return Locale(found.language, found.territory, currencies)

    @cached_property
    def controls(self) -> list[Control]:
        """Those that may choose a variant of this product."""
        possible = (each for each in self.all_controls if not each.is_other_choice)
        return [control for control in possible if self.is_own(control.element)]

    @cached_property
    def all_controls(self) -> list[Control]:
        return find_controls(self.page)

    @cached_property
    def form_values(self) -> set[str]:
        """What the product's fields would send, and what its URL asks for."""
        inputs = (
            field
            for field in islice(self.page.root.iter("input"), _MOST_FIELDS)
            if field.get("type", "").lower() == "hidden" and field.get("value")
        )
        hidden = {field.get("value", "") for field in inputs if self.is_own(field)}
        chosen = {choice.value for control in self.controls for choice in control.choices}
        return hidden | chosen | self.layout.asked_values

    @cached_property
    def shown_words(self) -> set[str]:
        """Each run of text on the page, and each choice of its controls, made comparable."""
        runs = {plain(run) for run in _RUN_BREAK.split(self.page.flow.text) if len(run) < 100}
        return set(map(comparable, runs)) | self.control_words

    @cached_property
    def control_words(self) -> set[str]:
        # A list called "Quantity" may offer pack sizes, but not if it only counts.
        worded = (
            control
            for control in self.all_controls
            if not (control.is_other_choice and control.choices[0].text.isdigit())
        )
        choices = (choice for one in worded if self.is_own(one.element) for choice in one.choices)
        return {comparable(word) for choice in choices for word in (choice.text, choice.value)}

    @cached_property
    def own_prices(self) -> set[Decimal]:
        """The amounts in view near the title that are in the page's currency."""
        near = (each for each in self._amounts if self.layout.distance(each.start) < _NEAR_TITLE)
        own = (each for each in near if self.layout.is_own(each.start))
        return {each.value for each in own if self.reading.currency in (None, each.currency)}

    @cached_property
    def links_variants_by_id(self) -> bool:
        """Whether `?variant=ID` chooses a variant here, as it does in every Shopify shop."""
        return any(sign in self.page.html for sign in ("?variant=", "cdn.shopify", "/cdn/shop/"))

    @cached_property
    def layout(self) -> Layout:
        starts = [amount.start for amount in self._amounts]
        return Layout(self.page, find_title(self.page, [self.name], starts), starts)

    def is_own(self, element: HtmlElement) -> bool:
        """Whether an element is outside the site's frame, the reviews and other offers."""
        return self.layout.zones(element).isdisjoint(ELSEWHERE)

    def is_near_title(self, element: HtmlElement) -> bool:
        position = self.page.flow.span(element)[0]
        is_near = self.layout.distance(position) < _NEAR_TITLE
        return is_near and self.layout.section_at(position) is None

    @cached_property
    def _amounts(self) -> list[Amount]:
        return find_amounts(self.page.flow.text, self.locale)
