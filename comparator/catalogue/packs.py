"""A pack that changes under one id is another offer, so its price is no rise or fall."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from comparator.catalogue.cleaning import clean_key
from comparator.catalogue.doubts import Origin
from comparator.catalogue.models import Offer
from comparator.catalogue.recording import retire
from comparator.core.money import plain
from comparator.shops.models import Shop
from extraction.titles import UnitQuantity, unit_quantity
from extraction.values import Reading


@dataclass(frozen=True, slots=True)
class PackChange:
    offer: Offer
    before: UnitQuantity
    after: UnitQuantity

    def former_pack(self, now: datetime) -> dict[str, str] | None:
        """What the new offer remembers, if the pack shrank."""
        if self.after.amount > self.before.amount:
            return None
        return {
            "size": _written(self.before),
            "price": plain(self.offer.price, self.offer.currency),
            "currency": self.offer.currency,
            "until": now.date().isoformat(),
        }


def pack_change(offer: Offer, reading: Reading, origin: Origin) -> PackChange | None:
    """Only the source that stated the old pack can state a new one: others word it differently."""
    name = f"{reading.name} {reading.size}" if reading.size else reading.name
    if not (name and reading.price) or name == offer.sized_name:
        return None
    is_same_source = offer.sources.get("price", {}).get("origin") in (origin, Origin.LISTING)
    if not is_same_source or bool(offer.options) != bool(reading.options):
        return None
    before, after = unit_quantity(offer.sized_name), unit_quantity(name)
    if before is None or after is None or before.unit != after.unit:
        return None
    return None if before.agrees_with(after) else PackChange(offer, before, after)


def set_aside(shop: Shop, changes: Mapping[str, PackChange], now: datetime) -> None:
    """Retire the old packs with their history, and free their keys. A pack may come back."""
    retire(shop, changes, now)
    for key, change in changes.items():
        returning = shop.offers.filter(key=_former_key(key, change.after))
        page_key, shelved = change.offer.page_key, _former_key(key, change.before)
        if shop.offers.filter(key=shelved).exists():
            shelved = clean_key(f"{shelved} {change.offer.pk}")
        shop.offers.filter(pk=change.offer.pk).update(key=shelved, page_key="")
        returning.update(key=change.offer.key, page_key=page_key)


def _former_key(key: str, pack: UnitQuantity) -> str:
    return clean_key(f"{key}#{_written(pack)}")


def _written(pack: UnitQuantity) -> str:
    amount, unit = pack.amount, pack.unit.replace("piece", "pieces")
    if amount < 1:
        amount, unit = amount * 1000, "g" if unit == "kg" else "ml"
    return f"{round(amount, 2).normalize():f} {unit}"
