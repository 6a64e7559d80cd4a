"""Brand, model code, capacity, colour and pack size, read jointly by a Markov logic network."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from extraction.markov_logic import Network
from extraction.titles.attribute_facts import Word, read_words
from extraction.titles.quantities import Quantity, leading_quantity, split_pack_size
from extraction.titles.terms import colour
from extraction.titles.words import fold

WEIGHTS = Path(__file__).with_name("attributes.json")


@dataclass(frozen=True, slots=True)
class Attributes:
    brand: str | None = None
    model: str | None = None
    capacity: Quantity | None = None
    colour: str | None = None
    pack_size: int | None = None


@cache
def _shipped_network() -> Network:
    return Network.from_json(json.loads(WEIGHTS.read_bytes()))


def read_attributes(name: str, description: str = "", network: Network | None = None) -> Attributes:
    found, world = read_words(name, description)
    labels = (network or _shipped_network()).infer(world).labels
    labelled = list(zip(labels, found, strict=True))
    chosen: dict[str, Word] = dict(labelled)
    brand = [word.text for label, word in labelled if label in ("Brand", "MoreBrand")]
    pack = chosen["Pack"].ahead if "Pack" in chosen else ""
    return Attributes(
        brand=" ".join(brand) or None,
        model=chosen["Model"].text if "Model" in chosen else None,
        capacity=leading_quantity(fold(chosen["Capacity"].ahead)) if "Capacity" in chosen else None,
        colour=colour(chosen["Colour"].text) if "Colour" in chosen else None,
        pack_size=split_pack_size(fold(name))[0] or split_pack_size(fold(pack))[0],
    )
