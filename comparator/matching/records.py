"""What goes into matching, and what comes out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from extraction.values import Condition


@dataclass(frozen=True, slots=True)
class Record:
    """One offer. An empty value means that the shop does not say."""

    id: str
    shop: str
    name: str
    brand: str = ""
    gtin: str = ""
    mpn: str = ""
    price: Decimal | None = None
    currency: str = ""
    description: str = ""
    specs: Mapping[str, str] = field(default_factory=dict)
    condition: Condition | None = None


@dataclass(frozen=True, slots=True)
class Pair:
    """Two offers that may be one product."""

    first: str
    second: str
    probability: float
    reasons: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Group:
    """New offers that are one product, and the known products that are the same one."""

    records: tuple[str, ...]
    products: tuple[str, ...]
    probability: float  # of the weakest join; 1 for an offer that stands alone
    reasons: tuple[str, ...]  # for that join


@dataclass(frozen=True, slots=True)
class Matching:
    groups: list[Group]
    unsure: list[Pair]  # likeliest first
    contested: tuple[str, ...] = ()  # offers to match again, since a rival has arrived
