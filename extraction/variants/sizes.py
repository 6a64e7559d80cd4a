"""The amount in the pack, where a shop states it outside the product's name."""

from collections.abc import Iterable

from extraction.titles import unit_quantity
from extraction.titles.quantities import split_quantities
from extraction.titles.words import fold, model_codes
from extraction.values import Reading
from extraction.variants.words import is_phrase

LONGEST_SIZE = 40


def stated_size(reading: Reading) -> str | None:
    """The size beside the title or in a specification, if it adds to what the name says."""
    if reading.size:
        return first_size(reading.name or "", [reading.size])
    specified = [value for label, value in reading.specs.items() if is_phrase("contents", label)]
    if not specified or reading.options or _is_device(reading):
        return None  # the specifications may be another variant's, or describe no contents
    return first_size(reading.name or "", specified)


def first_size(name: str, texts: Iterable[str]) -> str | None:
    for text in texts:
        if name and len(text) <= LONGEST_SIZE and unit_quantity(text):
            named, sized = unit_quantity(name), unit_quantity(f"{name} {text}")
            # "6 cans" and "330 ml" add up; "500 g" and "0.5 kg" do not.
            if sized and (named is None or named.unit == "piece" != sized.unit):
                return text
    return None


def contradict_name(name: str, sizes: Iterable[str]) -> bool:
    """Whether a chosen size is another than the name's, so that neither is surely the price's."""
    named = unit_quantity(name)
    chosen = filter(None, map(unit_quantity, sizes))
    return named is not None and any(
        size.unit == named.unit != "piece" and not size.agrees_with(named) for size in chosen
    )


def _is_device(reading: Reading) -> bool:
    return bool(model_codes(split_quantities(fold(reading.name or ""))[1]))
