"""What one reading does to one offer. Nothing here touches the database."""

from dataclasses import asdict, dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import Any

from comparator.catalogue.cleaning import PATH_SEPARATOR
from comparator.catalogue.doubts import (
    SHIPPING_FIELDS,
    Doubt,
    Origin,
    Price,
    awaits_admin,
    confirms,
    describe_doubt,
    find_doubt,
    held_origin,
)
from comparator.catalogue.models import Offer, PriceObservation
from extraction import titles
from extraction.values import Availability, Condition, Reading
from extraction.wrappers.rules import TAUGHT

_IDENTIFIERS = ("brand", "gtin", "mpn", "colour", "size")
_READING_NAMES = {"image_url": "image", "category_path": "category"}


@dataclass
class OfferUpdate:
    """An offer, changed in place, with its doubted observations before and after."""

    offer: Offer
    origin: Origin
    now: datetime
    only_fills_gaps: bool = False
    held: PriceObservation | None = None
    struck: set[Price | None] = field(default_factory=set)
    added: list[PriceObservation] = field(default_factory=list)
    released: PriceObservation | None = None
    misread: Price | None = None  # the price that a lesson or a setting has just replaced

    @property
    def is_full(self) -> bool:
        """Whether the reading replaces what is known, and its silence takes its own word back."""
        return self.origin != Origin.LISTING and not self.only_fills_gaps

    @property
    def is_held(self) -> bool:
        """Whether a price of the offer still waits for evidence, after `apply`."""
        offer = self.offer
        is_outlier = offer.rival_price is not None and not offer.is_price_confirmed
        return offer.is_held or is_outlier or self.held is not self.released

    def apply(self, reading: Reading, usual_currency: str) -> None:
        offer = self.offer
        before = _observed_state(offer)
        offer.last_seen_at = self.now
        if not offer.is_retired_by_admin:
            offer.retired_at = None
        self._take_description(reading)
        self._take_stock(reading)
        if reading.is_undeliverable is not None:
            offer.is_undeliverable = reading.is_undeliverable
        if reading.cost is not None:
            offer.cost = reading.cost or None
        self._follow_shop_currency(reading)
        is_priced = self._take_price(reading, reading.currency or offer.currency or usual_currency)
        if self.is_full:
            offer.lacks_price, offer.is_missing = not is_priced, False
        elif Price.of(offer) != before[0]:
            offer.lacks_price = True  # so an unchanged page does not vouch for the listing's price
        if (price := Price.of(offer)) and _observed_state(offer) != before:
            self.added.append(observation(offer, price, self.now))

    def _take_description(self, reading: Reading) -> None:
        offer, is_full = self.offer, self.is_full
        is_page = is_full and self.origin == Origin.PAGE
        if is_full and reading.name and reading.name != offer.name:
            for name in _IDENTIFIERS:  # they may be another article's now
                self._unsay(name)
        said = {
            "url": reading.url,
            "paid_url": reading.paid_url,
            "name": reading.name,
            "brand": reading.brand,
            "sku": reading.sku,
            "gtin": reading.gtin,
            "mpn": reading.mpn,
            "colour": reading.colour,
            "image_url": reading.image,
            "description": reading.description,
            "category_path": PATH_SEPARATOR.join(reading.category),
            "specs": reading.specs,
            "options": reading.options,
            "variant_id": reading.variant_id,
        }
        for name, value in said.items():
            # Listings shorten names and shrink pictures, so they only fill gaps.
            if value and (is_full or not getattr(offer, name)):
                self._say(name, value, reading)
            elif is_page and name != "name" and self._was_taught(name):
                self._unsay(name)  # the lesson was forgotten, or finds nothing here now
        for name in ("rating", "review_count"):
            if getattr(reading, name) is not None:
                self._say(name, getattr(reading, name), reading)
        if is_full and reading.size:
            self._say("size", reading.size, reading, keep_origin=True)
        elif is_full and reading.name and self._is_own("size"):
            self._unsay("size")
        offer.colour = offer.colour or titles.colour(offer.name) or ""
        if condition := reading.condition or titles.condition(offer.name):
            self._say("condition", condition, reading, keep_origin=True)
        elif is_full and reading.price and self._is_own("condition"):
            offer.condition = Condition.NEW

    def _take_stock(self, reading: Reading) -> None:
        if self._stays_sold_out(reading):
            return
        if reading.availability:
            self._say("availability", reading.availability, reading, keep_origin=True)
            self.offer.stock_checked_at = self.now
        elif self.is_full and reading.price and self._is_own("availability"):
            self._unsay("availability")
            self.offer.stock_checked_at = None

    def _stays_sold_out(self, reading: Reading) -> bool:
        """Many listings show their buy button whatever the stock, and feeds lag behind the shop."""
        offer = self.offer
        if offer.availability != Availability.OUT_OF_STOCK or self._is_own("availability"):
            return False
        if self.origin != Origin.FEED:
            return self.origin == Origin.LISTING
        at = offer.stock_checked_at
        is_fresh = at is not None and self.now < at + offer.shop.fresh_for
        return is_fresh and reading.availability != Availability.OUT_OF_STOCK

    def _follow_shop_currency(self, reading: Reading) -> None:
        """For a price that names no currency, the admin's setting replaces our guess."""
        offer, currency = self.offer, self.offer.shop.currency
        is_unnamed = self.is_full and reading.price and not reading.currency
        if is_unnamed and currency and offer.currency != currency:
            self.misread, offer.currency = Price.of(offer), currency

    def _take_price(self, reading: Reading, currency: str) -> bool:
        """Whether the reading had a price that an unchanged page may renew."""
        if reading.price is None:
            return False
        offer, price = self.offer, Price(reading.price, currency)
        held = self.held if self.held and Price.of(self.held) == price else None
        if self.origin == Origin.LISTING and self._outranks_listing(price, reading, held):
            if price == Price.of(offer):
                offer.price_checked_at = self.now
            return False
        if str(price) in offer.rulings:
            return self._follow_ruling(price, reading)
        if price in self.struck and price != Price.of(offer):
            doubt: Doubt | None = Doubt.STRUCK_BEFORE
        elif _is_taught(reading) and not offer.is_price_taught:
            self._follow_lesson(price, reading)
            return True
        elif held and awaits_admin(held):
            return False
        else:
            doubt = find_doubt(price, offer, reading)
        is_confirmed = doubt != Doubt.STRUCK_BEFORE and self._is_second_origin(price, reading, held)
        if doubt is None or is_confirmed:
            if price != Price.of(offer):
                offer.rulings = {}  # they were about a page that has changed since
            self._accept(price, reading, is_confirmed)
            if held and self.origin == Origin.LISTING:
                take_held_terms(offer, held)
        elif held is None:
            self._hold(price, doubt, reading)
        else:
            return offer.is_held  # held with the whole shop, the old price ranks but is not renewed
        return True

    def _outranks_listing(
        self, price: Price, reading: Reading, held: PriceObservation | None
    ) -> bool:
        """Whether what we know of the price is worth more than this listing's word."""
        offer, accepted = self.offer, Price.of(self.offer)
        if self.held and not held and held_origin(self.held) != Origin.LISTING:
            return True  # the listing and the page disagree, which settles nothing
        if accepted is None or price == accepted:
            return False
        if reading.price_is_from and not offer.price_is_from:
            return True  # the range's low end may be another variant's price
        is_admins = offer.is_price_taught or str(accepted) in offer.rulings.values()
        return is_admins and not held

    def _is_second_origin(
        self, price: Price, reading: Reading, held: PriceObservation | None
    ) -> bool:
        if held:
            return confirms(held, self.offer, reading, self.origin)
        is_clear = bool(reading.currency) and not reading.disputed
        return is_clear and price == Price.of(self.offer) and not self._is_own("price")

    def _follow_lesson(self, price: Price, reading: Reading) -> None:
        """A lesson's first reading is the admin's word. Later changes are the shop's."""
        accepted = Price.of(self.offer)
        if price != accepted:
            self.misread, self.offer.rulings = accepted, {}
        self._accept(price, reading, is_confirmed=self.offer.pk is not None)

    def _follow_ruling(self, read: Price, reading: Reading) -> bool:
        ruling = self.offer.rulings[str(read)]
        if ruling is None:
            return False
        ruled = Price.parse(ruling)
        # The misread figure may stay as the true price moves, so look for that among the rivals.
        rivals = {rival.amount for rival in reading.rivals}
        if rivals and ruled.amount not in {read.amount, *rivals}:
            return False
        self._accept(ruled, reading, is_confirmed=True)
        return True

    def _accept(self, price: Price, reading: Reading, is_confirmed: bool) -> None:
        offer, is_full = self.offer, self.is_full
        if is_full or price != Price.of(offer):
            offer.price_is_from = reading.price_is_from
            printed = reading.printed_unit_price
            offer.printed_unit_price = printed.amount if printed else None
            offer.printed_unit = printed.unit if printed else ""
        set_price(offer, price)
        self._say("price", price.amount, reading, keep_origin=True)
        offer.price_checked_at = self.now
        offer.is_price_confirmed |= is_confirmed
        if is_full:
            offer.is_price_taught = _is_taught(reading)
        offer.is_held, self.released = False, self.held
        for name in SHIPPING_FIELDS:
            if getattr(reading, name) is not None:
                self._say(name, getattr(reading, name), reading, keep_origin=True)
            elif is_full and self._is_own(name):
                self._unsay(name)
        if reading.old_price or is_full:
            self._say("old_price", reading.old_price, reading)
        # The lesson may have chosen the price without tax, beside an old price with it.
        is_other_kind = _is_taught(reading) and not self._was_taught("old_price")
        if offer.old_price is None or offer.old_price <= price.amount or is_other_kind:
            self._unsay("old_price")

    def _hold(self, price: Price, doubt: Doubt, reading: Reading) -> None:
        self.offer.is_held, self.released = True, self.held
        held = observation(self.offer, price, self.now)
        held.status = PriceObservation.Status.HELD
        held.doubt = describe_doubt(doubt, reading, self.origin)
        self.added.append(held)

    def _say(self, name: str, value: Any, reading: Reading, keep_origin: bool = False) -> None:
        setattr(self.offer, name, value)
        self.offer.sources.pop(name, None)
        if evidence := reading.sources.get(_READING_NAMES.get(name, name)):
            self.offer.sources[name] = {"origin": self.origin, **asdict(evidence)}
        elif keep_origin:
            self.offer.sources[name] = {"origin": self.origin}

    def _unsay(self, name: str) -> None:
        setattr(self.offer, name, getattr(Offer, name).field.get_default())
        self.offer.sources.pop(name, None)

    def _was_taught(self, name: str) -> bool:
        return self.offer.sources.get(name, {}).get("source") == TAUGHT

    def _is_own(self, name: str) -> bool:
        """A page's silence takes back what the page said, not what a listing or a feed did."""
        return self.offer.sources.get(name, {}).get("origin", self.origin) == self.origin


