"""What each source of variants gives, before the page's product is filled in."""

from dataclasses import dataclass, field
from decimal import Decimal

from extraction.values import Availability


@dataclass(slots=True)
class Draft:
    options: dict[str, str]
    price: Decimal
    old_price: Decimal | None = None
    availability: Availability | None = None
    id: str | None = None
    sku: str | None = None
    gtin: str | None = None
    image: str | None = None
    url: str | None = None
    is_price_assumed: bool = False  # the page shows it for another choice


@dataclass(slots=True)
class Found:
    """One source's variants. Without any, it may still know something of the page's one offer."""

    source: str
    drafts: list[Draft] = field(default_factory=list)
    unread: int = 0  # variants past the limit, which were not even drafted
    name: str | None = None  # of the product that the data says they belong to
    currency: str | None = None
    has_unpriced_sizes: bool = False  # there are sizes, and no telling which has the shown price
    shown_size: str | None = None
