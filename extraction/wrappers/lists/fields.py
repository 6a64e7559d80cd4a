"""The Markov logic network that tells name, price and old price apart inside a record."""

import json
from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from lxml.html import HtmlElement

from extraction.markov_logic import Network, World
from extraction.money import Amount
from extraction.reading.other_amounts import ON_TERMS
from extraction.wrappers.lists.names import name_candidates, name_facts
from extraction.wrappers.lists.prices import Relations, price_facts, price_relations, ruled_out
from extraction.wrappers.lists.records import Record

LABELS = ("Other", "Name", "Price", "OldPrice")
FORMULAS = (
    "Amount(x) & Has(x, +f) => Price(x)",
    "Amount(x) & Has(x, +f) => OldPrice(x)",
    "Text(x) & Has(x, +f) => Name(x)",
    "Above(x, y) & OldPrice(x) & Price(y)",
    "FarAbove(x, y) & OldPrice(x) & Price(y)",
    "Above(x, y) & plain(y) & Has(x, +f) & Price(x)",
    "FarAbove(x, y) & plain(x) & Price(y)",
    "TaxAbove(x, y) & with_tax(x) & Price(y)",
    "TaxAbove(x, y) & without_tax(y) & OldPrice(x)",
    "Inside(x, y) & Name(y) => !Price(x)",
    "Amount(x) => !Name(x).",
    "Text(x) => Name(x) | Other(x).",
    "struck(x) => !Price(x).",
    "net_of_shown(x) => Other(x).",
    *(f"{fact}(x) => !OldPrice(x)." for fact in ("shipping", "unit_price", "threshold")),
    "other_currency(x) => !OldPrice(x).",
    "range_end(x) => Other(x).",
    "Larger(x, y) & Price(x) => !OldPrice(y).",
    "Equal(x, y) & Price(x) => !OldPrice(y).",
)
_NO_PRICE = ("Other", "OldPrice")
LEAST_LEAD = 0.5  # by which a price must beat every other amount, and "no price"


class Prices(NamedTuple):
    price: Amount | None = None
    old_price: Amount | None = None
    is_from: bool = False
    lead: float = 0.0


def untrained_network() -> Network:
    return Network(LABELS, FORMULAS, unique=LABELS[1:], width=16)


@cache
def shipped_network() -> Network:
    saved = files(__package__).joinpath("field_weights.json").read_text(encoding="utf-8")
    return Network.from_json(json.loads(saved))


def record_world(
    record: Record, amounts: list[Amount], fixed: Collection[str]
) -> tuple[World, list[HtmlElement]]:
    """The evidence about the amounts and, after them, about the candidates for the name."""
    candidates = name_candidates(record)
    facts = price_facts(record, amounts, fixed) + name_facts(record, candidates, amounts, fixed)
    inside = tuple(
        (x, y)
        for x, amount in enumerate(amounts)
        for y, element in enumerate(candidates, len(amounts))
        if amount.start in range(*record.flow.span(element))
    )
    return World(facts, price_relations(amounts) | {"Inside": inside}), candidates


def infer_name(
    record: Record, amounts: list[Amount], fixed: Collection[str], barred: Collection[str] = ()
) -> HtmlElement | None:
    world, candidates = record_world(record, amounts, fixed)
    allowed = {
        number: ["Other"]
        for number, element in enumerate(candidates, start=len(amounts))
        if barred and record.flow.text_of(element) in barred
    }
    labels = shipped_network().infer(world, allowed=allowed).labels[len(amounts) :]
    return candidates[labels.index("Name")] if "Name" in labels else None


def infer_prices(record: Record, amounts: list[Amount], fixed: Collection[str]) -> Prices:
    facts = tuple(map(frozenset, price_facts(record, amounts, fixed)))
    labels, lead = _label_amounts(facts, tuple(price_relations(amounts).items()), shipped_network())
    if lead < LEAST_LEAD:
        return Prices()
    chosen = dict(zip(labels, amounts, strict=True))
    is_from = not facts[labels.index("Price")].isdisjoint(("from", "range_start"))
    return Prices(chosen["Price"], chosen.get("OldPrice"), is_from, lead)


@lru_cache(maxsize=2048)
def _label_amounts(
    facts: Sequence[frozenset[str]],
    relations: tuple[tuple[str, tuple[tuple[int, int], ...]], ...],
    network: Network,
) -> tuple[list[str], float]:
    """The labels and the price's lead. A list shows few kinds of evidence, hence the cache."""
    pairs: Relations = dict(relations)
    world = World(facts, pairs)
    allowed = {n: ("Other",) if facts[n] & ON_TERMS else _NO_PRICE for n in ruled_out(facts)}
    best = network.infer(world, allowed)
    if "Price" not in best.labels:
        return best.labels, 0.0
    price = best.labels.index("Price")
    twins = [price, *(y for x, y in pairs.get("Equal", ()) if x == price)]
    rival = network.infer(world, allowed | dict.fromkeys(twins, _NO_PRICE))
    return best.labels, best.score - rival.score
