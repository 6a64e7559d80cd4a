"""Why two offers do or do not look like one product, in words for the admin."""

from collections.abc import Iterator

from comparator.matching import rules
from comparator.matching.amounts import amounts_agree
from comparator.matching.answers import telling_leftovers
from comparator.matching.decision import USUAL_RATIO, price_ratio
from comparator.matching.profiles import Profile

WORDS_SHOWN = 8


def explain(first: Profile, second: Profile) -> tuple[str, ...]:
    found = (rules.conflict(first, second), *_identity(first, second), *_wording(first, second))
    return tuple(filter(None, found))


def _identity(first: Profile, second: Profile) -> Iterator[str]:
    if rules.same_gtin(first, second):
        yield "The barcodes are the same"
    elif code := rules.shared_code(first, second):
        yield f"Both have the model code {code.upper()}"
    for measure, ours in first.amounts.items():
        if measure in second.amounts and amounts_agree(ours, second.amounts[measure]):
            yield f"They agree in {measure}"
    for measure in rules.CONTENTS:
        if (measure in first.amounts) != (measure in second.amounts):
            yield f"Only one title gives the {measure}"
    if first.record.shop == second.record.shop:
        yield "Both are from one shop"
    if (ratio := price_ratio(first, second)) > USUAL_RATIO:
        yield f"One costs {ratio:.1f} times as much"


def _wording(first: Profile, second: Profile) -> Iterator[str]:
    own = telling_leftovers(first, second)
    if own:
        yield f"Only one title says: {', '.join(own[:WORDS_SHOWN])}"
    else:
        yield "The titles have the same words"
