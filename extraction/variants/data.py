"""Variants from a page's data: the list of records that agrees with what the page shows."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import chain, repeat
from urllib.parse import urlencode

from extraction.variants import record_fields as fields
from extraction.variants.agreement import printed_among, shown_among
from extraction.variants.drafts import Draft, Found
from extraction.variants.offers import without_choice
from extraction.variants.ownership import Ties, find_ties
from extraction.variants.product_page import ProductPage
from extraction.variants.record_fields import Prices
from extraction.variants.record_options import OptionReader, Options
from extraction.variants.records import NAME_KEYS, Record, RecordList, first_text, record_id
from extraction.variants.searching import marked_lists, scripted_lists
from extraction.variants.words import mentions

_SURE = 2
_LARGEST_REDUCTION = 20  # times; a former price beyond this is in other units
_ID_IN_URL = re.compile(r"[?&]variant=(\w+)")


@dataclass(slots=True)
class _Candidate:
    listed: RecordList
    ties: Ties
    drafts: list[Draft]  # empty if their prices disagree with the page
    has_shown_price: bool
    has_several_prices: bool

    @property
    def ids(self) -> set[str | None]:
        return set(map(record_id, self.listed.records))


def variants_in_data(seen: ProductPage, use_markup: bool) -> Found | None:
    lists = chain(scripted_lists(seen.page), marked_lists(seen.page) if use_markup else ())
    candidates = [one for listed in lists if (one := _candidate(listed, seen))]
    candidates.sort(key=_merit, reverse=True)
    if not candidates:
        return None
    best = _whole_list(candidates)
    if not best.drafts:
        return Found(best.listed.source, has_unpriced_sizes=best.has_several_prices)
    for other in candidates:
        if other is not best and other.ties.strength >= _SURE:
            _fill_gaps(best.drafts, other.drafts)
    public = [d for d in best.drafts if not mentions("subscription", " ".join(d.options.values()))]
    return Found(
        best.listed.source,
        public or best.drafts,
        name=first_text(best.listed.owner, *NAME_KEYS),
        currency=fields.stated_currency(best.listed.records[0]),
    )


def _merit(one: _Candidate) -> tuple[object, ...]:
    """Pages repeat a product's records with more or fewer fields, and have those of others too."""
    is_labelled = all(not label.startswith("Option") for d in one.drafts[:1] for label in d.options)
    return (
        one.has_shown_price,
        bool(one.drafts),
        len(one.listed.records) > 1 or one.ties.is_in_form,
        one.ties.ownership >= 0,
        one.listed.source == "script",
        one.ties.strength,
        len(one.drafts),
        is_labelled,
        len(one.listed.records[0]),
    )


def _whole_list(candidates: list[_Candidate]) -> _Candidate:
    """The best list, unless it is only a part of another, such as the chosen variant alone."""
    ids = candidates[0].ids
    wider = (one for one in candidates if one.ties.strength >= _SURE and one.ids > ids)
    return next(wider, candidates[0])


def _candidate(listed: RecordList, seen: ProductPage) -> _Candidate | None:
    is_single = len(listed.records) == 1
    if is_single and "varia" not in listed.name:
        return None
    reader = OptionReader(listed, seen)
    options = reader.read() or ([{}] if is_single else None)
    ties = options and find_ties(listed, options, reader.is_from_titles, seen)
    if not (options and ties and ties.strength):
        return None
    stated = [fields.stated_prices(record, seen.locale) for record in listed.records]
    prices = shown_among(stated, options, seen)
    if prices is None and listed.base_price and listed.base_price == seen.reading.price:
        prices = stated
    has_shown_price = prices is not None
    if not has_shown_price:
        if ties.strength < _SURE:
            return None
        currency = fields.stated_currency(listed.records[0])
        is_converted = currency and seen.reading.currency not in (None, currency)
        prices = None if is_converted else printed_among(stated, seen)
    rows = zip(listed.records, listed.keys or repeat(""), options, prices or (), strict=False)
    drafts = [draft for row in rows if (draft := _draft(*row, seen))]
    has_several_prices = len({each.current for each in stated}) > 1
    return _Candidate(listed, ties, _distinct(drafts), has_shown_price, has_several_prices)


def _draft(
    record: Record, key: str, options: Options, prices: Prices, seen: ProductPage
) -> Draft | None:
    price, former = prices.current, prices.former
    if not (price and price > 0 and fields.is_on_public_sale(record)):
        return None
    url = seen.page.absolute(fields.stated_url(record) or "")
    asked = _ID_IN_URL.search(url or "")
    variant_id = asked[1] if asked else record_id(record) or key or None
    return Draft(
        options,
        price,
        former if former and price < former < price * _LARGEST_REDUCTION else None,
        fields.stated_stock(record),
        variant_id,
        fields.stated_sku(record),
        fields.stated_gtin(record),
        seen.page.absolute(fields.stated_image(record) or ""),
        url or _chosen_url(record, variant_id, seen),
    )


def _chosen_url(record: Record, variant_id: str | None, seen: ProductPage) -> str | None:
    """The page's URL with the parameters that choose the variant, where the engine has such."""
    held = record.get("attributes")
    chosen = {
        name: value
        for name, value in (held.items() if isinstance(held, dict) else ())
        if name.startswith("attribute_") and value and isinstance(value, str)
    }
    if not chosen and variant_id and variant_id.isdigit() and seen.links_variants_by_id:
        chosen = {"variant": variant_id}
    if not (chosen and seen.page.url):
        return None
    url = without_choice(seen.page.url)
    return f"{url}{'&' if '?' in url else '?'}{urlencode(chosen, safe='%', errors='replace')}"


def _distinct(drafts: list[Draft]) -> list[Draft]:
    """One draft for each choice. A choice with two prices has none."""
    by_choice = defaultdict(list)
    for draft in drafts:
        by_choice[tuple(draft.options.values())].append(draft)
    return [same[0] for same in by_choice.values() if len({each.price for each in same}) == 1]


def _fill_gaps(drafts: list[Draft], others: list[Draft]) -> None:
    by_id = {other.id: other for other in others if other.id}
    for draft in drafts:
        if (other := by_id.get(draft.id or "")) and other.price == draft.price:
            for name in ("old_price", "availability", "sku", "gtin", "image", "url"):
                setattr(draft, name, getattr(draft, name) or getattr(other, name))
