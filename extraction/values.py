"""The values that every reader gives, from a page, a listing's record or a feed's row."""

import datetime
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum


class PageKind(StrEnum):
    PRODUCT = "product"
    LISTING = "listing"
    REVIEWS = "reviews"
    HOME = "home"
    NOT_FOUND = "not_found"
    BLOCKED = "blocked"
    OTHER = "other"


class Availability(StrEnum):
    IN_STOCK = "in_stock"
    OUT_OF_STOCK = "out_of_stock"
    PREORDER = "preorder"


class Condition(StrEnum):
    NEW = "new"
    REFURBISHED = "refurbished"
    USED = "used"


@dataclass(frozen=True, slots=True)
class Evidence:
    """Where a value came from, the text it was read from, and a confidence from 0 to 1."""

    source: str
    text: str
    confidence: float = 1.0


@dataclass(frozen=True, slots=True)
class PriceCandidate:
    amount: Decimal
    currency: str | None
    evidence: Evidence


@dataclass(frozen=True, slots=True)
class UnitPrice:
    """The price of one "kg", "l" or "piece", in the currency of the offer's price."""

    amount: Decimal
    unit: str


@dataclass(slots=True)
class Reading:
    """What one source says about one offer. None, or an empty value, means that it does not say."""

    kind: PageKind = PageKind.PRODUCT
    url: str | None = None
    name: str | None = None
    price: Decimal | None = None
    currency: str | None = None
    old_price: Decimal | None = None
    price_is_from: bool = False  # the low end of a range
    shipping: Decimal | None = None
    availability: Availability | None = None
    condition: Condition | None = None
    brand: str | None = None
    sku: str | None = None
    gtin: str | None = None
    mpn: str | None = None
    colour: str | None = None
    image: str | None = None
    description: str | None = None
    category: tuple[str, ...] = ()
    specs: dict[str, str] = field(default_factory=dict)
    rating: float | None = None  # out of 5
    review_count: int | None = None
    sources: dict[str, Evidence] = field(default_factory=dict)  # by field name
    rivals: list[PriceCandidate] = field(default_factory=list)  # prices that lost, best first
    disputed: bool = False  # trusted witnesses name different prices
    free_shipping_from: Decimal | None = None  # the order value at which `shipping` is waived
    options: dict[str, str] = field(default_factory=dict)  # by label, as a shopper sees them
    variant_id: str | None = None  # the shop's own
    variants: list["Reading"] = field(default_factory=list)  # empty for a page with only one
    variants_left_out: int = 0  # past the limit
    page_url: str | None = None  # for a variant: the page that it shares with the others
    size: str | None = None  # such as "2 kg", where it is stated outside the name
    printed_unit_price: UnitPrice | None = None
    paid_url: str | None = None  # an affiliate network's link, which leads to `url`
    cost: Decimal | None = None  # what the shop pays; zero where its list leaves that empty
    is_undeliverable: bool | None = None  # the shop says that it does not ship to the country


@dataclass(frozen=True, slots=True)
class Review:
    """A review without its author, whose name we never keep."""

    text: str
    rating: float | None = None  # as printed
    best_rating: float = 5.0
    date: datetime.date | None = None
