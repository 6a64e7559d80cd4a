"""Remembering an admin's corrections for the next file from the same source."""

import hashlib
from collections.abc import Collection
from dataclasses import asdict, dataclass, field
from typing import Any

from comparator.imports.models import FeedSource
from comparator.imports.sellers import Sellers
from comparator.shops.models import Shop
from crawling.passwords import hide_passwords
from extraction.feeds.vocabulary import squash


@dataclass(frozen=True)
class Corrections:
    mapping: dict[str, str] = field(default_factory=dict)  # a column by field; "" for none
    words: dict[str, str] = field(default_factory=dict)  # a stock state or condition by word
    advertisers: list[str] | None = None  # those to take; empty for all, and None if unsaid

    def __bool__(self) -> bool:
        return bool(self.mapping or self.words) or self.advertisers is not None

    def then(self, later: "Corrections") -> "Corrections":
        advertisers = self.advertisers if later.advertisers is None else later.advertisers
        # A column that is chosen anew leaves the field that it had.
        taken = set(filter(None, later.mapping.values()))
        mapping = {name: column for name, column in self.mapping.items() if column not in taken}
        return Corrections(mapping | later.mapping, self.words | later.words, advertisers)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


class Source:
    """A feed address; for a file, its shop, or else its name."""

    def __init__(self, url: str, sellers: Sellers) -> None:
        self._shop = None if url else sellers.likeliest
        name = hide_passwords(url) or (self._shop.name if self._shop else sellers.fallback)
        self._key = hashlib.sha256(name.casefold().encode(errors="replace")).hexdigest()
        of_shop = FeedSource.objects.filter(shop=self._saved_shop()).exclude(shop=None)
        row = of_shop.first() or FeedSource.objects.filter(key=self._key).first()
        self._key = row.key if row else self._key
        self.corrections = Corrections(**row.corrections) if row else Corrections()
        self.is_complete = bool(row and row.is_complete)

    def remember(self, later: Corrections, columns: Collection[str], is_complete: bool) -> None:
        """Corrections for columns that the source no longer has are forgotten."""
        merged, present = self.corrections.then(later), {"", *map(squash, columns)}
        mapping = {name: c for name, c in merged.mapping.items() if squash(c) in present}
        kept = Corrections(mapping, merged.words, merged.advertisers)
        if kept != self.corrections or is_complete != self.is_complete:
            shop = self._saved_shop()
            fields = {"corrections": kept.to_json(), "is_complete": is_complete, "shop": shop}
            FeedSource.objects.update_or_create(key=self._key, defaults=fields)

    def _saved_shop(self) -> Shop | None:
        return self._shop if self._shop and self._shop.pk else None
