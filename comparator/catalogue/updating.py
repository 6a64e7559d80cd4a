"""What one reading does to one offer. Nothing here touches the database."""

from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any

from comparator.catalogue.cleaning import PATH_SEPARATOR
from comparator.catalogue.doubts import Doubt, Origin, Price, confirms, describe_doubt, find_doubt
from comparator.catalogue.models import Offer, PriceObservation
from extraction import titles
from extraction.values import Availability, Condition, Reading

_IDENTIFIERS = ("brand", "gtin", "mpn", "colour")
_READING_NAMES = {"image_url": "image", "category_path": "category"}


@dataclass
class OfferUpdate:
    """An offer, changed in place, with its doubted observations before and after."""

    offer: Offer
    origin: Origin
    now: datetime
    held: PriceObservation | None = None
    struck: set[Price | None] = field(default_factory=set)
    added: list[PriceObservation] = field(default_factory=list)
    released: PriceObservation | None = None

    def apply(self, reading: Reading, usual_currency: str) -> None:
        offer = self.offer
        before = _observed_state(offer)
        offer.last_seen_at, offer.retired_at = self.now, None
        self._take_description(reading)
        self._take_stock(reading)
        is_priced = self._take_price(reading, reading.currency or offer.currency or usual_currency)
        if self.origin != Origin.LISTING:
            offer.lacks_price = not is_priced
        elif Price.of(offer) != before[0]:
            offer.lacks_price = True  # so an unchanged page does not vouch for the listing's price
        if (price := Price.of(offer)) and _observed_state(offer) != before:
            self.added.append(observation(offer, price, self.now))

    def _take_description(self, reading: Reading) -> None:
        offer, is_full = self.offer, self.origin != Origin.LISTING
        if is_full and reading.name and reading.name != offer.name:
            for name in _IDENTIFIERS:  # they may be another article's now
                self._unsay(name)
        said = {
            "url": reading.url,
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
        for name in ("rating", "review_count"):
            if getattr(reading, name) is not None:
                self._say(name, getattr(reading, name), reading)
        if is_full and reading.name:
            offer.size = reading.size or ""
        offer.colour = offer.colour or titles.colour(offer.name) or ""
        if condition := reading.condition or titles.condition(offer.name):
            self._say("condition", condition, reading, keep_origin=True)
        elif is_full and reading.price and self._is_own("condition"):
            offer.condition = Condition.NEW

    def _take_stock(self, reading: Reading) -> None:
        if reading.availability:
            self._say("availability", reading.availability, reading, keep_origin=True)
            self.offer.stock_checked_at = self.now
        elif self.origin != Origin.LISTING and reading.price and self._is_own("availability"):
            self._unsay("availability")
            self.offer.stock_checked_at = None

    def _take_price(self, reading: Reading, currency: str) -> bool:
        """Whether the reading had a price worth keeping, held or not."""
        if reading.price is None:
            return False
        offer, price = self.offer, Price(reading.price, currency)
        if str(price) in offer.rulings:
            return self._follow_ruling(price, reading)
        accepted = Price.of(offer)
        is_vaguer = reading.price_is_from and accepted and not offer.price_is_from
        if self.origin == Origin.LISTING and is_vaguer and price != accepted:
            return False  # the range's low end may be another variant's price
        doubt = find_doubt(price, accepted, reading)
        if price in self.struck and price != accepted:
            doubt = Doubt.STRUCK_BEFORE
        held = self.held if self.held and Price.of(self.held) == price else None
        if doubt is None or (held and confirms(held, doubt, reading, self.origin, self.now)):
            if price != accepted:
                offer.rulings = {}  # they were about a page that has changed since
            self._accept(price, reading)
        elif held is None:
            self._hold(price, doubt, reading)
        return True

    def _follow_ruling(self, read: Price, reading: Reading) -> bool:
        ruling = self.offer.rulings[str(read)]
        if ruling is None:
            return False
        ruled = Price.parse(ruling)
        # The misread figure may stay as the true price moves, so look for that among the rivals.
        rivals = {rival.amount for rival in reading.rivals}
        if rivals and ruled.amount not in {read.amount, *rivals}:
            return False
        self._accept(ruled, reading)
        return True

    def _accept(self, price: Price, reading: Reading) -> None:
        offer, is_full = self.offer, self.origin != Origin.LISTING
        if price.currency != offer.currency:
            offer.old_price = offer.shipping = None
        if is_full or price != Price.of(offer):
            offer.price_is_from = reading.price_is_from
            printed = reading.printed_unit_price
            offer.printed_unit_price = printed.amount if printed else None
            offer.printed_unit = printed.unit if printed else ""
        self._say("price", price.amount, reading, keep_origin=True)
        offer.currency, offer.price_checked_at = price.currency, self.now
        offer.is_held, self.released = False, self.held
        if reading.shipping is not None:
            self._say("shipping", reading.shipping, reading, keep_origin=True)
        elif is_full and self._is_own("shipping"):
            self._unsay("shipping")
        if reading.old_price or is_full:
            self._say("old_price", reading.old_price, reading)
        if offer.old_price is None or offer.old_price <= price.amount:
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
        setattr(self.offer, name, None if name in ("old_price", "shipping") else "")
        self.offer.sources.pop(name, None)

    def _is_own(self, name: str) -> bool:
        """A page's silence takes back what the page said, not what a listing or a feed did."""
        return self.offer.sources.get(name, {}).get("origin", self.origin) == self.origin


def observation(offer: Offer, price: Price, now: datetime) -> PriceObservation:
    return PriceObservation(
        offer=offer,
        observed_at=now,
        price=price.amount,
        currency=price.currency,
        is_sold_out=offer.availability == Availability.OUT_OF_STOCK,
    )


def _observed_state(offer: Offer) -> tuple[Price | None, bool]:
    return Price.of(offer), offer.availability == Availability.OUT_OF_STOCK
