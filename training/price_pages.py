"""The labelled pages from which the price ranking is fitted."""

import csv
import json
import random
import tarfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from urllib.parse import urlsplit

MOST_PAGES_A_SITE = 12


@dataclass(frozen=True, slots=True)
class LabelledPage:
    collection: str
    site: str
    name: str
    url: str
    body: bytes
    prices: frozenset[Decimal] | None  # each is right; empty for no price; None to ask the markup


def labelled_pages(source: Path) -> Iterator[LabelledPage]:
    """From a folder with `truth.jsonl` and `pages.tar.xz`, or from a shop's recording."""
    by_site = defaultdict(list)
    for page in _saved_pages(source) if source.is_dir() else _recorded_pages(source):
        by_site[page.site].append(page)
    for pages in by_site.values():
        yield from random.Random(0).sample(pages, min(len(pages), MOST_PAGES_A_SITE))


def _saved_pages(folder: Path) -> Iterator[LabelledPage]:
    lines = (folder / "truth.jsonl").read_text(encoding="utf-8").splitlines()
    rows = {row["file"]: row for row in map(json.loads, lines)}
    for name, body in _members(folder / "pages.tar.xz"):
        row = rows.get(name, {})
        if "price" in row or "variants" in row:
            stated = row.get("price", [each["price"] for each in row.get("variants", ())] or None)
            prices = None if stated is None else frozenset(map(Decimal, stated))
            site = _site_name(row["site"])
            yield LabelledPage(folder.name, site, name, row["url"], body, prices)


def _recorded_pages(recording: Path) -> Iterator[LabelledPage]:
    """`NAME.truth.csv` stands beside `NAME.tar.xz`."""
    shop = recording.name.removesuffix(".tar.xz")
    prices = defaultdict(set)
    for table in recording.parent.glob(f"{shop}.*.csv"):
        with table.open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                if row["price"] not in ("", "?"):
                    prices[row["path"]].add(Decimal(row["price"]))
    index = next(body for name, body in _members(recording) if name == "index.jsonl")
    entries = map(json.loads, index.splitlines())
    paths = {entry["file"]: entry["path"] for entry in entries if entry["path"] in prices}
    for name, body in _members(recording):
        if path := paths.get(name):
            url = f"https://recorded-shop.invalid{path}"
            yield LabelledPage("shops", shop, shop + path, url, body, frozenset(prices[path]))


def _members(archive: Path) -> Iterator[tuple[str, bytes]]:
    with tarfile.open(archive, "r|xz") as tar:
        for member in tar:
            if stream := tar.extractfile(member):
                yield member.name.removeprefix("./"), stream.read()


def _site_name(host: str) -> str:
    """One name for a shop in all its countries, so that they are left out together."""
    return (urlsplit(f"//{host}").hostname or host).removeprefix("www.").partition(".")[0]
