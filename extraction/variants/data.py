"""Variants from a page's data: the list of records that agrees with what the page shows."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import chain
from urllib.parse import unquote, urlencode, urlsplit

from extraction.reading.comparisons import is_taxed
from extraction.reading.names import likeness
from extraction.variants import record_fields as fields
from extraction.variants.drafts import Draft, Found
from extraction.variants.product_page import ProductPage
from extraction.variants.record_fields import Prices
from extraction.variants.record_options import OptionReader, Options
from extraction.variants.records import NAME_KEYS, Record, RecordList, first_text, record_id
from extraction.variants.searching import marked_lists, scripted_lists
from extraction.variants.words import comparable, mentions
from extraction.wrappers.product import TAUGHT

_CENTS = Decimal(100)
_SAME_NAME, _OTHER_NAME = 0.85, 0.7
_MOST_AGREE = 0.6
_SHORTEST_ID = 3
_NUMBER = r"""\w{0,20}\s?=\s?['"]?(\d{1,9}(?:\.\d{1,9})?)"""
_BASE_PRICE = re.compile(rf"(?:[bB]asePrice|PriceTaxExcl){_NUMBER}")
_FIXED_REDUCTION = re.compile(rf"reduction_?[pP]rice{_NUMBER}")


@dataclass(slots=True)
class _Candidate:
    listed: RecordList
    options: list[Options]
    evidence: float  # that the records are this product's
    drafts: list[Draft]  # empty if their prices disagree with the page
    has_several_prices: bool


def variants_in_data(seen: ProductPage, use_markup: bool) -> Found | None:
    lists = chain(scripted_lists(seen.page), marked_lists(seen.page) if use_markup else ())
    candidates = [one for listed in lists if (one := _candidate(listed, seen))]
    if not candidates:
        return None
    best = max(candidates, key=_merit)
    if not best.drafts:
        return Found(best.listed.source, has_unpriced_sizes=best.has_several_prices)
    for other in sorted(candidates, key=_merit, reverse=True):
        if other is not best and other.evidence >= 2:
            _fill_gaps(best.drafts, other.drafts)
    public = [d for d in best.drafts if not mentions("subscription", " ".join(d.options.values()))]
    currency = fields.stated_currency(best.listed.records[0])
    name = first_text(best.listed.owner, *NAME_KEYS)
    return Found(best.listed.source, public or best.drafts, name=name, currency=currency)


def _merit(one: _Candidate) -> tuple[object, ...]:
    """Pages repeat a product's records, whole or in part, and with more or fewer fields."""
    is_sure = one.evidence >= 2
    is_labelled = not any(label.startswith("Option") for label in one.options[0])
    is_scripted = one.listed.source == "script"
    several = len(one.options) > 1
    return (
        several and (is_sure or bool(one.drafts)),
        bool(one.drafts),
        is_scripted,
        int(one.evidence),
        len(one.drafts),
        is_labelled,
        len(one.listed.records[0]),
    )


def _candidate(listed: RecordList, seen: ProductPage) -> _Candidate | None:
    if len(listed.records) == 1 and "variant" not in listed.name:
        return None
    reader = OptionReader(listed, seen)
    options = reader.read() or ([{}] if len(listed.records) == 1 else None)
    if options is None:
        return None
    evidence = _evidence(listed, options, reader.is_from_titles, seen)
    if evidence < 1:
        return None
    stated = [fields.stated_prices(record, seen.locale) for record in listed.records]
    prices = _agreeing(stated, listed, options, evidence, seen) or []
    drafts = [
        _draft(record, key, chosen, each, seen)
        for record, key, chosen, each in zip(
            listed.records, listed.keys or [""] * len(options), options, prices, strict=False
        )
        if each.current and each.current > 0 and fields.is_on_public_sale(record)
    ]
    if not drafts and evidence < 2:
        return None
    return _Candidate(listed, options, evidence, drafts, len({p.current for p in stated}) > 1)


def _evidence(
    listed: RecordList, options: list[Options], is_from_titles: bool, seen: ProductPage
) -> float:
    """1 is enough if the prices agree with the page's too, and 2 is sure."""
    ids = {record_id(record) for record in listed.records} | set(listed.keys)
    is_in_form = any(len(each or "") >= _SHORTEST_ID for each in ids & seen.form_values)
    ownership = _ownership(listed, seen)
    values = {comparable(value) for chosen in options for value in chosen.values()}
    is_in_controls = len(values & seen.control_words) > len(values) * _MOST_AGREE
    if not (listed.is_named_variants or is_in_controls):
        is_shown = len(values & seen.shown_words) > len(values) * _MOST_AGREE
        if is_from_titles or not (is_shown or ownership > 0):
            return 0
    if is_from_titles and listed.name == "offers" and not is_in_controls:
        is_sized = any(re.search(r"\d", value) for value in values)
        if not (is_sized or values <= seen.shown_words):  # they may be sellers, or conditions
            return 0
    if is_in_form and listed.is_named_variants:
        return 2 + max(ownership, 0) + is_in_controls
    return ownership + (is_in_controls or listed.is_matrix or (is_in_form and not is_from_titles))


def _ownership(listed: RecordList, seen: ProductPage) -> float:
    """Whether the object around the records is the page's product: from -1 to 2."""
    owner, first = listed.owner, listed.records[0]
    slugs = {url_slug(seen.page.url), url_slug(seen.page.canonical or "")} - {""}
    slug = url_slug(first_text(owner, "handle", "slug", "urlpart", "url") or "")
    name = first_text(owner, *NAME_KEYS)
    alike = likeness(name, seen.name) if name and seen.name else None
    if slug in slugs and (alike is None or alike > 0.5):
        return 2
    if alike is None or not listed.is_owned:
        titles = (first_text(first, *NAME_KEYS) or "").casefold()
        return 1 if seen.name and seen.name.casefold() in titles else 0
    is_elsewhere = bool(slug and slugs)
    if alike >= _SAME_NAME and not (is_elsewhere and alike < 1):
        return 1 if is_elsewhere else 1.5 + (alike == 1) / 2
    return -1 if alike < _OTHER_NAME or is_elsewhere else 0


def url_slug(url: str) -> str:
    return unquote(re.split("[?#]", url)[0].rstrip("/").rpartition("/")[2]).casefold()


def _agreeing(
    stated: list[Prices],
    listed: RecordList,
    options: list[Options],
    evidence: float,
    seen: ProductPage,
) -> list[Prices] | None:
    """The prices, read in the way that makes one of them the price on the page."""
    shown, currency = seen.reading.price, fields.stated_currency(listed.records[0])
    if currency and seen.reading.currency not in (None, currency) and evidence < 2:
        return None
    ways = [stated]
    if all(each.is_whole for each in stated if each.current):
        ways.insert(0, [_scaled(each, _CENTS) for each in stated])
    # In some engines the price to compare with is the reduced one.
    ways += [[_swapped(each) for each in way] for way in ways]
    for way in ways:
        if shown and any(each.current and _rounded(each.current) == shown for each in way):
            return way
    if shown and any(each.current == 0 for each in stated):
        return _with_surcharges(stated, options, shown, seen)
    if evidence < 2 or (shown and _is_shown_price_firm(stated, shown, seen)):
        return None
    for way in ways[: len(ways) // 2]:
        if any(each.current in seen.own_prices for each in way):
            return way
    return stated if shown is None and len(ways) == 2 else None


def _is_shown_price_firm(stated: list[Prices], shown: Decimal, seen: ProductPage) -> bool:
    """Whether the page's price overrules the data: it is taught, or has a tax or a discount."""
    evidence = seen.reading.sources.get("price")
    if seen.reading.old_price or (evidence and evidence.source == TAUGHT):
        return True
    amounts = [each.current / scale for each in stated if each.current for scale in (1, _CENTS)]
    return any(is_taxed(amount, shown) for amount in amounts)


def _rounded(amount: Decimal) -> Decimal:
    """Three places are a dinar's. More are left over from a tax rate."""
    return amount if amount.as_tuple().exponent == -3 else round(amount, 2)


def _scaled(prices: Prices, scale: Decimal) -> Prices:
    return Prices(*(amount and amount / scale for amount in prices[:2]))


def _swapped(prices: Prices) -> Prices:
    is_lower = prices.current and prices.former and prices.former < prices.current
    return Prices(prices.former, prices.current) if is_lower else prices


def _with_surcharges(
    stated: list[Prices], options: list[Options], shown: Decimal, seen: ProductPage
) -> list[Prices] | None:
    """Records whose price is what they add to a base price, before tax and discounts."""
    added = [each.current or Decimal(0) for each in stated]
    old = seen.reading.old_price
    if not any(added):
        return None if seen.reading.price_is_from else [Prices(shown, old)] * len(added)
    base, fixed = (each.search(seen.page.scripts) for each in (_BASE_PRICE, _FIXED_REDUCTION))
    if base is None or (fixed and Decimal(fixed[1])):
        return None
    selected = {comparable(each.selected.text) for each in seen.controls if each.selected}
    agreement = [len(selected & set(map(comparable, each.values()))) for each in options]
    default = max(range(len(added)), key=lambda n: (agreement[n], not added[n]))
    nets = [Decimal(base[1]) + amount for amount in added]
    if nets[default] <= 0:
        return None

    def gross(net: Decimal, of_default: Decimal) -> Decimal:
        exact = of_default / nets[default]
        rate = round(exact, 3)  # undoes the rounding of the shown price
        return round(net * (rate if round(nets[default] * rate, 2) == of_default else exact), 2)

    return [Prices(gross(net, shown), old and gross(net, old)) for net in nets]


def _draft(record: Record, key: str, options: Options, prices: Prices, seen: ProductPage) -> Draft:
    assert prices.current
    is_former = prices.former and prices.current < prices.former < prices.current * 20
    draft = Draft(
        options,
        _rounded(prices.current),
        _rounded(prices.former) if prices.former and is_former else None,
        fields.stated_stock(record),
        record_id(record) or key or None,
        fields.stated_sku(record),
        fields.stated_gtin(record),
        seen.page.absolute(fields.stated_image(record) or ""),
        seen.page.absolute(fields.stated_url(record) or ""),
    )
    if asked := re.search(r"[?&]variant=(\w+)", draft.url or ""):
        draft.id = asked[1]
    return replace(draft, url=draft.url or _chosen_url(record, draft.id, seen))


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
    parts = urlsplit(seen.page.url)
    kept = [p for p in parts.query.split("&") if p and not p.startswith(("variant=", "attribute_"))]
    query = "&".join([*kept, urlencode(chosen, safe="%")])
    return parts._replace(query=query, fragment="").geturl()


def _fill_gaps(drafts: list[Draft], others: list[Draft]) -> None:
    by_id = {other.id: other for other in others if other.id}
    for draft in drafts:
        if (other := by_id.get(draft.id or "")) and other.price == draft.price:
            for name in ("old_price", "availability", "sku", "gtin", "image", "url"):
                setattr(draft, name, getattr(draft, name) or getattr(other, name))
