"""Readers compared on the same pages: python -m benchmarks.wrapper_accuracy PAGES TRUTH

PAGES holds a folder for each shop. TRUTH is JSON Lines with file, url and, for each labelled field,
a list of accepted values. Wrappers learn from a shop's first 20 pages; the others are scored.
"""

import json
import sys
from collections import Counter, defaultdict
from decimal import Decimal
from itertools import groupby
from pathlib import Path

from extraction.page import Page, parse_page
from extraction.reading import read_page
from extraction.reading.witnesses import gather_witnesses
from extraction.shop_reader import Expected, SavedPage, ShopReader
from extraction.values import Reading
from extraction.wrappers.learners import LEARNERS
from extraction.wrappers.learning import MAX_SAMPLES, Sample, learn_wrapper

FIELDS = ("name", "price", "brand", "gtin")


def markup_only(page: Page) -> Reading:
    claims = gather_witnesses(page, True).claims
    readings = [claim.reading for claim in claims if claim.source != "script"]
    merged = Reading()
    for field in FIELDS:
        setattr(merged, field, next(filter(None, (getattr(r, field) for r in readings)), None))
    return merged


def comparable(field: str, value: object) -> object:
    text = " ".join(str(value).casefold().split())
    return Decimal(text) if field == "price" else text.zfill(14) if field == "gtin" else text


def main(folder: Path, truth: Path) -> None:
    rows = sorted(map(json.loads, truth.read_bytes().splitlines()), key=lambda row: row["file"])
    counts: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for _, shop in groupby(rows, key=lambda row: Path(row["file"]).parent):
        pages = [(row, parse_page((folder / row["file"]).read_bytes(), row["url"])) for row in shop]
        samples = [Sample(page, read_page(page)) for _, page in pages[:MAX_SAMPLES]]
        wrappers = {method: learn_wrapper(samples, method) for method in LEARNERS}
        reader = ShopReader(reads_lists=False)
        waiting = defaultdict(list)
        for sample in samples:
            if (result := reader.read(sample.page)).should_wait and result.template:
                waiting[result.template].append(SavedPage(sample.page))
        for key, saved in waiting.items():
            reader.learn(key, saved)
        for row, page in pages[MAX_SAMPLES:]:
            answers = {"markup only": markup_only(page), "single page": read_page(page)}
            answers |= {method: wrapper.apply(page) for method, wrapper in wrappers.items()}
            answers["ShopReader"] = reader.read(page, Expected(may_wait=False)).reading
            for name, answer in answers.items():
                for field in row.keys() & FIELDS:
                    accepted = {comparable(field, value) for value in row[field]}
                    counts[name][field, "wanted"] += bool(accepted)
                    if (value := getattr(answer, field)) is not None:
                        counts[name][field, "given"] += 1
                        counts[name][field, "right"] += comparable(field, value) in accepted
    print(f"| Reader | {' | '.join(FIELDS)} | wrong prices |")
    for name, n in counts.items():
        scores = (2 * n[f, "right"] / max(n[f, "given"] + n[f, "wanted"], 1) for f in FIELDS)
        cells = " | ".join(f"{score:.3f}" for score in scores)
        print(f"| {name} | {cells} | {n['price', 'given'] - n['price', 'right']} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
