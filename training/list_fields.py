"""Learn the weights that tell name, price and old price apart in a listing's record.

    python -m training.list_fields FOLDER [--cross-validate]

FOLDER holds `truth.jsonl`, with a row of `file`, `url`, `site`, `kind` and `records` for each
saved listing, and the pages. Only the weights of general features are written, no text.
Learn them again when the word lists' names change.

The shipped weights' listings were model-labelled, and come from the GitHub repositories
rpvelloso/webMining, Qlimqx/pc-rachat, grmpyktn11/price-checker and cakelord-1870/wisetech.ca.
"""

import argparse
import json
import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from extraction.markov_logic import Network, learn_weights
from extraction.markov_logic.learning import Example
from extraction.money import Locale, page_locale
from extraction.page import Page, parse_page
from extraction.wrappers.lists import fields, suffix
from extraction.wrappers.lists.prices import amounts_in
from extraction.wrappers.lists.records import Record, fixed_texts
from extraction.wrappers.tokens import tokenise
from training.made_up_records import made_up_record

WEIGHTS = Path(fields.__file__).with_name("field_weights.json")
MADE_UP_RECORDS = 1_500
RECORDS_PER_PAGE = 24
FOLDS = 4


def squashed(text: str) -> str:
    return "".join(text.casefold().split())


def example(
    record: Record,
    locale: Locale,
    fixed: Collection[str],
    name: str,
    price: Decimal | None,
    old_prices: Collection[Decimal] | None,
) -> Example | None:
    """None if the truth is no candidate. `old_prices` is None where the data does not say."""
    amounts = amounts_in(record, locale)
    world, candidates = fields.record_world(record, amounts, fixed)
    names = [squashed(record.flow.text_of(each)) == squashed(name) for each in candidates]
    prices = [
        amount.value == price and not {"struck", "range_end"} & set(facts)
        for amount, facts in zip(amounts, world.facts, strict=False)
    ]
    if not any(names) or any(prices) != (price is not None):
        return None
    truth = [{"Other"} for _ in world.facts]
    if old_prices is None:
        for index, amount in enumerate(amounts):
            truth[index] |= {"OldPrice"} if price and amount.value > price else set()
    olds = [amount.value in (old_prices or ()) for amount in amounts]
    for label, offset, hits in (
        ("Price", 0, prices),
        ("OldPrice", 0, olds),
        ("Name", len(amounts), names),
    ):
        places = [index for index, hit in enumerate(hits, offset) if hit]
        places.sort(key=lambda index: bool({"hidden", "old_price"} & set(world.facts[index])))
        for index in places:
            truth[index] = {label} if index == places[0] else {label, "Other"}
    return world, truth


def made_up_examples() -> Iterator[Example | None]:
    chance = random.Random(0)
    for _ in range(MADE_UP_RECORDS):
        html, name, price, old_price = made_up_record(chance)
        record = Record((parse_page(html).root.find(".//li"),))
        fixed = {"Add to cart", "View details"} if chance.random() < 0.7 else ()
        yield example(record, Locale(), fixed, name, price, [old_price] if old_price else [])


def labelled_records(page: Page, truth: list[dict[str, Any]]) -> list[tuple[Record, Any]]:
    """The repeat with the most blocks that hold a true name and price, paired with those truths."""
    locale = page_locale(page)
    best: list[tuple[Record, Any]] = []
    for repeat in suffix.find_repeats([tokenise(page.root)]):
        pairs = []
        for record in map(Record, repeat.blocks):
            text = squashed(record.flow.text_of(record.element, 5_000))
            if rows := [row for row in truth if squashed(row["name"]) in text]:
                row = max(rows, key=lambda row: len(row["name"]))
                if Decimal(row["price"]) in [each.value for each in amounts_in(record, locale)]:
                    pairs.append((record, row))
        best = max(best, pairs, key=len)
    return best


def site_examples(folder: Path, pages: Path) -> dict[str, list[Example]]:
    sites: dict[str, list[Example]] = defaultdict(list)
    for row in map(json.loads, (folder / "truth.jsonl").read_text(encoding="utf-8").splitlines()):
        if row["kind"] != "listing":
            continue
        page = parse_page((pages / row["file"]).read_bytes(), row["url"])
        locale, pairs = page_locale(page), labelled_records(page, row["records"])
        fixed = fixed_texts([record for record, _ in pairs])
        for record, true in pairs[:RECORDS_PER_PAGE]:
            price = Decimal(true["price"])
            if found := example(record, locale, fixed, true["name"], price, None):
                sites[row["site"]].append(found)
    return sites


def without_classes(shown: Example) -> Example:
    """The same evidence on a site whose class names mean nothing."""
    world, truth = shown
    facts = [{fact for fact in own if not fact.endswith("_class")} for own in world.facts]
    return type(world)(facts, world.relations), truth


def train(examples: list[Example]) -> Network:
    network = fields.untrained_network()
    learn_weights(network, examples + list(map(without_classes, examples[::3])), epochs=6)
    return network


def right_labels(network: Network, examples: list[Example]) -> Counter[str]:
    counts: Counter[str] = Counter(records=len(examples))
    for world, truth in examples:
        for label, allowed in zip(network.infer(world).labels, truth, strict=True):
            if label in ("Name", "Price"):
                counts[f"{label} {'right' if label in allowed else 'wrong'}"] += 1
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description="Learn the weights of the record network.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pages", type=Path, help="where the pages are, if not in the folder")
    parser.add_argument("--cross-validate", action="store_true", help="leave sites out in turn")
    arguments = parser.parse_args()
    sites = site_examples(arguments.folder, arguments.pages or arguments.folder)
    made_up = list(filter(None, made_up_examples()))
    if not arguments.cross_validate:
        network = train(made_up + [each for own in sites.values() for each in own])
        WEIGHTS.write_text(json.dumps(network.to_json(), indent=1) + "\n", encoding="utf-8")
        return
    for fold in range(FOLDS):
        unseen = list(sites)[fold::FOLDS]
        seen = [each for site, own in sites.items() if site not in unseen for each in own]
        network = train(made_up + seen)
        for site in unseen:
            print(site, dict(right_labels(network, sites[site])))


if __name__ == "__main__":
    main()
