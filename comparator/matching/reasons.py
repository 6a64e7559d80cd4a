"""Why two offers do or do not look like one product, in words for the admin."""

from collections.abc import Iterator

from comparator.matching import rules
from comparator.matching.amounts import amounts_agree
from comparator.matching.profiles import Profile

WORDS_SHOWN = 5
NOTABLE_PRICE_RATIO = 1.5


def explain(first: Profile, second: Profile) -> tuple[str, ...]:
    found = (rules.conflict(first, second), *_identity(first, second), *_wording(first, second))
    return tuple(filter(None, found))


def price_ratio(first: Profile, second: Profile) -> float | None:
    """The higher price over the lower, where both are known in one currency."""
    ours, theirs = first.record.price, second.record.price
    if not ours or not theirs or first.record.currency != second.record.currency:
        return None
    return float(max(ours, theirs) / min(ours, theirs))


def _identity(first: Profile, second: Profile) -> Iterator[str]:
    if rules.same_gtin(first, second):
        yield "The barcodes are the same"
    elif code := rules.shared_code(first, second):
        yield f"Both have the model code {code.upper()}"
    else:
        yield "They share no barcode or model code"
    for measure, ours in first.amounts.items():
        if measure in second.amounts and amounts_agree(ours, second.amounts[measure]):
            yield f"They agree in {measure}"
    if first.record.shop == second.record.shop:
        yield "Both are from one shop"
    if (ratio := price_ratio(first, second)) and ratio >= NOTABLE_PRICE_RATIO:
        yield f"One costs {ratio:.1f} times as much"


def _wording(first: Profile, second: Profile) -> Iterator[str]:
    if shared := [word for word in dict.fromkeys(first.words) if word in second.words]:
        yield f"Both titles say: {', '.join(shared[:WORDS_SHOWN])}"
    for one, other in ((first, second), (second, first)):
        if own := [word for word in dict.fromkeys(one.words) if word not in other.compact]:
            yield f"Only one title says: {', '.join(own[:WORDS_SHOWN])}"
