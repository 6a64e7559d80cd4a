"""Working out what a whole feed would add, change and remove, without storing anything."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from comparator.catalogue.cleaning import PATH_SEPARATOR, clean_key, clean_path, clean_text
from comparator.catalogue.scope import GoodsScope
from comparator.imports.keys import (
    Row,
    Stored,
    assign_keys,
    complete_reading,
    row_of,
    stored_offers,
)
from comparator.imports.outcomes import FeedOutcome
from comparator.imports.sellers import Sellers
from comparator.imports.spooling import Spool
from comparator.shops.models import Shop
from crawling.addresses import Scope
from extraction.feeds import Item, Problem
from extraction.feeds.cells import NO_CURRENCY
from extraction.feeds.items import BadRow

SAMPLES = 8
PROGRESS_EVERY = 5000

_TAXED_TWICE = (
    "Its price includes tax, to which its shop's tax rate would be added."
    " Choose the column without tax as the price."
)
_UNTAXED = "Its price is without tax, and its shop has no tax rate to add."


@dataclass
class ShopPlan:
    """One shop's part of a feed. `shop` is unsaved if it is new."""

    shop: Shop
    scope: Scope | None
    rows: list[Row] = field(default_factory=list)
    withdrawn: list[Row] = field(default_factory=list)  # the rows that are not for sale
    stored: dict[str, Stored] = field(default_factory=dict)
    places: dict[str, str] = field(default_factory=dict)  # of the rows, by their own keys
    gone: list[str] = field(default_factory=list)  # the keys of the offers to remove

    @cached_property
    def goods_scope(self) -> GoodsScope:
        return GoodsScope.of(self.shop)

    def offer_of(self, row: Row) -> Stored | None:
        return self.stored.get(clean_key(row.key))

    def is_unchanged(self, row: Row) -> bool:
        offer = self.offer_of(row)
        return offer is not None and offer.fingerprint == row.fingerprint and row.is_shown_by(offer)

    def unlisted(self) -> list[str]:
        """The keys of the current offers that no row is, not even a bad one."""
        listed = {clean_key(row.key) for row in self.rows}
        return [
            key
            for key, offer in self.stored.items()
            if offer.is_current and key not in listed and offer.page_key not in listed
        ]

    def withdrawn_keys(self) -> list[str]:
        """The keys of the offers that a feed gave last, and whose rows are no longer for sale."""
        unlisted = self.unlisted() if self.withdrawn else []
        fed = {key: self.stored[key] for key in unlisted if self.stored[key].fingerprint}
        assign_keys(self.withdrawn, fed)
        return list(fed.keys() & {clean_key(row.key) for row in self.withdrawn})


class Planner:
    def __init__(self, sellers: Sellers, outcome: FeedOutcome, chosen: list[str]) -> None:
        """`chosen` are the advertisers to take, or none for all."""
        self._sellers, self._outcome = sellers, outcome
        self._chosen = {name.casefold() for name in chosen}
        self._advertisers: set[str] = set()
        self._plans: dict[int, ShopPlan] = {}

    def note(self, entry: Item | Problem) -> bool:
        """Count an entry as it is read. Returns whether it is to be taken."""
        item = entry.item if isinstance(entry, Problem) else entry
        if item is None or not item.shop:
            return True
        self._outcome.advertisers[item.shop] += item is entry
        is_taken = not self._chosen or item.shop.casefold() in self._chosen
        if is_taken and item.reading.paid_url:
            self._advertisers.add(item.shop)
        self._outcome.not_chosen += not is_taken
        return is_taken

    def plan(
        self, spool: Spool, is_complete: bool, on_progress: Callable[[str], object]
    ) -> list[ShopPlan]:
        for index in range(len(spool)):
            self._add(spool[index], index)
            if index % PROGRESS_EVERY == PROGRESS_EVERY - 1:
                on_progress(f"Checked {index + 1:,} of {len(spool):,} rows.")
        plans = [plan for plan in self._plans.values() if plan.places]
        for plan in plans:
            plan.stored = stored_offers(plan.shop)
            assign_keys(plan.rows, plan.stored)
            plan.gone = plan.unlisted() if is_complete else plan.withdrawn_keys()
            self._count(plan)
        return plans

    def _add(self, entry: Item | Problem, index: int) -> None:
        if isinstance(entry, Problem) and entry.message:
            self._outcome.problems.add(entry.place, entry.message)
        item = entry.item if isinstance(entry, Problem) else entry
        if item is None:
            return
        try:
            plan = self._plan_of(item)
            complete_reading(item, plan.shop)
            row = row_of(item, index, plan.scope, is_readable=False)
            if isinstance(entry, Problem) and entry.is_withdrawn:
                plan.withdrawn.append(row)
            elif row.own_key not in plan.places:
                plan.rows.append(row)
            if item is entry:
                self._accept(item, row, plan)
        except BadRow as error:
            if item is entry:
                self._outcome.problems.add(item.place, str(error))

    def _plan_of(self, item: Item) -> ShopPlan:
        shop = self._sellers.of(item, self._advertisers)
        if id(shop) not in self._plans:  # an unsaved shop has no hash
            self._plans[id(shop)] = ShopPlan(shop, Scope.of(shop.url) if shop.url else None)
        return self._plans[id(shop)]

    def _accept(self, item: Item, row: Row, plan: ShopPlan) -> None:
        reading, outcome = item.reading, self._outcome
        if row.own_key in plan.places:
            raise BadRow(f"It repeats {plan.places[row.own_key]}.")
        if not clean_text(reading.name, 100):
            raise BadRow("It has no name or title.")
        if reading.price and not reading.currency:
            raise BadRow(f"The price has no currency. {NO_CURRENCY}")
        if item.includes_tax is bool(plan.shop.tax_rate):
            raise BadRow(_TAXED_TWICE if item.includes_tax else _UNTAXED)
        if not plan.goods_scope.takes(
            reading.name or "", PATH_SEPARATOR.join(clean_path(reading.category))
        ):
            outcome.out_of_scope += 1
            if not plan.shop.url:  # otherwise it is stored as retired, which spares its page
                return
        plan.places[row.own_key], row.is_readable = item.place, True
        outcome.rounded_codes += item.has_rounded_code
        outcome.unpriced += reading.price is None
        outcome.unnamed_shop_rows += not item.shop
        if len(outcome.samples) < SAMPLES:
            outcome.samples.append((plan.shop.name, reading))

    def _count(self, plan: ShopPlan) -> None:
        counts = Counter(_fate(plan, row) for row in plan.rows if row.is_readable)
        outcome = self._outcome
        outcome.shops.append(plan.shop)
        outcome.offers += counts.total()
        outcome.created += counts["new"]
        outcome.changed += counts["changed"]
        unread = (row for row in plan.rows if row.own_key not in plan.places)
        outcome.not_renewed += sum(o.is_current for o in map(plan.offer_of, unread) if o)
        outcome.unlisted += len(plan.unlisted())
        outcome.removed += len(plan.gone)


def _fate(plan: ShopPlan, row: Row) -> str:
    offer = plan.offer_of(row)
    if offer is None:
        return "new"
    if offer.fingerprint is not None:
        return "same" if offer.fingerprint == row.fingerprint else "changed"
    is_alike = offer.article.name == row.article.name and row.is_shown_by(offer)
    return "same" if is_alike and offer.is_current else "changed"
