"""Data that lists, under each option value, the ids of the variants that have it."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from typing import Any

from extraction.variants.records import Record, RecordList, first_text, plain_keys, scalar

_MEMBER_KEYS = ("products", "variants", "skus", "variantIds")


def matrix_list(holder: Record) -> RecordList | None:
    """A record for each id, priced by an object beside the options, or else by surcharges."""
    options: dict[str, dict[str, str]] = defaultdict(dict)
    surcharges: dict[str, Decimal] = defaultdict(Decimal)
    labels = set()
    for label, value, members in _option_values(holder):
        labels.add(label)
        for member in filter(None, map(scalar, members)):
            options[member][label] = first_text(value, "label", "name", "title") or ""
            surcharges[member] += _number(value.get("price"))
    complete = [member for member, chosen in options.items() if len(chosen) == len(labels)]
    if not complete:
        return None
    by_id = [(key, each) for key, each in holder.items() if isinstance(each, dict)]
    base = _number(holder.get("basePrice"))
    salable, records = _listed_members(holder.get("salable")), []
    for member in complete:
        record: Record = {}
        for key, each in by_id:
            if member in each:
                record |= each[member] if isinstance(each[member], dict) else {key: each[member]}
        record = plain_keys(record) | ({"salable": member in salable} if salable else {})
        if base and not any("price" in key for key in record):
            record["price"] = f"{base + surcharges[member]:.4f}"
            if old := _number(holder.get("oldPrice")):
                record["oldprice"] = f"{old + surcharges[member]:.4f}"
        records.append(record | {"id": member, "options": options[member]})
    return RecordList("script", "variants", records, plain_keys(holder), holder, [], True, base)


def _option_values(holder: Record) -> Iterator[tuple[str, Record, list[Any]]]:
    stated = holder.get("attributes") or holder.get("options")
    options = list(stated.values()) if isinstance(stated, dict) else stated
    for option in options if isinstance(options, list) else ():
        if not isinstance(option, dict):
            continue
        label, values = first_text(option, "label", "name"), option.get("options")
        for value in values if label and isinstance(values, list) else ():
            for key in _MEMBER_KEYS if isinstance(value, dict) else ():
                if isinstance(members := value.get(key), list):
                    yield label or "", value, members


def _listed_members(stated: object) -> set[str | None]:
    """The ids in an object that lists them by option and then by value."""
    options = stated.values() if isinstance(stated, dict) else ()
    lists = (ids for option in options if isinstance(option, dict) for ids in option.values())
    return {scalar(member) for ids in lists if isinstance(ids, list) for member in ids}


def _number(value: object) -> Decimal:
    try:
        number = Decimal(scalar(value) or 0)
    except InvalidOperation:
        return Decimal(0)
    return number if number.is_finite() and abs(number.adjusted()) < 20 else Decimal(0)
