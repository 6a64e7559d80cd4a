"""What goes into matching, and what comes out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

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
    options: Mapping[str, str] = field(default_factory=dict)  # a variant's, as {"Size": "5 lb"}
    page: str = ""  # shared by the variants of one page
    is_size_unknown: bool = False  # it comes in several sizes, and does not say which this is


@dataclass(frozen=True, slots=True)
class Pair:
    """Two offers that may be one product."""

    first: str
    second: str
    probability: float
    reasons: tuple[str, ...]
    words: tuple[str, ...] = ()  # that only one of the titles has, folded


@dataclass(frozen=True, slots=True)
class Group:
    """New offers that are one product, and the known products that are the same one."""

    records: tuple[str, ...]
    products: tuple[str, ...]
    probability: float  # of the weakest join; 1 for an offer that stands alone
    reasons: tuple[str, ...]  # for that join


class WordEvidence(NamedTuple):
    """What a catalogue showed about a word."""

    dropped: float  # products in which one title has it and another does not
    seen: float  # products of several shops in which a title has it
    separating: float  # the share of its listings that it tells from a sibling in their shop


@dataclass(frozen=True, slots=True)
class Lessons:
    """What a site has learned before this call, by folded word."""

    words: Mapping[str, WordEvidence] = field(default_factory=dict)
    verdicts: Mapping[str, bool] = field(default_factory=dict)  # the admin's: is it harmless?


@dataclass(frozen=True, slots=True)
class Matching:
    groups: list[Group]
    unsure: list[Pair]  # likeliest first
    contested: tuple[str, ...] = ()  # offers to match again, since a rival has arrived
    # For each offer in a group with another shop's, how likely it is to belong there.
    confidence: Mapping[str, float] = field(default_factory=dict)
    words: Mapping[str, WordEvidence] = field(default_factory=dict)  # to keep for later calls
