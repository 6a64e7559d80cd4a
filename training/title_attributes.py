"""Learn the weights of the Markov logic network that reads attributes from titles.

    python -m training.title_attributes ATTRIBUTES OFFERS.csv [--cross-validate]

ATTRIBUTES is a folder with offers.csv (id,name,description) and truth.csv (id,attribute,value),
made from WDC-PAVE (Baumann, Brinkmann and Bizer, 2024). OFFERS.csv (name,brand,mpn) adds other
kinds of goods, from the Magellan project's Walmart-Amazon set.
"""

import argparse
import json
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from extraction.markov_logic import Network, World, learn_weights
from extraction.tables import read_table
from extraction.titles.attribute_facts import Word, read_words
from extraction.titles.attributes import WEIGHTS, read_attributes

LABELS = ["Other", "Brand", "MoreBrand", "Model", "Capacity", "Colour", "Pack"]
FORMULAS = [
    "Has(x, +f) & Label(x, +a)",
    "Next(x, y) & Label(x, +a) & Label(y, +b)",
    "Next(x, y) & MoreBrand(y) => Brand(x) | MoreBrand(x).",
    "Opens(x) => !MoreBrand(x).",
    "Capacity(x) => Measured(x).",
    "Colour(x) => ColourWord(x).",
    "Pack(x) => PackSize(x).",
]
EVIDENCE = {"Capacity": "Measured", "Colour": "ColourWord", "Pack": "PackSize"}
LABEL_OF = {
    "Brand": "Brand", "Manufacturer": "Brand", "Capacity": "Capacity", "Pack Quantity": "Pack",
    "Part Number": "Model", "Model Number": "Model", "Manufacturer Stock Number": "Model",
    "Color": "Colour", "Color(s)": "Colour",
}  # fmt: skip
EXTRA_OFFERS = 500
FOLDS = 4


@dataclass(frozen=True)
class Sample:
    name: str
    description: str
    values: dict[str, set[str]]  # in lower case, by label; a missing label was not annotated


def read_annotated(folder: Path) -> list[Sample]:
    values: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for row in read_table((folder / "truth.csv").read_bytes(), ["id", "attribute", "value"]):
        if label := LABEL_OF.get(row["attribute"]):
            values[row["id"]][label] |= {row["value"].casefold()} - {""}
    offers = read_table((folder / "offers.csv").read_bytes(), ["id", "name"])
    return [Sample(row["name"], row["description"], dict(values[row["id"]])) for row in offers]


def read_catalogue(path: Path) -> list[Sample]:
    """Offers whose own brand and part number stand in their name."""
    samples = []
    for row in read_table(path.read_bytes(), ["name", "brand", "mpn"]):
        brand, model, name = (row[column].casefold() for column in ("brand", "mpn", "name"))
        if brand and brand in name and model in name.split():
            samples.append(Sample(row["name"], "", {"Brand": {brand}, "Model": {model}}))
    return samples[:EXTRA_OFFERS]


def find(values: set[str], found: list[Word]) -> range:
    """Where one of the values first stands."""
    texts = [word.text.casefold() for word in found]
    for start in range(len(texts)):
        for end in range(start + 1, start + 5):
            if " ".join(texts[start:end]) in values:
                return range(start, min(end, len(texts)))
    return range(0)


def example(sample: Sample) -> tuple[World, list[set[str]]]:
    found, world = read_words(sample.name, sample.description)
    unknown = {label for label in EVIDENCE if label not in sample.values}
    truth = [{"Other"} | unknown for _ in found]
    for label, fact in EVIDENCE.items():
        starts = {word for value in sample.values.get(label, ()) for word in value.split()}
        for index, word in enumerate(found):
            if word.text.casefold() in starts and fact in world.facts[index]:
                truth[index] = {label}
                break
    for order, index in enumerate(find(sample.values.get("Brand", set()), found)):
        truth[index] = {"MoreBrand" if order else "Brand"}
    for index in find(sample.values.get("Model", set()), found)[:1]:
        if truth[index].isdisjoint({"Brand", "MoreBrand"}):
            truth[index] = {"Model"}
    return world, truth


def train(samples: list[Sample]) -> Network:
    """Every third sample is also shown as a bare title in lower case, as some feeds give it."""
    bare = [replace(sample, name=sample.name.lower(), description="") for sample in samples[::3]]
    unique = [label for label in LABELS if label not in ("Other", "MoreBrand")]
    network = Network(LABELS, FORMULAS, unique, width=6)
    learn_weights(network, [example(sample) for sample in samples + bare], epochs=6, margin=2)
    return network


def cross_validate(annotated: list[Sample], extra: list[Sample]) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    for fold in range(FOLDS):
        network = train([s for i, s in enumerate(annotated) if i % FOLDS != fold] + extra)
        for sample in annotated[fold::FOLDS]:
            read = read_attributes(sample.name, sample.description, network)
            for label, answer in (("Brand", read.brand), ("Model", read.model)):
                wanted = sample.values.get(label, set())
                counts[label, "right"] += (answer or "").casefold() in wanted
                counts[label, "given or wanted"] += bool(answer) + bool(wanted)
    for label in ("Brand", "Model"):
        print(f"{label}: F1 {2 * counts[label, 'right'] / counts[label, 'given or wanted']:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the network that reads titles.")
    parser.add_argument("attributes", type=Path)
    parser.add_argument("offers", type=Path)
    parser.add_argument("--cross-validate", action="store_true", help="report, and save nothing")
    arguments = parser.parse_args()
    annotated, extra = read_annotated(arguments.attributes), read_catalogue(arguments.offers)
    if arguments.cross_validate:
        cross_validate(annotated, extra)
    else:
        WEIGHTS.write_text(json.dumps(train(annotated + extra).to_json()) + "\n")


if __name__ == "__main__":
    main()
