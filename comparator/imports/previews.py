"""What a dry run shows, as plain data: for the admin's page, and for the command line."""

from typing import Any

from comparator.catalogue.cleaning import clean_text
from comparator.core.money import plain
from comparator.imports.outcomes import FeedOutcome
from extraction.feeds.headings import INHERITED
from extraction.feeds.mapping import FieldMap
from extraction.values import Reading

MAX_ADVERTISERS_LISTED = 800  # a form may have 1,000 fields
_LONGEST_TEXT = 200


def describe(outcome: FeedOutcome) -> dict[str, Any] | None:
    """None for a file that could not be opened, which no correction would help."""
    if outcome.feed is None:
        return None
    field_map = outcome.feed.field_map
    chosen = {name.casefold() for name in outcome.chosen_advertisers}
    advertisers = outcome.advertisers.most_common(MAX_ADVERTISERS_LISTED)
    return {
        "format": _text(outcome.feed.format),
        "can_import": outcome.complete,
        "failure": outcome.failure and _text(outcome.failure, 1000),
        "counts": {
            "added": outcome.created,
            "changed": outcome.changed,
            "unchanged": outcome.offers - outcome.created - outcome.changed,
            "removed": outcome.removed,
            "unlisted": outcome.unlisted,
            "bad": outcome.problems.count,
        },
        "shops": [[shop.name, shop.pk is None] for shop in outcome.shops[:20]],
        "shop_count": len(outcome.shops),
        "shop_from_file_name": outcome.shop_from_file_name,
        "samples": [_sample(shop, reading) for shop, reading in outcome.samples],
        "advertisers": [
            [_text(name), rows, not chosen or name.casefold() in chosen]
            for name, rows in advertisers
        ],
        "words": [[_text(word), name] for name, word in outcome.feed.unknown_words],
        **(_mapping(field_map) if field_map else {"fields": [], "columns": [], "ignored": []}),
    }


def _mapping(field_map: FieldMap) -> dict[str, Any]:
    def example(column: str) -> list[str]:
        return [_text(column, 400), _text(next(iter(field_map.samples[column]), ""), 40)]

    used = {column for columns in field_map.fields.values() for column in columns}
    return {
        "fields": [
            [name, [_text(column, 400) for column in columns]]
            for name, columns in field_map.fields.items()
            if columns
        ],
        "columns": [
            example(c) for c in field_map.samples if c in used or not c.startswith(INHERITED)
        ],
        "ignored": [example(column) for column in field_map.ignored],
    }


def _sample(shop: str, reading: Reading) -> dict[str, str]:
    def money(amount: Any) -> str:
        currency = reading.currency or ""
        return "" if amount is None else f"{plain(amount, currency)} {currency}"

    return {
        "shop": shop,
        "name": _text(reading.name or ""),
        "price": money(reading.price),
        "old_price": money(reading.old_price),
        "shipping": money(reading.shipping),
        "stock": (reading.availability or "unknown").replace("_", " "),
        "condition": reading.condition or "new",
        "url": _text(reading.url or reading.paid_url or ""),
    }


def _text(text: str, limit: int = _LONGEST_TEXT) -> str:
    return clean_text(text, limit)


def as_lines(preview: dict[str, Any]) -> list[str]:
    lines = [f"Format: {preview['format']}"]
    lines += [f"  {name} = {', '.join(columns)}" for name, columns in preview["fields"]]
    if preview["ignored"]:
        lines.append(f"Ignored: {', '.join(column for column, _ in preview['ignored'])}")
    if len(preview["advertisers"]) > 1:
        lines.append("Advertisers:")
        lines += [
            f"  {name}: {rows:,}{'' if is_taken else ', not taken'}"
            for name, rows, is_taken in preview["advertisers"]
        ]
    lines += ["Sample offers:"] if preview["samples"] else []
    for sample in preview["samples"]:
        shown = (sample[name] for name in ("shop", "name", "price", "stock", "condition", "url"))
        lines.append(f"  {' | '.join(filter(None, shown))}")
    template = (
        "Added: {added:,}. Changed: {changed:,}. Removed: {removed:,}. Unchanged: {unchanged:,}."
    )
    return [*lines, template.format(**preview["counts"])]