def observation(offer: Offer, price: Price, now: datetime) -> PriceObservation:
    is_outlier = offer.rival_price is not None and price == Price.of(offer)
    return PriceObservation(
        offer=offer,
        status=PriceObservation.Status.DOUBTED if is_outlier else PriceObservation.Status.ACCEPTED,
        observed_at=now,
        price=price.amount,
        currency=price.currency,
        is_sold_out=offer.availability == Availability.OUT_OF_STOCK,
    )


def set_price(offer: Offer, price: Price | None) -> None:
    """Replace the accepted price, and drop what was true only of the one before."""
    if price == Price.of(offer):
        return
    if price and price.currency != offer.currency:
        offer.old_price = offer.shipping = offer.free_shipping_from = None
        offer.currency = price.currency
    offer.price = price.amount if price else None
    offer.rival_price, offer.is_price_confirmed = None, False
    if offer.old_price and (price is None or offer.old_price <= price.amount):
        offer.old_price = None


def take_held_terms(offer: Offer, held: PriceObservation) -> None:
    """Give a released price the "from" and the shipping that it was read with."""
    if (terms := (held.doubt or {}).get("terms")) is None:
        return
    offer.price_is_from, origin = terms["is_from"], held_origin(held)
    for name in SHIPPING_FIELDS:
        if terms[name] is not None and held.currency == offer.currency:
            setattr(offer, name, Decimal(terms[name]))
            offer.sources[name] = {"origin": origin}
        elif origin != Origin.LISTING and offer.sources.get(name, {}).get("origin") == origin:
            setattr(offer, name, None)
            del offer.sources[name]


def _is_taught(reading: Reading) -> bool:
    return "price" in reading.sources and reading.sources["price"].source == TAUGHT


def _observed_state(offer: Offer) -> tuple[Price | None, bool]:
    return Price.of(offer), offer.availability == Availability.OUT_OF_STOCK
